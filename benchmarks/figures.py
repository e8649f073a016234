"""A measured figure beside its baseline and target."""

from typing import NamedTuple


class Figure(NamedTuple):
    what: str
    measured: str
    baseline: str = ""
    target: str = ""
    met: bool | None = None


def beside(what: str, measured: float, baseline: float, unit: str, decimals: int = 0) -> Figure:
    shown = f"{measured:,.{decimals}f} {unit} ({measured / baseline:.2f}×)"
    return Figure(what, shown, f"{baseline:,.{decimals}f} {unit}")


def at_least(what: str, measured: float, baseline: float, unit: str, target: float) -> Figure:
    return beside(what, measured, baseline, unit)._replace(target=f"≥ {target}×", met=measured / baseline >= target)


def at_most(what: str, measured: float, baseline: float, unit: str, target: float) -> Figure:
    return beside(what, measured, baseline, unit, 1)._replace(target=f"≤ {target}×", met=measured / baseline <= target)
