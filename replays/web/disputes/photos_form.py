"""The part of a form that takes photos."""

from base64 import b64decode, b64encode
from typing import Any, cast

from django import forms
from django.http import QueryDict
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from games.common.images import MAX_UPLOAD_MB, Photo, read_photo, reread_photo
from games.common.problems import BadRequest
from games.disputes.photos import MAX_PHOTOS, check_photo_count


class _FilesInput(forms.FileInput):
    allow_multiple_selected = True


class PhotosForm(forms.Form):
    """A browser forgets the chosen files when a form is shown again, so the form carries those that it has read."""

    # Without HEIC in this list, an iPhone converts its photos to JPEG.
    photos = forms.Field(
        label=gettext_lazy("Photos (optional)"),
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
