"""The forms of an import: the file or pasted cells, the answers to a preview's questions, and undoing it."""

import io
import re
from collections.abc import Iterator, Sequence
from itertools import chain
from typing import IO, Any

import msgspec
from django import forms
from django.utils.translation import gettext_lazy as _
from msgspec.structs import replace

from games.archive.players import name_key, numbered
from games.common.problems import BadRequest
from games.models import Club, Player
from replays.imports.matches import lookalikes, read_matches
from replays.imports.plan import MAX_FILE_NAME, ImportOptions, plan_of
from replays.imports.results import counts_of, questions_of, totals_of
from replays.imports.sheets.grid import ENCODINGS
from replays.imports.sheets.mapping import MAX_SCALE, MAX_START, Question
from replays.imports.sources import files_of
from replays.imports.undo import left_behind
from replays.imports.wording import game_in
from replays.models.jobs import Job
from replays.web.forms import DayField, LongSelect, ReasonField
from replays.web.namesakes import going_by, shared_name_keys

MOST_NAMES_TO_MATCH = 60
# In a larger club, a name is offered only the players who look like it, and any other is typed.
MOST_PLAYERS_LISTED = 40
MOST_REFUSALS_READ = 1000
MOST_LEFT_BEHIND = 200
DETECT = ("", _("Work it out from the file"))
ORDERS = {"ymd": _("Year, month, day"), "mdy": _("Month, day, year"), "dmy": _("Day, month, year")}


class UploadForm(forms.Form):
    file = forms.FileField(
        label=_("Spreadsheet or file of records"),
        help_text=_(
            "Excel, WPS, CSV, JSON or a text log, or a zip of them. "
            "Upload a sheet again under the same name, and its changed rows are corrected."
        ),
        required=False,
    )
    cells = forms.CharField(
        label=_("Or paste cells, or results from a chat"),
        widget=forms.Textarea({"rows": 4, "wrap": "off", "spellcheck": "false"}),
        strip=False,  # The first heading may be empty.
        required=False,
    )
    dry_run = forms.BooleanField(
        label=_("Only check the file, and store nothing"),
        help_text=_("A spreadsheet is always shown to you before it is stored."),
        required=False,
    )

    def clean(self) -> None:
        if not self.errors and bool(self.cleaned_data["file"]) == bool(self.cleaned_data["cells"].strip()):
            self.add_error("file", _("Choose a file or paste cells, but not both."))

    def content(self) -> tuple[IO[bytes], str, str]:
        """The file, its name, and its encoding if that is known."""
        if file := self.cleaned_data["file"]:
            return file, file.name, ""
        return io.BytesIO(self.cleaned_data["cells"].encode()), "", "utf-8"


class PreviewForm(forms.Form):
    """Has every option. Those that the file leaves open are worded as its questions, and shown first."""

    rows = forms.ChoiceField(
        label=_("What is one row?"), choices=[DETECT, ("games", _("A whole game or evening")), ("hands", _("One hand"))]
    )
    running = forms.ChoiceField(
        label=_("Are the figures running totals?"), choices=[DETECT, ("true", _("Yes")), ("false", _("No"))]
    )
    start = forms.IntegerField(
        label=_("What did each player start with?"),
        help_text=_("It is taken off each figure. Enter 0 to keep the figures as written."),
        min_value=0,
        max_value=MAX_START,
    )
    scale = forms.IntegerField(label=_("Multiply every figure by"), min_value=1, max_value=MAX_SCALE)
    losses = forms.ChoiceField(
        label=_("How are losses marked?"),
        choices=[DETECT, ("signed", _("With a minus sign")), ("red", _("In red")), ("not_red", _("Wins are in red"))],
    )
    date_order = forms.ChoiceField(label=_("In which order are dates written?"), choices=[DETECT, *ORDERS.items()])
    default_date = DayField(label=_("Date for rows that have none, or no year"))
    source = forms.CharField(
        label=_("Name of this sheet"),
        help_text=_("Its rows are compared with the last upload of this name. By default it is the file's name."),
        max_length=MAX_FILE_NAME,
    )
    encoding = forms.ChoiceField(label=_("Encoding"), choices=[DETECT, ("utf-8", "UTF-8"), *ENCODINGS.items()])

    def __init__(self, *args: Any, job: Job, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.job, self.plan = job, plan_of(job)
        self.before = self.plan.options
        # What the source remembers is shown as an answer, so that it can be changed.
        if len(files := files_of(job)) == 1 and (mapping := files[0].mapping):
            self.before = replace(self.before, **mapping.stated())
        for name, value in msgspec.to_builtins(self.before).items():
            self.initial[name] = str(value).lower() if isinstance(value, bool) else value
        # The other options are seen only as questions, and then carried along.
        for name in ImportOptions.__struct_fields__:
            self.fields.setdefault(name, forms.CharField(widget=forms.HiddenInput)).required = False
        self.questions = {each.option: each for each in questions_of(job) if each.option in self.fields}
        for question in self.questions.values():
            self._ask(question)
        self.names: dict[str, str] = {}
        if self.plan.is_preview and job.is_over:
            self._offer_namesakes(job.club, job)
            self._offer_matches(job.club, job)

    def clean(self) -> None:
        given = {name: value for name, value in self.cleaned_data.items() if value not in ("", None)}
        try:
            self.options = msgspec.convert(given, ImportOptions, strict=False)
        except msgspec.ValidationError as error:
            raise forms.ValidationError(str(error)) from None
        chosen = {name: self.cleaned_data.get(field) for field, name in self.names.items()}
        self.matches = {name: player for name, player in chosen.items() if player}
        try:
            typed = re.split("[,，;；、]", self.cleaned_data.get("typed_matches", "").replace("＝", "="))
            self.matches |= read_matches(self.job.club, filter(str.strip, typed))
        except BadRequest as problem:
            self.add_error("typed_matches", problem.detail)

    def asked(self) -> list[forms.BoundField]:
        return [self[option] for option in self.questions]

    def unasked(self) -> Iterator[forms.BoundField]:
        return (self[name] for name in ImportOptions.__struct_fields__ if name not in self.questions)

    def to_match(self) -> list[forms.BoundField]:
        return [field for field in self if field.name.startswith(("match_", "typed_"))]

    def to_tell_apart(self) -> list[forms.BoundField]:
        return [self[field] for field in self.names if field.startswith("namesake_")]

    def _ask(self, question: Question) -> None:
        field = self.fields[question.option]
        if question.choices:
            choices = [(choice.value, choice.label) for choice in question.choices]
            field = forms.ChoiceField(choices=choices, widget=forms.RadioSelect, required=False)
            self.fields[question.option] = field
        else:
            field.widget = forms.TextInput() if field.widget.is_hidden else field.widget
            field.widget.attrs["data-suggested"] = True
            self.initial[question.option] = question.suggestion
        field.label = question.message

    def _offer(self, key: str, name: str, choices: Any, **more: Any) -> None:
        self.names[key], self.initial[key] = name, self.plan.matches.get(name, "")
        self.fields[key] = forms.ChoiceField(label=name, choices=choices, required=False, **more)

    def _offer_namesakes(self, club: Club, job: Job) -> None:
        refused = job.import_results.filter(code="ambiguous_player").order_by("number")
        names = chain(self.plan.matches, *refused.values_list("players", flat=True)[:MOST_REFUSALS_READ])
        spellings = {name_key(name): name for name in names}
        shared = shared_name_keys(club) if spellings else set()
        for number, name in enumerate(name for key, name in spellings.items() if key in shared):
            choices = list(_labels(club, going_by(club, [name])).items())
            self._offer(f"namesake_{number}", name, [("", _("Choose…")), *choices])

    def _offer_matches(self, club: Club, job: Job) -> None:
        matched, listed = self.plan.matches, club.players.filter(merged_into=None, is_hidden=False)
        players = list(listed.order_by("name")[: MOST_PLAYERS_LISTED + 1])
        new = [total.name for total in totals_of(job) if total.is_new][:MOST_NAMES_TO_MATCH] if players else []
        if len(players) > MOST_PLAYERS_LISTED:
            players = []
        alike, chosen = lookalikes(club, new), list(club.players.filter(public_id__in=matched.values()))
        labels = _labels(club, [*players, *chosen, *chain(*alike.values())])
        new.sort(key=lambda name: not alike[name])
        for number, name in enumerate([*matched, *new]):
            if name in self.names.values():
                continue
            likely = [player.public_id for player in alike.get(name, ())]
            keys = dict.fromkeys([*likely, matched.get(name), *(player.public_id for player in players)])
            choices = [("", _("A new player")), *((key, labels[key]) for key in keys if key in labels)]
            hint = _("Looks like %(names)s.") % {"names": str(_(", ")).join(labels[key] for key in likely)}
            self._offer(f"match_{number}", name, choices, widget=LongSelect, help_text=hint if likely else "")
        if new and not players:
            self.fields["typed_matches"] = forms.CharField(
                label=_("Names that mean other players"), help_text=_("Such as 老张=张三, 小李=李四."), required=False
            )


def _labels(club: Club, players: Sequence[Player]) -> dict[str, str]:
    """With their namesakes, who decide their numbers."""
    everyone = sorted({*players, *going_by(club, [player.name for player in players])}, key=lambda player: player.pk)
    return numbered([(player.public_id, player.name) for player in everyone])


class UndoForm(forms.Form):
    reason = ReasonField()


class LeftBehindForm(UndoForm):
    def __init__(self, *args: Any, job: Job, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        choices = [(result.game_id, game_in(result)) for result in left_behind(job)[:MOST_LEFT_BEHIND]]
        self.fields["games"] = forms.MultipleChoiceField(
            label=_("Games that the file no longer has"), choices=choices, widget=forms.CheckboxSelectMultiple
        )
        self.order_fields(["games"])
        # With more gone than came, the file may be only a part of the old one, whose other games are still good.
        is_replaced = len(choices) <= counts_of(job).created
        self.initial = {"games": [key for key, _label in choices if is_replaced], "reason": _("Its row was fixed.")}
