"""The rules in a player's words."""

from typing import TYPE_CHECKING, NamedTuple

from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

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


HONGZHONG = Chapter(
    "hongzhong",
    pgettext_lazy("chapter", "Hongzhong mahjong"),
    [
        Rule(
            "Z1",
            _(
                "There are 112 tiles: the three suits and four red dragons, which are always wild. There is no "
                "indicator, no bonus tile and no dice."
            ),
        ),
        Rule(
            "Z2",
            _(
                "The last six tiles are kept back as horses. Replacements come from just before them, and 53 tiles are"
                " left to draw after the deal."
            ),
        ),
        Rule(
            "Z3",
            _(
                "Play is as in Zongyang, but you may pung as often as you like. Four sets and a pair win, and so do "
                "seven pairs unless the house forbids them. There is no minimum and no need to lack a suit."
            ),
        ),
        Rule(
            "Z4",
            _(
                "The winner turns four horses, or six with no red dragon in the hand. Each loser pays 1, and 1 more "
                "for every horse that is a 1, 5, 9 or red dragon. The dealer has no bonus."
            ),
        ),
        Rule(
            "Z5",
            _(
                "Kongs are paid straight away, and stay paid in an exhausted hand. For a claimed kong the discarder "
                "pays 1; for any other, all three pay 1."
            ),
        ),
        Rule(
            "Z6",
            _(
                "The winner deals next, and after an exhausted hand the same dealer. An illegal or incomplete hand "
                "pays nothing, not even its kongs, though a false winner still deals next."
            ),
        ),
    ],
)

UNSEEN = Chapter(
    "unseen",
    pgettext_lazy("chapter", "Logs with unseen tiles"),
    [
        Rule("B1", _("A log may leave tiles unseen, in a deal or a draw. Every discard and claim must still be seen.")),
        Rule(
            "B2",
            _(
                "A discard, pung, kong or bonus uses the player's known tiles first, and unseen ones for the rest. "
                "Those then count toward the four of their kind."
            ),
        ),
        Rule(
            "B3",
            _(
                "The tiles that a winner lays down must be the right number, and include every tile known to be in "
                "their hand. The win is then scored as usual."
            ),
        ),
        Rule(
            "B4",
            _(
                "A win cannot be checked unless the winning tile was seen, and a winner with unseen tiles laid them "
                "down."
            ),
        ),
    ],
)

# What was decided about single scoring items. The engine describes the items themselves.
ITEM_READINGS = {
    "nine_tiles": _("A kong brings four tiles to the count, not three."),
    "any_tile_wait": _(
        "If the winning tile is itself wild, a second wild is needed. Thirteen Scattered has no pair, so it never "
        "scores this."
    ),
    "kong_bloom": _("Replacing a bonus tile counts too, because the rule sheet lists bonus tiles with kongs."),
    "direct_call": _("It is worth 3 for each replacement in the turn, and 3 more: 6, 9, 12 and so on."),
    "red_dragons": _("Wilds do not count toward the three or four."),
    "luxury_seven_pairs": _("It is scored once, however many fours there are, and seven pairs is not added."),
    "straight": _("The nine tiles may be grouped in any way, unless the house asks for three runs."),
    "heavenly": _(
        "The dealer may first kong or set aside bonus tiles, and those replacements count as a chain. Without them "
        "there is no winning tile."
    ),
    "wild_discard": _("One to four wilds make the win count 10, 30, 90 or 200 in place of its usual 1."),
}


CHAPTERS = {chapter.anchor: chapter for chapter in (TILES, WALL, PLAY, WINNING, PAYING, HONGZHONG, UNSEEN)}
