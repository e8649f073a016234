"""The forms of an import: the file or pasted cells, the answers to a preview's questions, and undoing it."""

import io
from collections.abc import Iterator
from itertools import chain
from typing import IO, Any

import msgspec
from django import forms
from django.utils.translation import gettext_lazy as _

from games.archive.players import name_key
from games.models import Club
from replays.imports.matches import lookalikes
from replays.imports.results import counts_of, questions_of, readings_of, totals_of
from replays.imports.sheets.grids import ENCODINGS
from replays.imports.sheets.options import MAX_SCALE, MAX_START, Question, SheetOptions
from replays.imports.undo import left_behind
from replays.imports.wording import game_in
from replays.models.jobs import Job
from replays.web.forms import DayField, LongSelect, ReasonField, player_choices
from replays.web.namesakes import going_by, player_labels, shared_name_keys

MOST_NAMES_TO_MATCH = 60
MOST_REFUSALS_READ = 1000
MOST_LEFT_BEHIND = 200
DETECT = ("", _("Work it out from the file"))


class UploadForm(forms.Form):
    file = forms.FileField(
        label=_("Spreadsheet or file of records"),
        help_text=_(
            "Excel, WPS, CSV, JSON or a text log, or a zip of them. Uploading a file again adds nothing twice."
        ),
        required=False,
    )
    cells = forms.CharField(
        label=_("Or paste cells, with their headings"),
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
        return io.BytesIO(self.cleaned_data["cells"].encode()), str(_("Pasted cells")), "utf-8"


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
    points = forms.CharField(
        label=_("Which headings hold the points?"),
        help_text=_("Write * for the player or the seat, as in “* points”."),
        max_length=500,
    )
    date_column = forms.CharField(label=_("Which heading holds the dates?"), max_length=500)
    date_order = forms.ChoiceField(
        label=_("In which order are dates written?"),
        choices=[
            DETECT,
            ("ymd", _("Year, month, day")),
            ("mdy", _("Month, day, year")),
            ("dmy", _("Day, month, year")),
        ],
    )
    default_date = DayField(label=_("Date for rows that have none"))
    sheet = forms.CharField(label=_("Read only this sheet"), max_length=500)
    encoding = forms.ChoiceField(label=_("Encoding"), choices=[DETECT, ("utf-8", "UTF-8"), *ENCODINGS.items()])

    def __init__(self, *args: Any, job: Job, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.initial = dict(job.params.get("options", {}))
        if "running" in self.initial:
            self.initial["running"] = str(self.initial["running"]).lower()
        for field in self.fields.values():
            field.required = False
        if sheets := list(dict.fromkeys(reading.sheet for reading in readings_of(job) if reading.sheet)):
            choices = [("", _("Every sheet")), *zip(sheets, sheets, strict=True)]
            self.fields["sheet"] = forms.ChoiceField(label=self.fields["sheet"].label, choices=choices, required=False)
        self.questions = {question.option: question for question in questions_of(job) if question.option}
        for question in self.questions.values():
            self._ask(question)
        self.names: dict[str, str] = {}
        if job.params.get("is_preview") and job.is_over:
            self._offer_namesakes(job.club, job)
            self._offer_matches(job.club, job)

    @property
    def options(self) -> SheetOptions:
        given = {name: self.cleaned_data[name] for name in SheetOptions.__struct_fields__}
        given = {name: value for name, value in given.items() if value not in ("", None)}
        return msgspec.convert(given, SheetOptions, strict=False)

    @property
    def matches(self) -> dict[str, str]:
        return {name: self.cleaned_data[field] for field, name in self.names.items() if self.cleaned_data[field]}

    def asked(self) -> list[forms.BoundField]:
        return [self[option] for option in self.questions]

    def unasked(self) -> Iterator[forms.BoundField]:
        return (field for field in self if field.name not in self.questions and field.name not in self.names)

    def to_match(self) -> list[forms.BoundField]:
        return [self[field] for field in self.names if field.startswith("match_")]

    def to_tell_apart(self) -> list[forms.BoundField]:
        return [self[field] for field in self.names if field.startswith("namesake_")]

    def _ask(self, question: Question) -> None:
        field = self.fields[question.option]
        if question.choices:
            choices = [(choice.value, choice.label) for choice in question.choices]
            field = forms.ChoiceField(choices=choices, widget=forms.RadioSelect, required=False)
            self.fields[question.option] = field
        elif question.suggestion:
            self.initial[question.option] = question.suggestion
        field.label = question.message

    def _offer_namesakes(self, club: Club, job: Job) -> None:
        if not (shared := shared_name_keys(club)):
            return
        matched, labels = job.params.get("matches", {}), player_labels(club)
        refused = job.import_results.filter(code="ambiguous_player").order_by("number")
        names = chain(matched, *refused.values_list("players", flat=True)[:MOST_REFUSALS_READ])
        spellings = {name_key(name): name for name in names}
        for number, name in enumerate(name for key, name in spellings.items() if key in shared):
            choices = [(player.public_id, labels[player.public_id]) for player in going_by(club, [name])]
            self.names[key := f"namesake_{number}"] = name
            self.initial[key] = matched.get(name, "")
            self.fields[key] = forms.ChoiceField(label=name, choices=[("", _("Choose…")), *choices], required=False)

    def _offer_matches(self, club: Club, job: Job) -> None:
        matched, players = job.params.get("matches", {}), player_choices(club)
        new = [total.name for total in totals_of(job) if total.is_new] if players else []
        alike, labels = lookalikes(club, new), dict(players)
        new.sort(key=lambda name: not alike[name])
        for number, name in enumerate([*matched, *new[:MOST_NAMES_TO_MATCH]]):
            if name in self.names.values():
                continue
            likely = [player.public_id for player in alike.get(name, ())]
            choices = [("", _("A new player")), *((key, labels[key]) for key in likely)]
            choices += [choice for choice in players if choice[0] not in likely]
            hint = _("Looks like %(names)s.") % {"names": str(_(", ")).join(labels[key] for key in likely)}
            self.names[key := f"match_{number}"] = name
            self.initial[key] = matched.get(name, "")
            self.fields[key] = forms.ChoiceField(
                label=name, choices=choices, widget=LongSelect, required=False, help_text=hint if likely else ""
            )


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
