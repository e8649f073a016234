"""Turns and claims."""

from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from replays.pages.table.rule_texts.shapes import Chapter, Rule

PLAY = Chapter(
    "play",
    pgettext_lazy("chapter", "Play"),
    [
        Rule(
            "P1",
            _(
                "The dealer starts without drawing. On your turn you may kong, set aside a bonus tile or win; "
                "otherwise you discard, and unless someone claims that tile, the next seat draws."
            ),
        ),
        Rule(
            "P2",
            _(
                "Nobody may chow. Anyone holding two of the tile just discarded may pung it, or with three kong it, "
                "and the turn moves to them."
            ),
        ),
        Rule(
            "P3",
            _("Each player may pung only once in a hand, unless the house says otherwise."),
            reading=_("Claiming a kong does not use up your pung. A pung that you later make a kong still does."),
        ),
        Rule(
            "P4",
            _(
                "On your turn, four alike in your hand make a concealed kong, and a fourth tile added to your pung "
                "makes an open one."
            ),
            reading=_("Either may be done at any time in the turn, even right after a pung."),
        ),
        Rule(
            "P5",
            _(
                "A kong or a bonus tile is replaced at once, before anyone else moves, so neither is allowed once the "
                "wall is empty."
            ),
            reading=_(
                "Before the first discard, all four may set aside bonus tiles in any order. It stays the "
                "dealer’s turn, and the others’ replacements change nothing about the dealer’s win."
            ),
        ),
        Rule(
            "P6",
            _(
                "You win only on a tile that you drew yourself, or as dealer on the tiles you were dealt. You cannot "
                "win on a discard, rob a kong, or win right after a pung."
            ),
        ),
        Rule(
            "P7",
            _(
                "The replacements that you draw within one turn form a chain, which decides kong bloom and direct "
                "call. A house may say that a bonus tile resets the chain."
            ),
        ),
        Rule(
            "P8",
            _("Discarding wilds on your own consecutive turns makes a run of thrown wilds."),
            reading=_(
                "The run may come at any time before the win. If it breaks you may start another, and the "
                "longest counts. A house may count the latest, or forbid a second."
            ),
        ),
        Rule(
            "P9",
            _(
                "When the wall runs out with no winner the hand is exhausted; its last discard may still be punged. A "
                "record that stops sooner is incomplete."
            ),
        ),
    ],
)
