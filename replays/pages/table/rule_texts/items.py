"""What was decided about single scoring items. The engine describes the items themselves."""

from django.utils.translation import gettext_lazy as _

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
