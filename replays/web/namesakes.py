"""Telling apart players who share a name."""

from collections.abc import Iterable

from django.db.models import Count
from django.db.models.functions import Coalesce

from games.archive.players import name_key, numbered
from games.models import Club, Player, PlayerName


def player_labels(club: Club) -> dict[str, str]:
    return numbered(list(club.players.filter(merged_into=None).order_by("pk").values_list("public_id", "name")))


def going_by(club: Club, names: Iterable[str]) -> list[Player]:
    """The players who have one of these as a name or an alias, in order of joining."""
    rows = PlayerName.objects.filter(club=club, key__in=[name_key(name) for name in names])
    return _holders(rows.select_related("player__counts_as"))


def resembling(club: Club, names: Iterable[str]) -> list[Player]:
    """As `going_by`, but ignoring spaces, because a name of two characters is often padded to the width of three."""
    sought = set(map(_unspaced_key, names))
    rows = PlayerName.objects.filter(club=club).select_related("player__counts_as")
    return _holders(row for row in rows if _unspaced_key(row.name) in sought)


def shared_name_keys(club: Club) -> set[str]:
    """The keys of the names that more than one player goes by."""
    holders = Count(Coalesce("player__counts_as", "player"), distinct=True)
    rows = PlayerName.objects.filter(club=club).values("key").annotate(holders=holders).filter(holders__gt=1)
    return {row["key"] for row in rows}


def _holders(rows: Iterable[PlayerName]) -> list[Player]:
    return sorted({row.player.main for row in rows}, key=lambda player: player.pk)


def _unspaced_key(name: str) -> str:
    return name_key("".join(name.split()))
