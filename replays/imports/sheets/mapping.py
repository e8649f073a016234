"""A mapping says how to read a spreadsheet. Options are its short forms, and questions ask for them.

Where games run across, a table's columns are the sheet's rows, and its lines are the sheet's columns, counted from 1.
"""

from datetime import date
from typing import Annotated, Any, Literal, get_args

import msgspec
from msgspec import Meta

from games import engine

DateOrder = Literal["ymd", "mdy", "dmy"]
Direction = Literal["down", "across"]
MAX_START, MAX_SCALE = 10**9, 10**6
SEATS = 4
PLAYERS = range(2, engine.MOST_PLAYERS + 1)

Text = Annotated[str, Meta(max_length=1100, pattern=r"^[^\x00]*$")]
Stack = Annotated[int, Meta(ge=0, le=MAX_START, description="A starting stack, taken off each figure.")]
Label = Annotated[str, Meta(pattern=r"^([A-Z]{1,3}|[1-9][0-9]{0,3})$")]
Number = Annotated[int, Meta(ge=0, le=10**7)]

# `player` is one player's figures. `paid` went from the names in the column `of` to those in the other one.
FigureRole = Literal["player", "points", "won", "lost", "paid"]
# `outcome` is 赢 or 输, which gives the figure beside it its sign. `results` is text such as 张三+30 李四-10.
ResultRole = Literal[FigureRole, "outcome", "results"]
DateRole = Literal["date", "year", "month", "time"]
# `game` is the same in all the lines of one game.
NumberRole = Literal["game", "hand", "number"]
DetailRole = Literal["name", "title", "remark", "winner", "dealer"]
# Only in the spreadsheets that we write.
OwnRole = Literal["id", "state", "ranked", "variant"]
# A `fee` is nobody's points, though a game may balance only with it.
ColumnRole = Literal["unused", ResultRole, DateRole, NumberRole, DetailRole, "streak", "fee", OwnRole]
LineRole = Literal["game", "totals", "start", "unused"]
FIGURES: tuple[FigureRole, ...] = get_args(FigureRole)


class ColumnMapping(msgspec.Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """Figures belong to `player`, or to the names in the column `of`.

    With neither, columns of names and of figures pair in order if there are as many of each. Otherwise figures belong
    to the nearest names before them, and where there are no names, to their heading.
    """

    role: ColumnRole
    heading: Text = ""
    player: Text = ""
    of: Label | None = None


class LineMapping(msgspec.Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """`digest` stands for the line's cells, to find it again in a later version of the file."""

    role: LineRole
    digest: Text = ""


class TableMapping(msgspec.Struct, kw_only=True, omit_defaults=True, forbid_unknown_fields=True):
    """The lines from `first` to `last` are games, apart from those in `lines`. What is left null is suggested."""

    sheet: Text = ""
    skipped: Annotated[Text, Meta(description="Why the table is not read. Empty if it is.")] = ""
    direction: Direction = "down"
    header: Annotated[Number, Meta(description="The line of the headings, or 0.")] = 0
    first: Number = 0
    last: Number | None = None
    columns: dict[Label, ColumnMapping] | None = None
    lines: dict[Number, LineMapping] | None = None
    date: Annotated[Text, Meta(description="For lines above the first that has a date.")] = ""
    month: Annotated[int, Meta(ge=1, le=12, description="For dates that give only the day.")] | None = None
    years: Annotated[list[Number], Meta(max_length=2, description="For dates with no year.")] = []
    start: Stack | None = None
    by_hand: Annotated[bool, Meta(description="A person chose it, so the next upload follows it.")] = False

    def __post_init__(self) -> None:
        if not all(map(str.isdigit if self.direction == "across" else str.isalpha, self.columns or ())):
            raise ValueError("`columns` go by letter, or by row number where games run across")


class Settings(msgspec.Struct, kw_only=True, omit_defaults=True):
    """What holds for the whole file."""

    start: Stack | None = None
    running: Annotated[bool, Meta(description="Whether the figures are running totals.")] | None = None
    scale: Annotated[int, Meta(ge=1, le=MAX_SCALE, description="Multiplies each figure, for decimals.")] | None = None
    rows: Annotated[Literal["games", "hands"], Meta(description="What one row is.")] | None = None
    losses: Annotated[Literal["signed", "red", "not_red"], Meta(description="How losses are marked.")] | None = None
    as_written: Annotated[bool, Meta(description="Store the games although few of them balance.")] | None = None
    date_order: Annotated[DateOrder, Meta(description="How to read a date such as 3/4/2026.")] | None = None
    short_days: Annotated[Literal["ones", "tens"], Meta(description="For a 3.1 that is out of order.")] | None = None
    default_date: Annotated[date, Meta(description="For rows with no usable date.")] | None = None

    def stated(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in Settings.__struct_fields__ if getattr(self, name) is not None}


class SheetMapping(Settings, kw_only=True, forbid_unknown_fields=True):
    """`digest` stands for the file that it was made for. Another file's columns are found by their headings."""

    tables: Annotated[list[TableMapping], Meta(max_length=10_000)] = []
    digest: Text = ""


class SheetOptions(Settings, kw_only=True):
    points: Annotated[Text, Meta(description="The headings that hold the figures, with `*`.")] = ""
    name_column: Annotated[Text, Meta(description="The heading of the players' names.")] = ""
    date_column: Annotated[Text, Meta(description="The heading of the dates of play.")] = ""
    sheet: Annotated[Text, Meta(description="Read only this sheet, or these, separated by `/`.")] = ""
    encoding: Annotated[str, Meta(max_length=40, description="Such as `gbk`. By default it is detected.")] = ""

    @property
    def names_columns(self) -> bool:
        return bool(self.points or self.name_column or self.date_column)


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
    """A file cannot be read further until its argument, a Question, is answered."""
