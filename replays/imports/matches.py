"""Names in a file that mean players whom the club already has."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Sequence

from django.utils.translation import gettext as _

from games.archive.players import MAX_ALIASES, name_key, update_player
from games.clubs.access import Actor
from games.common.problems import BadRequest
from games.models import Club, Player, PlayerName, Role
from replays.models.jobs import Job

MOST_LOOKALIKES = 3
# The likeness, out of 100, of a name that is part of another.
_PART = 90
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
    if not names:
        return {}
    from rapidfuzz import fuzz, process

    rows = list(PlayerName.objects.filter(club=club, player__merged_into=None).values_list("name", "player"))
    having: defaultdict[str, dict[int, str]] = defaultdict(dict)
    for at, (name, _player) in enumerate(rows):
        for letter in (letters := _letters(name)):
            having[letter][at] = letters
    found = {}
    for name in names:
        letters, known = _letters(name), dict[int, str]()
        for letter in letters:
            known |= having[letter]
        # One wrong character is half of a Chinese name, while Latin names share many letters by chance.
        alike = process.extract(letters, known, scorer=fuzz.ratio, score_cutoff=75 if letters.isascii() else 50)
        parts = (at for at, other in known.items() if letters in other or other in letters)
        scored = [(score, at) for _other, score, at in alike]
        scored += [(_PART, at) for at in parts if _is_telling(min(letters, known[at], key=len))]
        best = dict.fromkeys(rows[at][1] for _score, at in sorted(scored, key=lambda pair: -pair[0]))
        found[name] = list(best)[:MOST_LOOKALIKES]
    players = Player.objects.in_bulk({player for each in found.values() for player in each})
    return {name: [players[player] for player in each] for name, each in found.items()}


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
            job.summary.setdefault("aliases", []).append({"id": public_id, "name": name})


def drop_matches(job: Job, author: str) -> None:
    """Takes back the aliases that `keep_matches` made."""
    for each in job.summary.get("aliases", []):
        rows = PlayerName.objects.filter(player__public_id=each["id"], is_alias=True).order_by("pk")
        if row := rows.filter(name=each["name"]).first():
            update_player(row.player, author, aliases=[other.name for other in rows if other != row])


def _letters(name: str) -> str:
    letters = "".join(filter(str.isalnum, unicodedata.normalize("NFKC", name).casefold()))
    return _FAMILIAR.sub("", letters) or letters


def _is_telling(part: str) -> bool:
    return len(part) > 1 or not part.isascii()
