"""Which controls a variant's hands need. The engine is asked, so that no template or script knows a rule."""

from dataclasses import dataclass
from functools import cache

from games.engine.tiles import NAMES
from games.engine.variants.registry import variant_for


@dataclass(frozen=True)
class Layout:
    variant: str
    # Each tile of the variant, with the kind that is wild when it is the indicator.
    wilds: dict[str, str]
    fixed_wild: str | None
    unused_fields: tuple[str, ...]
    needs_winning_tile: bool
    counts_streak: bool

    @property
    def has_horses(self) -> bool:
        return "horses" not in self.unused_fields

    @property
    def pays_kongs(self) -> bool:
        return "kong_payments" not in self.unused_fields


@cache
def layout_of(name: str) -> Layout:
    variant = variant_for({"variant": name})
    return Layout(
        variant=name,
        wilds={tile: NAMES[variant.roles(index).wild] for index, tile in enumerate(NAMES) if tile in variant.kinds},
        fixed_wild=NAMES[variant.roles(None).wild] if "indicator" in variant.foreign_fields else None,
        unused_fields=variant.foreign_fields,
        needs_winning_tile=variant.needs_winning_tile,
        counts_streak=variant.counts_streak,
    )
