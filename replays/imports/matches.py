"""Names in a file that mean players whom the club already has."""

import re
from collections.abc import Iterable, Sequence
from difflib import SequenceMatcher

from django.utils.translation import gettext as _

from games.archive.players import MAX_ALIASES, name_key, update_player
from games.clubs.access import Actor
from games.common.problems import BadRequest
from games.models import Club, Player, PlayerName, Role
from replays.imports.sheets.cells import fold
from replays.models.jobs import Job

MOST_LOOKALIKES = 3
_LEAST_LIKENESS = 0.5
# 老张, 小张 and 张哥 may all be 张三.
_FAMILIAR = re.compile(r"^[老小阿大]|(?:哥|姐|叔|姨|总|老师|师傅)$")


def read_matches(club: Club, pairs: Iterable[str]) -> dict[str, str]:
    """From texts such as `老张=张三`, where the player is a name or an id, to each name's player id."""
    matches = {}
    for pair in pairs:
        name, _equals, player = (part.strip() for part in pair.rpartition("="))
        found = set(club.players.filter(public_id=player).values_list("public_id", flat=True))
        named = PlayerName.objects.filter(club=club, key=name_key(player))
        found = found or set(named.values_list("player__public_id", flat=True))
        if not name or not name.isprintable() or len(found) != 1:
            detail = _("“%(match)s” must be a name, then =, then the name or id of exactly one of the club's players.")
            raise BadRequest("unknown_player", detail % {"match": pair[:100]}, pointer="/match")
        matches[name] = found.pop()
    return matches


def lookalikes(club: Club, names: Sequence[str]) -> dict[str, list[Player]]:
    """The players whom each name may mean, likeliest first."""
    rows = PlayerName.objects.filter(club=club, player__merged_into=None).select_related("player") if names else []
    known = [(_letters(row.name), row.player) for row in rows]
    found = {}
    for name in names:
        letters = _letters(name)
        scored = [(_likeness(letters, other), player) for other, player in known if not set(letters).isdisjoint(other)]
        scored.sort(key=lambda pair: -pair[0])
        alike = dict.fromkeys(player for likeness, player in scored if likeness >= _LEAST_LIKENESS)
        found[name] = list(alike)[:MOST_LOOKALIKES]
    return found


def keep_matches(job: Job) -> None:
    """A referee's matches become aliases, so that next month's file needs none."""
    if job.params["dry_run"] or not Actor(Role(job.params["role"]), job.requested_by).can(Role.REFEREE):
        return
    in_the_file = {name_key(total["name"]) for total in job.summary.get("players", {}).values()}
    for name, public_id in job.params.get("matches", {}).items():
        key, player = name_key(name), job.club.players.get(public_id=public_id)
        aliases = [row.name for row in PlayerName.objects.filter(player=player, is_alias=True).order_by("pk")]
        is_free = not PlayerName.objects.filter(club=job.club, key=key).exists()
        if key in in_the_file and is_free and len(aliases) < MAX_ALIASES:
            update_player(player, job.requested_by, aliases=[*aliases, name])


def _letters(name: str) -> str:
    return "".join(filter(str.isalnum, fold(name)))


def _likeness(one: str, other: str) -> float:
    short, long = sorted((_FAMILIAR.sub("", name) or name for name in (one, other)), key=len)
    if short in long and (len(short) > 1 or not short.isascii()):
        return 0.9
    ratio = SequenceMatcher(None, short, long).ratio()
    # One wrong character is half of a Chinese name, while Latin names share many letters by chance.
    return ratio if not short.isascii() or ratio >= 0.75 else 0
