"""The second variant."""

from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from replays.pages.table.rule_texts.shapes import Chapter, Rule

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
