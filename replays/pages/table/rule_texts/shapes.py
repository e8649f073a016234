from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from django_stubs_ext import StrOrPromise


class Rule(NamedTuple):
    """`number` is the one that verdicts cite. `reading` is what was decided where the rule sheet is unclear."""

    number: str
    text: "StrOrPromise"
    reading: "StrOrPromise" = ""


class Chapter(NamedTuple):
    anchor: str
    title: "StrOrPromise"
    rules: list[Rule]
