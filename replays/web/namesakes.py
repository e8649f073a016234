"""Finding players by name, and telling apart those who share one."""

from collections.abc import Iterable, Sequence

from django.db.models import Count
from django.db.models.functions import Coalesce, Length

from games.archive.players import name_key, player_labels
from games.models import Club, Player, PlayerName, Seat
from replays.standings.leaderboard import Contestant

MOST_SUGGESTED = 40


def labelled(club: Club, players: Sequence[Player]) -> list[tuple[Player, str]]:
    """Each with the label that tells them from every namesake in the club."""
    labels = player_labels(club, [player.name for player in players])
    return [(player, labels.get(player.public_id, player.name)) for player in players]


def label_of(player: Player) -> str:
    return labelled(player.club, [player])[0][1]


def number_namesakes(club: Club, contestants: Sequence[Contestant]) -> None:
    labels = player_labels(club, [each.name for each in contestants])
    for each in contestants:
        each.name = labels.get(each.id, each.name)


def suggested_players(club: Club, sought: str = "") -> list[tuple[str, str]]:
    """Ids and labels of the players with `sought` in a name, the shortest first; or of those who played last."""
    listed = club.players.filter(merged_into=None, is_hidden=False)
    if sought:
        names = PlayerName.objects.filter(club=club, name__icontains=sought).order_by(Length("name"), "player")
        ids = [*names.values_list(Coalesce("player__counts_as", "player"), flat=True)[: 4 * MOST_SUGGESTED]]
    else:
        games = club.games.order_by("-played_at", "-pk").values_list("pk", flat=True)[:MOST_SUGGESTED]
        seats = Seat.objects.filter(game__in=list(games)).order_by("-played_at", "player")
        ids = [
            *seats.values_list("player", flat=True),
            *listed.order_by("name").values_list("pk", flat=True)[:MOST_SUGGESTED],
        ]
    found = (
        Player.objects.filter(pk__in=set(ids), merged_into=None, is_hidden=False).only("public_id", "name").in_bulk()
    )
    players = [found[pk] for pk in dict.fromkeys(ids) if pk in found][:MOST_SUGGESTED]
    return [(player.public_id, label) for player, label in labelled(club, players)]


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
