"""What wins, and who pays."""

from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from replays.pages.table.rule_texts.shapes import Chapter, Rule

WINNING = Chapter(
    "winning",
    pgettext_lazy("chapter", "Winning"),
    [
        Rule(
            "H1",
            _(
                "The usual shape is a pair and four sets. A set is three in a row of one suit, three alike, a pung or "
                "a kong."
            ),
        ),
        Rule("H2", _("Seven pairs also wins, with no pung or kong of any kind. Four alike count as two pairs.")),
        Rule(
            "H3",
            _(
                "Thirteen Scattered has no pung or kong. Wilds aside, no honour appears twice and tiles of one suit "
                "differ by 3 or more. The bonus tile is an honour here."
            ),
            reading=_(
                "Its wilds only fill the hand up to 14 and stand for nothing, since with a suit missing there "
                "are just 13 tiles that fit. Other items look at the remaining tiles, so with one suit it is a"
                " half flush too."
            ),
        ),
        Rule(
            "H4",
            _("A hand may be made of honours alone."),
            reading=_(
                "It must still be four sets and a pair, or seven pairs. A house may let any 14 honours win, "
                "and such a hand never scores any-tile wait."
            ),
        ),
        Rule("H5", _("The hand, pungs and kongs included, must lack at least one of the three suits.")),
        Rule(
            "H6",
            _(
                "After throwing a wild, you can win only with a hard hand, an any-tile wait, a kong bloom or a direct "
                "call."
            ),
        ),
        Rule(
            "H7",
            _(
                "The items must add up to 3 points, or the house’s minimum. Where the tiles can be read in several "
                "ways, the best winning one counts, up to the house’s cap."
            ),
            reading=_("Base points and the dealer bonus are no help in reaching the minimum."),
        ),
    ],
)

PAYING = Chapter(
    "paying",
    pgettext_lazy("chapter", "Paying and the deal"),
    [
        Rule(
            "S1",
            _(
                "The streak counts the hands that the dealer has already dealt in a row. The dealer bonus is nothing "
                "at first, then 1, 3, 5, 7 and so on."
            ),
        ),
        Rule(
            "S2",
            _("The three others pay the winner. An exhausted hand pays nothing."),
            reading=_(
                "Each pays the hand’s points plus the base points, and the dealer bonus on top if the dealer "
                "pays or is paid. The rule sheet gives base points no value, so they are 0 unless the house "
                "sets them."
            ),
        ),
        Rule(
            "S3",
            _(
                "East deals first. A dealer who wins, or whose hand is exhausted, deals again. Otherwise the deal "
                "passes to the next seat, or to the winner if the house prefers, and the streak starts over."
            ),
        ),
        Rule(
            "S4",
            _(
                "Nobody is paid for an illegal or incomplete hand. The deal still moves as it did at the table: as "
                "after a win if someone declared one to end the hand, and otherwise as after an exhausted hand."
            ),
        ),
    ],
)
