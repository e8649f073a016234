"""Two players who turn out to be one person, and taking that back."""

from django.db import transaction
from django.utils.translation import gettext as _

from games.models import Player, Seat
from games.problems import Conflict
from games.services.changes import lock_club, log_changes
from games.services.players import player_change


@transaction.atomic
def merge_players(player: Player, into: Player, author: str) -> Player:
    """From now on `player`'s games and names count for `into`."""
    lock_club(player.club)
    for each in (player, into):
        each.refresh_from_db(fields=["merged_into", "counts_as"])
    if player.merged_into_id == into.pk:
        return player
    _check_mergeable(player, into)
    player.merged_into = player.counts_as = into
    player.save(update_fields=["merged_into", "counts_as"])
    Player.objects.filter(counts_as=player).update(counts_as=into)
    Seat.objects.filter(player=player).update(player=into)
    log_changes(player.club, [player_change(player, "merged", author)])
    return player


@transaction.atomic
def undo_merge(player: Player, author: str) -> Player:
    """Give `player` back every seat that was recorded under their names, also since the merge."""
    lock_club(player.club)
    player.refresh_from_db(fields=["merged_into", "counts_as"])
    if player.counts_as_id is None:
        raise Conflict("not_merged", _("This player has not been merged into another."))
    followers = _merged_into(player)
    Seat.objects.filter(player=player.counts_as_id, bound_player__in=[player.pk, *followers]).update(player=player)
    Player.objects.filter(pk__in=followers).update(counts_as=player)
    player.merged_into = player.counts_as = None
    player.save(update_fields=["merged_into", "counts_as"])
    log_changes(player.club, [player_change(player, "unmerged", author)])
    return player


def _check_mergeable(player: Player, into: Player) -> None:
    if player.pk == into.pk or player.club_id != into.club_id:
        raise Conflict("cannot_merge", _("A player can only be merged into another player of the same club."))
    for each in (player, into):
        if each.counts_as:
            names = {"name": each.name, "other": each.counts_as.name}
            detail = _("%(name)s has already been merged into %(other)s.") % names
            raise Conflict("already_merged", detail, player=each.counts_as.public_id)
    shared = Seat.objects.filter(player=player, game__seats__player=into).values_list("game__public_id", flat=True)
    if game := shared.first():
        detail = _("%(name)s and %(other)s sat at one table, so they are two people.")
        raise Conflict("sat_at_one_table", detail % {"name": player.name, "other": into.name}, game=game)


def _merged_into(player: Player) -> list[int]:
    """Everyone whose chain of merges passes through `player`."""
    found: list[int] = []
    level = [player.pk]
    while level := list(Player.objects.filter(merged_into__in=level).values_list("pk", flat=True)):
        found += level
    return found
