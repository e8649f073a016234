"""The rules, and each variant's scoring items and house rules, described for people and for settings forms."""

from collections.abc import Mapping
from typing import Any, Literal

from msgspec import Struct, inspect

from games.engine.record import DEFAULT_LIMITS, Limits
from games.engine.rules import ITEM_IDS, RULE_TYPES, resolve_rules, write_out
from games.engine.seating import FOUR_SEATS
from games.engine.texts import CATALOGUE, Message
from games.engine.texts.rules import CHAPTERS
from games.engine.tiles import NAMES
from games.engine.variants import VARIANT_TYPES, variant_for
from games.engine.verdict import VERSION

OptionType = Literal["integer", "boolean", "choice", "integers", "item_points", "item_lists", "named_points"]


class ItemDescription(Struct):
    """`points` is the default value: of the first step, for an item counted in steps."""

    id: str
    name: Message
    points: int
    when: Message
    reading: Message | None


class ChoiceDescription(Struct):
    value: str
    name: Message


class OptionDescription(Struct, kw_only=True):
    """A house rule. `items` are the ids that an `item_points` or `item_lists` rule may name."""

    id: str
    name: Message
    description: Message
    type: OptionType
    default: Any
    minimum: int | None = None
    maximum: int | None = None
    nullable: bool = False
    choices: list[ChoiceDescription] = []
    items: list[str] = []


class VariantDescription(Struct):
    id: str
    name: Message
    tiles: list[str]
    items: list[ItemDescription]
    house_rules: list[OptionDescription]


class RuleDescription(Struct):
    """`reading` says what was decided where the published rule sheet is silent or unclear."""

    number: str
    text: Message
    reading: Message | None


class ChapterDescription(Struct):
    id: str
    title: Message
    reading: Message | None
    rules: list[RuleDescription]


class RulesDescription(Struct):
    engine: str
    variants: list[VariantDescription]
    chapters: list[ChapterDescription]


def describe_rules(limits: Limits = DEFAULT_LIMITS) -> RulesDescription:
    return RulesDescription(VERSION, [_variant(name, limits) for name in VARIANT_TYPES], list(map(_chapter, CHAPTERS)))


def _chapter(name: str) -> ChapterDescription:
    numbers = [code.removeprefix("rule.") for code in CATALOGUE if code.startswith(f"rule.{CHAPTERS[name]}")]
    rules = [RuleDescription(number, Message(f"rule.{number}"), _reading(number)) for number in numbers]
    return ChapterDescription(name, Message(f"chapter.{name}"), _reading(name), rules)


def _reading(subject: str) -> Message | None:
    return Message(f"reading.{subject}") if f"reading.{subject}" in CATALOGUE else None


def _variant(name: str, limits: Limits) -> VariantDescription:
    variant, defaults = VARIANT_TYPES[name], write_out(resolve_rules({"variant": name}))
    info = inspect.type_info(RULE_TYPES[name])
    assert isinstance(info, inspect.StructType)
    return VariantDescription(
        id=name,
        name=Message(f"variant.{name}"),
        tiles=[tile for tile in NAMES if tile in variant.kinds],
        items=[
            ItemDescription(item, Message(f"item.{item}"), points, Message(f"when.{item}"), _reading(item))
            for item, points in variant.item_values.items()
        ],
        house_rules=[
            OptionDescription(
                id=field.name,
                name=Message(f"option.{field.name}"),
                description=Message(f"about.{field.name}"),
                default=defaults[field.name],
                **_form(field.type, limits),
            )
            for field in info.fields
        ],
    )


def _form(info: inspect.Type, limits: Limits) -> dict[str, Any]:
    match info:
        case inspect.UnionType(types=(kind, _)):
            return _form(kind, limits) | {"nullable": True}
        case inspect.IntType():
            return {"type": "integer", "minimum": info.ge, "maximum": info.le or limits.rule_value}
        case inspect.LiteralType():
            choices = [ChoiceDescription(str(value), Message(f"choice.{value}")) for value in info.values]
            return {"type": "choice", "choices": choices}
        case inspect.VarTupleType():
            return _form(info.item_type, limits) | {"type": "integers"}
        case inspect.DictType(key_type=inspect.LiteralType(values=named), value_type=value):
            items = [item for item in ITEM_IDS if item in named]
            if isinstance(value, inspect.IntType):
                return _form(value, limits) | {"type": "item_points", "items": items}
            return {"type": "item_lists", "items": items}
        case inspect.DictType():
            return _form(info.value_type, limits) | {"type": "named_points"}
    return {"type": "boolean"}


class HandLayout(Struct, frozen=True):
    """Which fields a hand has under some house rules, so that a form can offer just those."""

    variant: str
    # Each tile of the variant, with the kind that is wild when it is the indicator.
    wilds: dict[str, str]
    # Likewise with the bonus tile. Empty if the variant has none.
    bonus_tiles: dict[str, str]
    fixed_wild: str | None
    has_horses: bool
    needs_winning_tile: bool
    counts_streak: bool
    pays_kongs: bool
    own_items: Mapping[str, int]

    @property
    def kong_payers(self) -> dict[str, str]:
        """Z5: who pays for each type of meld that is paid for."""
        return {"claimed_kong": "discarder", "added_kong": "all", "concealed_kong": "all"} if self.pays_kongs else {}


def layout_of(name: str, rules: Mapping[str, Any] | None = None) -> HandLayout:
    variant = variant_for({**(rules or {}), "variant": name}, FOUR_SEATS)
    roles = {tile: variant.roles(index) for index, tile in enumerate(NAMES) if tile in variant.kinds}
    return HandLayout(
        variant=name,
        wilds={tile: NAMES[role.wild] for tile, role in roles.items()},
        bonus_tiles={tile: NAMES[role.bonus] for tile, role in roles.items() if role.bonus is not None},
        fixed_wild=NAMES[variant.roles(None).wild] if "indicator" in variant.foreign_fields else None,
        has_horses="horses" not in variant.foreign_fields,
        needs_winning_tile=variant.needs_winning_tile,
        counts_streak=variant.counts_streak,
        pays_kongs=variant.kong_points > 0,
        own_items=variant.own_items,
    )
