"""Form rendering, shared fields, and showing a service's errors on a form."""

import unicodedata
from collections.abc import Iterable
from datetime import timedelta
from typing import Any

from django import forms
from django.conf import settings
from django.core.validators import EMPTY_VALUES
from django.db.models import Max
from django.db.models.functions import Coalesce
from django.forms import BaseForm, CharField, Textarea
from django.forms.renderers import DjangoTemplates
from django.forms.utils import flatatt
from django.urls import reverse
from django.utils import timezone
from django.utils.functional import lazy
from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString
from django.utils.translation import gettext_lazy as _

from games import engine
from games.archive import meets
from games.archive.adjustments import MAX_POINTS
from games.archive.players import ids_of, numbered, player_labels
from games.common.problems import BadRequest, Problem
from games.models import Club, Player
from replays.web.middleware import as_problem
from replays.web.namesakes import going_by, label_of
from replays.web.words import variant_name

Choices = list[tuple[Any, Any]]

ANY: Choices = [("", _("Any"))]
VARIANTS: Choices = [(variant, lazy(variant_name, str)(variant)) for variant in engine.VARIANTS]
# A meet is taken to be going on for this long after it was made, or after its latest game began.
_STILL_GOING = timedelta(hours=6)
# A swap can make a meet, so a busy club has thousands.
_MOST_MEETS = 100


class Renderer(DjangoTemplates):
    form_template_name = "forms/form.html"
    field_template_name = "forms/field.html"


class TextField(CharField):
    """Multi-line text. Browsers count a line break as one character but send CRLF, so it is normalised."""

    def __init__(self, **options: Any) -> None:
        super().__init__(widget=Textarea({"maxlength": settings.MAX_TEXT_LENGTH}), **options)

    def to_python(self, value: Any) -> str:
        return (super().to_python(value) or "").replace("\r\n", "\n")


class DayField(forms.DateField):
    widget = forms.DateInput({"type": "date"}, format="%Y-%m-%d")


class SignedInput(forms.TextInput):
    """A number pad with a ± button beside it, because a phone's pad may have no minus key."""

    template_name = "forms/signed.html"

    def __init__(self, attrs: dict[str, Any] | None = None) -> None:
        super().__init__({"inputmode": "numeric", "autocomplete": "off", **(attrs or {})})


class PointsField(forms.IntegerField):
    """A gain or a loss. The digits and signs of a Chinese keyboard are accepted."""

    widget = SignedInput

    def __init__(self, **options: Any) -> None:
        super().__init__(min_value=-MAX_POINTS, max_value=MAX_POINTS, **options)

    def to_python(self, value: Any) -> int | None:
        if isinstance(value, str):
            value = unicodedata.normalize("NFKC", value).replace("\N{MINUS SIGN}", "-").replace(" ", "")
        return super().to_python(value)


class LongSelect(forms.Select):
    """A fast select for long lists. Django's own widget renders two templates for each option."""

    def render(self, name: str, value: Any, attrs: dict[str, Any] | None = None, renderer: Any = None) -> SafeString:
        chosen = self.format_value(value) or []
        rows = ((key, " selected" if str(key) in chosen else "", label) for key, label in self.choices)
        options = format_html_join("", '<option value="{}"{}>{}</option>', rows)
        return format_html('<select name="{}"{}>{}</select>', name, flatatt(self.attrs | (attrs or {})), options)


class PlayerInput(forms.TextInput):
    """The one control for choosing a player: a name is typed, or tapped among those that players.js suggests."""

    def __init__(self, club: Club) -> None:
        super().__init__({"data-players": reverse("suggest-players", args=[club.slug]), "autocomplete": "off"})
        self.club = club

    def format_value(self, value: Any) -> str | None:
        """A link names a player by id."""
        player = self.club.players.filter(public_id=value).first() if _may_be_id(value) else None
        return label_of(player) if player else super().format_value(value)


class NameField(CharField):
    """A player's label, or a name that is new to the club."""

    def __init__(self, club: Club, label: Any, **options: Any) -> None:
        super().__init__(label=label, max_length=settings.MAX_NAME_LENGTH, widget=PlayerInput(club), **options)


class PlayerField(CharField):
    """One of the club's players, by label, name, alias or id. Cleans to the id."""

    def __init__(self, club: Club, label: object = _("Player"), **options: Any) -> None:
        super().__init__(label=label, widget=PlayerInput(club), **options)  # type: ignore[arg-type]
        self.club = club

    def clean(self, value: Any) -> str:
        try:
            return chosen_player(self.club, text).public_id if (text := super().clean(value)) else ""
        except BadRequest as problem:
            raise forms.ValidationError(problem.detail) from None


def chosen_player(club: Club, text: str) -> Player:
    """Whoever a `PlayerInput` names."""
    text = text.replace("\0", "").strip()
    key = ids_of(club, [text])[0] or text
    if _may_be_id(key) and (player := club.players.filter(public_id=key).first()):
        return player
    if len(players := going_by(club, [text])) == 1:
        return players[0]
    if not players:
        raise BadRequest("unknown_player", str(_("The club has no player of that name. Tap one in the list.")))
    raise BadRequest("ambiguous_player", _choose_among(player_labels(club, [player.name for player in players])))


def _may_be_id(value: object) -> bool:
    return isinstance(value, str) and value.isascii() and value.isalnum()


def _choose_among(labels: dict[str, str]) -> str:
    advice = _("More than one player has that name. Write one of these: %(names)s")
    return advice % {"names": str(_(", ")).join(labels.values())}


class ReasonField(TextField):
    def __init__(self, **options: Any) -> None:
        super().__init__(label=_("Reason"), help_text=_("Kept for good, and shown to members."), **options)


class ChoosingForm(forms.Form):
    def offer(self, name: str, choices: Iterable[tuple[Any, Any]]) -> None:
        self.fields[name].choices = list(choices)  # type: ignore[attr-defined]

    @property
    def given(self) -> dict[str, Any]:
        """The fields that were filled in."""
        return {name: value for name, value in self.cleaned_data.items() if value not in EMPTY_VALUES}


def report(form: BaseForm, error: Problem | engine.Unreadable) -> None:
    """Show each fault at the field that its pointer ends in, or else above the form."""
    problem = as_problem(error)
    if problem.code == "ambiguous_player":
        labels = numbered([(player["id"], player["name"]) for player in problem.extra["candidates"]])
        form.add_error(None, _choose_among(labels))
        return
    if not problem.errors:
        form.add_error(None, problem.detail)
    for fault in problem.errors:
        fields = [part for part in fault.pointer.split("/") if part in form.fields and not form[part].is_hidden]
        form.add_error(fields[-1] if fields else None, fault.message)


def season_choices(club: Club) -> Choices:
    return list(club.seasons.values_list("public_id", "name"))


def meet_choices(club: Club, chosen: str | None, most: int | None = _MOST_MEETS) -> Choices:
    """The newest meets and the chosen one. An older meet is chosen by the links on its own page."""
    rows = club.meets.order_by(*meets.ORDER).values_list("public_id", "name")
    choices = dict(rows[:most])
    if _may_be_id(chosen):
        choices.update(rows.filter(public_id=chosen))
    return list(choices.items())


def current_meet(club: Club) -> str:
    """The id of the meet that a new table most likely belongs to, or "" if none is going on."""
    dated = club.meets.annotate(latest=Coalesce(Max("games__played_at"), "created_at"))
    going = dated.filter(latest__range=(timezone.now() - _STILL_GOING, timezone.now())).order_by("-latest")
    return going.values_list("public_id", flat=True).first() or ""


class MeetField(forms.ChoiceField):
    """Cleans to a meet's id, or to None. `chosen` is the one posted, or else the one to start with."""

    widget = LongSelect

    def __init__(self, club: Club, chosen: str, blank: object = _("No meet"), most: int | None = _MOST_MEETS) -> None:
        choices = [("", blank), *meet_choices(club, chosen, most)]
        super().__init__(label=_("Meet"), choices=choices, required=False, initial=chosen)

    @property
    def has_meets(self) -> bool:
        return len(self.choices) > 1  # type: ignore[arg-type]

    def clean(self, value: object) -> str | None:
        return super().clean(value) or None
