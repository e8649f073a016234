"""Choosing a meet on a form."""

from datetime import timedelta

from django import forms
from django.db.models import Max
from django.db.models.functions import Coalesce
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from games.archive.meets import ORDER
from games.models import Club
from replays.web.forms import Choices, LongSelect

# A meet is taken to be going on for this long after it was made, or after its latest game began.
_STILL_GOING = timedelta(hours=6)


def meet_choices(club: Club) -> Choices:
    return list(club.meets.order_by(*ORDER).values_list("public_id", "name"))


def current_meet(club: Club) -> str:
    """The id of the meet that a new table most likely belongs to, or "" if none is going on."""
    meets = club.meets.annotate(latest=Coalesce(Max("games__played_at"), "created_at"))
    going = meets.filter(latest__range=(timezone.now() - _STILL_GOING, timezone.now())).order_by("-latest")
    return going.values_list("public_id", flat=True).first() or ""


class MeetField(forms.ChoiceField):
    """Cleans to a meet's id, or to None. `blank` names the choice of none."""

    widget = LongSelect

    def __init__(self, club: Club, blank: object = _("No meet"), initial: str = "") -> None:
        super().__init__(label=_("Meet"), choices=[("", blank), *meet_choices(club)], required=False, initial=initial)

    @property
    def has_meets(self) -> bool:
        return len(self.choices) > 1  # type: ignore[arg-type]

    def clean(self, value: object) -> str | None:
        return super().clean(value) or None
