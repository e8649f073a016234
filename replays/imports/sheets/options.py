"""What a user can say about a spreadsheet, and the questions that ask for it."""

from datetime import date
from typing import Annotated, Literal

import msgspec
from msgspec import Meta

DateOrder = Literal["ymd", "mdy", "dmy"]
MAX_START = 10**9
MAX_SCALE = 10**6


class SheetOptions(msgspec.Struct, kw_only=True, omit_defaults=True):
    points: Annotated[str, Meta(max_length=500, description="The headings that hold the figures, with `*`.")] = ""
    start: Annotated[int, Meta(ge=0, le=MAX_START, description="A starting stack, taken off each figure.")] | None = (
        None
    )
    running: Annotated[bool, Meta(description="Whether the figures are running totals.")] | None = None
    scale: Annotated[int, Meta(ge=1, le=MAX_SCALE, description="Multiplies each figure, for decimals.")] = 1
    rows: Annotated[Literal["games", "hands"], Meta(description="What one row is.")] | None = None
    date_column: Annotated[str, Meta(max_length=500, description="The heading of the dates of play.")] = ""
    date_order: Annotated[DateOrder, Meta(description="How to read a date such as 3/4/2026.")] | None = None
    default_date: Annotated[date, Meta(description="For rows with no usable date.")] | None = None
    sheet: Annotated[str, Meta(max_length=500, description="Read only this sheet of a workbook.")] = ""
    encoding: Annotated[str, Meta(max_length=40, description="Such as `gbk`. By default it is detected.")] = ""


class Answer(msgspec.Struct, frozen=True):
    value: str
    label: str


class Question(msgspec.Struct):
    """`option` answers it. While a `required` question is open, nothing in the file is stored."""

    option: str
    message: str
    choices: list[Answer] = []
    suggestion: str = ""
    required: bool = True


class Undecided(Exception):
    """A sheet cannot be read further until these are answered."""

    def __init__(self, *questions: Question) -> None:
        super().__init__(*questions)
        self.questions = questions


class NoResults(Exception):
    """A table is not one of results. The message says why, in words."""
