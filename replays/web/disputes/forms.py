"""The forms for opening a dispute and for each later step."""

from base64 import b64decode, b64encode
from typing import Any, cast

from django import forms
from django.http import QueryDict
from django.utils.translation import gettext_lazy as _

from games import engine
from games.archive.contents import Content
from games.common.images import MAX_UPLOAD_MB, Photo, read_photo, reread_photo
from games.common.problems import BadRequest
from games.disputes.assessments import Assessment
from games.disputes.photos import MAX_PHOTOS, check_photo_count
from games.models import Dispute
from replays.web.disputes.correction_form import CorrectionForm, LaterDealsForm, SeatsField
from replays.web.forms import TextField


class _FilesInput(forms.FileInput):
    allow_multiple_selected = True


class PhotosForm(forms.Form):
    """A browser forgets the chosen files when a form is shown again, so the form carries those that it has read."""

    # Without HEIC in this list, an iPhone converts its photos to JPEG.
    photos = forms.Field(
        label=_("Photos (optional)"),
        widget=_FilesInput({"accept": "image/jpeg,image/png,image/webp"}),
        required=False,
    )

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        advice = _("Up to %(count)d, each at most %(size)d MB. Only members see them, and location data is removed.")
        self.fields["photos"].help_text = advice % {"count": MAX_PHOTOS, "size": MAX_UPLOAD_MB}
        self._photos: list[Photo] = []

    @property
    def kept_photos(self) -> list[str]:
        return [b64encode(photo.data).decode() for photo in self._photos]

    def clean_photos(self) -> list[Photo]:
        kept, files = cast(QueryDict, self.data).getlist("kept_photos"), self.cleaned_data["photos"] or []
        try:
            self._photos = [reread_photo(b64decode(text), "") for text in kept[:MAX_PHOTOS]]
            check_photo_count(len(kept) + len(files))
        except BadRequest as problem:
            raise forms.ValidationError(problem.detail) from None
        except ValueError:
            raise forms.ValidationError(_("Choose the photos again.")) from None
        faults = []
        for file in files:
            try:
                self._photos.append(read_photo(file, ""))
            except BadRequest as problem:
                faults.append(f"{file.name} · {problem.detail}")
        if faults:
            raise forms.ValidationError(faults)
        return self._photos


class OpeningForm(CorrectionForm, PhotosForm):
    # Not required here, so that a correction can be previewed before anything is written.
    statement = TextField(label=_("What do you think is wrong?"), required=False)
    revision = forms.IntegerField(widget=forms.HiddenInput)

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        self.offer_no_correction(_("I am not proposing one"))


class CommentForm(PhotosForm):
    # The service requires text, a photo or a log.
    text = TextField(label=_("Your comment"), required=False)
    log = forms.CharField(widget=forms.HiddenInput, required=False)


class StepForm(forms.Form):
    """Carries the dispute's version as shown, so that a step from a stale page is refused."""

    version = forms.IntegerField(widget=forms.HiddenInput)


class RulingForm(CorrectionForm, LaterDealsForm, StepForm):
    outcome = forms.ChoiceField(label=_("Your ruling"), choices=Dispute.Outcome.choices, widget=forms.RadioSelect)
    reason = TextField(label=_("Reason for the ruling"), required=False)
    replaces_earlier = forms.BooleanField(
        label=_("Undo all that, and let this ruling take its place"),
        help_text=_("Clear this to uphold the earlier ruling, or to add to it."),
        initial=True,
        required=False,
    )
    # What the page showed: the digest of the previewed record, and how many rulings of other disputes were in force.
    reviewed = forms.CharField(required=False)
    others_seen = forms.IntegerField(required=False)

    def __init__(self, *args: Any, content: Content, assessment: Assessment, others: int, **options: Any) -> None:
        """With rulings of `others` disputes in force, the referee must choose whether to replace them."""
        super().__init__(*args, record=content.shown_record, index=assessment.hand, move=assessment.move, **options)
        self.others, advice = others, _("Give a penalty a minus sign.")
        self.fields["points"] = SeatsField(content.names, label=_("Bonus or penalty"), help_text=advice)
        if assessment.proposal:
            self.offer_no_correction(_("As proposed"))
        if others:
            self.fields["replaces_earlier"] = forms.TypedChoiceField(
                label=_("What becomes of those rulings?"),
                choices={"on": self.fields["replaces_earlier"].label, "off": _("Keep them, and add this ruling")},
                coerce=lambda choice: choice == "on",
                empty_value=None,
                widget=forms.RadioSelect,
                required=False,
            )
        later = engine.tracked_hands(content.tracked)[assessment.hand + 1 :]
        is_kept = any(each.is_kept and each.hand.moves_the_deal and not each.has_own_deal for each in later)
        self.initial["later_deals"] = "keep" if is_kept else "follow"

    def clean(self) -> None:
        outcome = self.cleaned_data.get("outcome")
        if outcome != Dispute.Outcome.CORRECTED:
            self.cleaned_data |= {"correction": "none", "later_deals": "follow"}
        if outcome != Dispute.Outcome.ADJUSTED:
            self.cleaned_data["points"] = None
            self.errors.pop("points", None)
        if self.cleaned_data.get("others_seen") not in (None, self.others):
            self.cleaned_data["replaces_earlier"] = None
        super().clean()

    def terms(self) -> dict[str, Any]:
        given = {name: self.cleaned_data[name] for name in ("points", "replaces_earlier")}
        outcome = Dispute.Outcome(self.cleaned_data["outcome"])
        return {"outcome": outcome, "correction": self.corrected_hand(), "keep_deals": self.keeps_deals, **given}


class WithdrawalForm(StepForm):
    reason = TextField(label=_("Why are you withdrawing it? (optional)"), required=False)


class RefreshForm(StepForm):
    hand = forms.IntegerField(label=_("Number of the hand in the new revision"), min_value=1, required=False)

    def clean_hand(self) -> int | None:
        number: int | None = self.cleaned_data["hand"]
        return None if number is None else number - 1


class ReopeningForm(RefreshForm):
    reason = TextField(label=_("Why should it be reopened?"))
