"""The commands that also take one hand as options, in place of a file."""

import json
from argparse import ArgumentTypeError
from collections.abc import Iterator
from typing import Any

from django.core.management.base import CommandError, CommandParser
from django.utils.translation import gettext as _

from games import engine
from games.management.entries import UNREADABLE, EntryCommand

_MELDS = ("pung", "added_kong", "claimed_kong", "concealed_kong")


class HandCommand(EntryCommand):
    """Each option is named after its field in the request."""

    has_seating = True

    def add_arguments(self, parser: CommandParser) -> None:
        super().add_arguments(parser)
        hand = parser.add_argument_group("one hand as options")
        hand.add_argument("--tiles", help='the concealed tiles, such as "123567m 234678p EE"')
        hand.add_argument("--indicator", metavar="TILE", help="the tile that was turned up")
        hand.add_argument("--wild", metavar="TILE", help="in place of --indicator")
        hand.add_argument("--winning-tile", metavar="TILE")
        for meld in _MELDS:
            hand.add_argument(f"--{meld.replace('_', '-')}", action="append", metavar="TILE", help="may be repeated")
        hand.add_argument("--bonus-tiles", type=int, metavar="N", help="bonus tiles set aside")
        hand.add_argument("--chain", type=int, metavar="N", help="replacements drawn in the winning turn")
        hand.add_argument("--wild-run", type=int, metavar="N", help="wilds thrown in a row")
        hand.add_argument("--heavenly", action="store_const", const=True, help="the dealer won before any discard")
        hand.add_argument("--horses", metavar="TILES", help="the horses turned, in Hongzhong")
        hand.add_argument("--declared", action="append", metavar="NAME", help="one of the rules' own_items")
        hand.add_argument("--rule", action="append", type=_rule, metavar="NAME=VALUE", help="such as variant=hongzhong")
        if self.has_seating:
            hand.add_argument("--seats", type=int, metavar="N", help="how many play (default: 4)")
            hand.add_argument("--side-stakes", type=int, nargs="+", metavar="N", help="one for each seat")
            hand.add_argument("--seat", type=int, help="the winner's seat, 0 to 3, to show the payments")
            hand.add_argument("--dealer", type=int, metavar="SEAT")
            hand.add_argument(
                "--streak", type=int, metavar="N", help="hands that the dealer has already dealt in a row"
            )

    def entries(self) -> Iterator[tuple[str, bytes | engine.Unreadable]]:
        options = self.options
        request = {key: options[key] for key in engine.ScoreRequest.__struct_fields__ if options.get(key) is not None}
        figures = {key: options.get(f"claimed_{key}") for key in ("points", "deltas")}
        parts = {
            "melds": [{"type": meld, "tile": tile} for meld in _MELDS for tile in options[meld] or ()],
            "rules": dict(options["rule"] or ()),
            "claim": {key: figure for key, figure in figures.items() if figure is not None},
        }
        request |= {key: part for key, part in parts.items() if part}
        if request and options["files"]:
            raise CommandError(_("Give either files or one hand as options, not both."), returncode=UNREADABLE)
        return iter([("", json.dumps(request).encode())]) if request else super().entries()


def _rule(setting: str) -> tuple[str, Any]:
    name, equals, value = setting.partition("=")
    if not equals:
        raise ArgumentTypeError("expected NAME=VALUE, such as max_pungs=2")
    try:
        return name, json.loads(value)
    except ValueError:
        return name, value
