"""A figure for each of the four seats."""

from collections.abc import Sequence
from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from games.services.adjustments import MAX_POINTS


class SeatsWidget(forms.MultiWidget):
    template_name = "disputes/seats_widget.html"

    def __init__(self) -> None:
        super().__init__([forms.NumberInput] * 4)
        self.names: Sequence[str] = ()

    def decompress(self, value: Any) -> list[int | None]:
        return [None] * 4

    def get_context(self, name: str, value: Any, attrs: dict[str, Any] | None) -> dict[str, Any]:
        return super().get_context(name, value, attrs) | {"names": self.names}


class SeatsField(forms.MultiValueField):
    """A blank seat counts as 0. With all four blank, the value is None."""

    widget = SeatsWidget

    def __init__(self, **options: Any) -> None:
        messages = {"invalid": _("Enter whole numbers.")}
        seat = forms.IntegerField(min_value=-MAX_POINTS, max_value=MAX_POINTS, error_messages=messages)
        super().__init__([seat] * 4, required=False, **options)

    def compress(self, data_list: list[int | None]) -> list[int] | None:
        return [figure or 0 for figure in data_list] or None
