"""Names in a file that mean players whom the club already has."""

import re
import unicodedata
from collections.abc import Iterable, Sequence

from django.utils.translation import gettext as _

from games.archive.players import MAX_ALIASES, name_key, update_player
from games.common.problems import BadRequest
from games.models import Club, Player, PlayerName, Role
from replays.imports.plan import plan_of
from replays.models.jobs import Job

MOST_LOOKALIKES = 3
# The likeness, out of 100, of a name that is part of another.
_PART = 90
_TRIED = 50
# 老张, 小张 and 张哥 may all be 张三.
_FAMILIAR = re.compile(r"^[老小阿大](?=.)(?![哥姐叔姨总]$)|(?<=.)(?:哥|姐|叔|姨|总|老师|师傅)$", re.MULTILINE)
_NOT_LETTERS = re.compile(r"[^\w\n]|_")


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
    known, found = _letters([name for name, _player in rows]), {}
    for name, letters in zip(names, _letters(names), strict=True):
        # One wrong character is half of a Chinese name, while Latin names share many letters by chance.
        least, scores = 75 if letters.isascii() else 50, {}
        for other, score, at in process.extract(letters, known, scorer=fuzz.ratio, score_cutoff=1, limit=_TRIED):
            part, whole = sorted((letters, other), key=len)
            is_part = part in whole and (len(part) > 1 or not part.isascii())
            scores[at] = max(score, _PART * is_part)
        best = (rows[at][1] for at in sorted(scores, key=lambda at: -scores[at]) if scores[at] >= least)
        found[name] = list(dict.fromkeys(best))[:MOST_LOOKALIKES]
    players = Player.objects.in_bulk({player for each in found.values() for player in each})
    return {name: [players[player] for player in each] for name, each in found.items()}


def keep_matches(job: Job) -> None:
    """A referee's matches become aliases, so that next month's file needs none."""
    if (plan := plan_of(job)).dry_run or not plan.can(Role.REFEREE):
        return
    in_the_file = {name_key(total["name"]) for total in job.summary.get("players", {}).values()}
    for name, public_id in plan.matches.items():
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


def _letters(names: Sequence[str]) -> list[str]:
    """All at once, since a club may have tens of thousands."""
    text = _NOT_LETTERS.sub(
        "", unicodedata.normalize("NFKC", "\n".join(name.replace("\n", "") for name in names)).casefold()
    )
    return _FAMILIAR.sub("", text).split("\n")[: len(names)]
