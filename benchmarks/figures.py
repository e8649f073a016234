"""A measured figure beside its baseline and target."""

from typing import NamedTuple


class Figure(NamedTuple):
    what: str
    measured: str
    baseline: str = ""
    target: str = ""
    met: bool | None = None


def at_least(what: str, measured: float, baseline: float, unit: str, target: float) -> Figure:
    ratio = measured / baseline
    return Figure(
        what, f"{measured:,.0f} {unit} ({ratio:.2f}×)", f"{baseline:,.0f} {unit}", f"≥ {target}×", ratio >= target
    )


def at_most(what: str, measured: float, baseline: float, unit: str, target: float) -> Figure:
    ratio = measured / baseline
    return Figure(
        what, f"{measured:,.1f} {unit} ({ratio:.2f}×)", f"{baseline:,.1f} {unit}", f"≤ {target}×", ratio <= target
    )
