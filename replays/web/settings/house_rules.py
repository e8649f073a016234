"""The house rules of a club or a season, in a form built from the engine's description of them."""

from collections.abc import Mapping
from functools import partial
from typing import Any, NamedTuple

from django import forms
from django.http import HttpResponse
from django.utils.translation import gettext as _

from games import engine
from games.archive.seasons import update_season
from games.archive.settings import update_club
from games.models import Role
from replays.web.base import PUBLIC, Visit, find, page
from replays.web.words import describe, item_name, say, value_in_words

SPARE_PAIRS = 2


class Section(NamedTuple):
    option: engine.OptionDescription
    fields: list[forms.BoundField]
    inherited: str
    is_changed: bool


class RulesForm(forms.Form):
    """One variant's house rules: `inherited`, overridden by `stated`."""

    left_out: tuple[str, ...] = ()

    def __init__(
        self, *args: Any, variant: str, inherited: Mapping[str, Any], stated: Mapping[str, Any], locked: bool = False
    ) -> None:
        super().__init__(*args)
        self.variant, self.stated = describe(variant), stated
        self.options = [option for option in self.variant.house_rules if option.id not in self.left_out]
        self.item_values: dict[str, int] = {item.id: item.points for item in self.variant.items}
        self.inherited = engine.write_out(engine.resolve_rules({"variant": variant}, inherited))
        self.shown = engine.write_out(engine.resolve_rules(self.inherited, stated))
        self.names: dict[str, list[str]] = {}
        for option in self.options:
            fields = self._fields(option, self.shown[option.id])
            for field in fields.values():
                field.disabled = locked
            self.names[option.id] = list(fields)
            self.fields |= fields

    @property
    def sections(self) -> list[Section]:
        return [
            Section(
                option,
                [self[name] for name in self.names[option.id]],
                value_in_words(option, self.inherited[option.id]),
                self.shown[option.id] != self.inherited[option.id],
            )
            for option in self.options
        ]

    def all_rules(self) -> dict[str, Any]:
        return {option.id: self._value(option) for option in self.options}

    def own_rules(self) -> dict[str, Any]:
        """The rules that differ from the inherited ones, plus earlier overrides that were not edited."""
        return {
            rule: value
            for rule, value in self.all_rules().items()
            if value != self.inherited[rule] or (rule in self.stated and value == self.shown[rule])
        }

    def _fields(self, option: engine.OptionDescription, value: Any) -> dict[str, forms.Field]:
        def number(label: str, initial: int | None) -> forms.Field:
            limits = {"min_value": option.minimum, "max_value": option.maximum}
            return forms.IntegerField(label=label, initial=initial, required=not option.nullable, **limits)  # type: ignore[arg-type]

        name = say(option.name)
        match option.type:
            case "boolean":
                return {option.id: forms.BooleanField(label=name, initial=value, required=False)}
            case "choice":
                choices = [(choice.value, say(choice.name)) for choice in option.choices]
                return {option.id: forms.ChoiceField(label=name, initial=value, choices=choices)}
            case "integers":
                return {f"{option.id}-{place}": number(f"× {place}", each) for place, each in enumerate(value, 1)}
            case "item_points":
                values = self.item_values | value
                return {f"{option.id}-{item}": number(item_name(item), values[item]) for item in option.items}
            case "item_lists":
                return _pair_fields(option, value)
            case "named_points":
                return _named_fields(option, value)
        return {option.id: number(name, value)}

    def _value(self, option: engine.OptionDescription) -> Any:
        values = [self.cleaned_data[name] for name in self.names[option.id]]
        if option.type == "item_points":
            given, shown = dict(zip(option.items, values, strict=True)), self.shown[option.id]
            if given.items() <= (self.item_values | shown).items():
                return shown
            return {item: points for item, points in given.items() if points != self.item_values[item]}
        if option.type == "named_points":
            return {name: points for name, points in zip(values[::2], values[1::2], strict=True) if name}
        if option.type == "item_lists":
            lists: dict[str, list[str]] = {}
            for item, dropped in dict.fromkeys(zip(values[::2], values[1::2], strict=True)):
                if item:
                    lists.setdefault(item, []).append(dropped)
            return lists
        return values if option.type == "integers" else values[0]

    def clean(self) -> None:
        for option in self.options:
            names = self.names[option.id] if option.type == "item_lists" else []
            for pair in zip(names[::2], names[1::2], strict=True):
                blank = [name for name in pair if self.cleaned_data.get(name) == ""]
                if len(blank) == 1:
                    self.add_error(blank[0], _("Choose both items, or neither."))
            if option.type == "named_points":
                self._check_named(self.names[option.id])

    def _check_named(self, fields: list[str]) -> None:
        seen = set()
        for name_field, points_field in zip(fields[::2], fields[1::2], strict=True):
            name, points = self.cleaned_data.get(name_field), self.cleaned_data.get(points_field, 0)
            if name and points is None:
                self.add_error(points_field, _("Give this item's points, or clear its name."))
            elif name and name in seen:
                self.add_error(name_field, _("Another item has this name."))
            seen.add(name)


@page(get=PUBLIC, post=Role.OWNER, section="settings")
def house_rules(visit: Visit, variant: str, season_id: str = "") -> HttpResponse:
    club, actor = visit.club, visit.actor
    season = find(club.seasons.all(), season_id) if season_id else None
    inherited, stated = (
        club.house_rules.get(variant, {}) if season else {},
        (season or club).house_rules.get(variant, {}),
    )
    form = visit.form(RulesForm, variant=variant, inherited=inherited, stated=stated, locked=not actor.can(Role.OWNER))
    if visit.accepts(form):
        with visit.saving(form):
            update = partial(update_season, season) if season else partial(update_club, club)
            update(actor, house_rules={variant: {} if "reset" in visit.POST else form.own_rules()})
            return visit.done(_("Saved. Games that are already recorded keep their scores."))
    tab = "seasons" if season else "rules"
    return visit.show("settings/house_rules.html", tab=tab, form=form, season=season, variants=engine.VARIANTS)


def _named_fields(option: engine.OptionDescription, items: Mapping[str, int]) -> dict[str, forms.Field]:
    fields: dict[str, forms.Field] = {}
    for row, (name, points) in enumerate([*items.items(), *[("", None)] * SPARE_PAIRS]):
        fields[f"{option.id}-{row}-name"] = forms.CharField(label=_("Scoring item"), initial=name, required=False)
        fields[f"{option.id}-{row}-points"] = forms.IntegerField(
            label=_("Points"), initial=points, min_value=option.minimum, max_value=option.maximum, required=False
        )
    return fields


def _pair_fields(option: engine.OptionDescription, lists: Mapping[str, list[str]]) -> dict[str, forms.Field]:
    choices = [("", "—"), *((item, item_name(item)) for item in option.items)]
    pairs = [(item, other) for item, others in lists.items() for other in others] + [("", "")] * SPARE_PAIRS
    return {
        f"{option.id}-{row}-{side}": forms.ChoiceField(label=label, initial=item, choices=choices, required=False)
        for row, pair in enumerate(pairs)
        for side, label, item in zip(("when", "drop"), (_("With this item"), _("Do not score")), pair, strict=True)
    }
