"""The tiles and the wall."""

from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from replays.pages.table.rule_texts.shapes import Chapter, Rule

TILES = Chapter(
    "tiles",
    pgettext_lazy("chapter", "Tiles and wilds"),
    [
        Rule(
            "T1",
            _(
                "The set has 136 tiles: four each of 1 to 9 in characters, dots and bamboo, of the four winds, and of "
                "the three dragons. Winds and dragons together are the honours."
            ),
        ),
        Rule(
            "T2",
            _(
                "Each hand, one tile is turned up as the indicator, and the kind after it is wild. After 9 comes 1, "
                "after North comes East, and the dragons run red, green, white and back to red."
            ),
            reading=_("Nobody draws the indicator."),
        ),
        Rule(
            "T3",
            _(
                "In a winning hand a wild can be any tile but the bonus tile, in a run, a pair or a concealed triplet."
                " It cannot go into a pung or kong."
            ),
            reading=_("A wild may stand for a kind whose four copies are all in use. A thrown wild cannot be claimed."),
        ),
        Rule(
            "T4",
            _(
                "The green dragon is the bonus tile: set it aside and draw another. Only Thirteen Scattered may hold "
                "one when it wins."
            ),
            reading=_("You may also keep it or discard it, but never pung or kong it."),
        ),
        Rule(
            "T5",
            _(
                "A red dragon is either itself or the tile that is printed on the wild. When 4 bamboo is wild, it can "
                "be an ordinary 4 bamboo."
            ),
            reading=_(
                "Each red dragon in the hand chooses for itself, while a pung or kong of them chooses "
                "together. Used this way it is not a wild."
            ),
        ),
        Rule(
            "T6",
            _(
                "When the red dragon is wild, it is just a wild. When the green dragon is wild, the red dragon becomes"
                " the bonus tile, stands in for nothing, and a wild can be neither of the two."
            ),
        ),
    ],
)

WALL = Chapter(
    "wall",
    pgettext_lazy("chapter", "Wall and deal"),
    [
        Rule(
            "W1",
            _(
                "Each player builds 17 stacks of two. Tiles are drawn clockwise, while turns pass the other way: East,"
                " South, West, North. Seats keep their names all game."
            ),
        ),
        Rule(
            "W2",
            _(
                "The dealer throws two dice and counts round from their own seat to find the partner, who throws "
                "again. Both totals are counted off from the right end of the partner’s wall, and drawing starts at "
                "the next stack."
            ),
        ),
        Rule(
            "W3",
            _("The second throw finds the indicator."),
            reading=_(
                "Count that many stacks along the partner’s wall and turn up the top tile. A house may count "
                "both throws instead."
            ),
        ),
        Rule(
            "W4",
            _(
                "Ordinary draws come from the front of the wall and replacements from its far end, upper tile first, "
                "skipping the indicator."
            ),
        ),
        Rule(
            "W5",
            _(
                "Starting with the dealer, everyone takes four tiles three times and then one, and the dealer one "
                "more: 14 tiles against 13. All of the other 82 can be drawn."
            ),
        ),
    ],
)
