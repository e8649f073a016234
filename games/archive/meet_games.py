"""How a game comes to be in a meet after it was opened: by being moved, or when a player is swapped."""

from collections.abc import Sequence
from dataclasses import replace

from django.db import transaction
from django.utils.translation import gettext as _

from games import engine
from games.archive.contents import Content, content_of
from games.archive.handover import deal_handed_on
from games.archive.live import finish_game
from games.archive.meets import create_meet, find_meet, unused_name
from games.archive.players import PlayerIds, name_key, seat_names
from games.archive.policy import Policy
from games.archive.storage import lock_game, require_state, save_game, seat_again
from games.archive.submit import Stored, read_unfinished, submit
from games.clubs.access import Actor
from games.common.problems import BadRequest, Conflict
from games.models import Draft, Game, GameEvent, Role


@transaction.atomic
def move_game(game: Game, meet: str | None, actor: Actor, *, version: int | None = None) -> None:
    """`meet` is an id or a name, or None for no meet. The record and its digest stay as they are."""
    actor.require(Role.RECORDER)
    lock_game(game, version)
    target = None if meet is None else find_meet(game.club, meet)
    if target != game.meet:
        game.meet = target
        save_game(game, "meet_changed", actor.name)


@transaction.atomic
def swap_players(
    game: Game,
    names: Sequence[str],
    actor: Actor,
    *,
    player_ids: PlayerIds | None = None,
    meet: str | None = None,
    version: int | None = None,
) -> Stored:
    """Finish an open game, and open the next with `names` in the seats. It takes over the deal that is due.

    Both games end up in `meet`, else in the first one's meet, else in a new one. A repeat finds the game it opened.
    """
    actor.require(Role.RECORDER)
    names = seat_names(names, player_ids)
    lock_game(game)
    if following := game.next_games.first():
        return _repeated(following, names)
    lock_game(game, version)
    draft = _draft_between_hands(game)

    before = content_of(game)
    record = _next_record(before, names)
    players, new_players = seat_again(before, record.players, player_ids, actor.name)
    record.first_dealer, record.first_streak = deal_handed_on(before.verdict, before.players, players)
    if [player.main_id for player in players] == [player.main_id for player in before.players]:
        raise BadRequest("same_players", _("These are the players who are already at the table."), pointer="/players")
    if meet or not game.meet:
        meet = meet or create_meet(game.club, actor, unused_name(game.club, game.played_at)).public_id
        move_game(game, meet, actor)
    finish_game(game, actor)

    assert game.meet
    ids = [player.public_id for player in players]
    stored = submit(game.club, record, actor, player_ids=ids, meet=game.meet.public_id)
    _follow(stored.game, game, actor)
    Draft.objects.filter(game=stored.game).update(sealed_by=draft.sealed_by)
    return replace(stored, new_players=new_players, content=None)


def _repeated(following: Game, names: Sequence[str]) -> Stored:
    if list(map(name_key, names)) != list(map(name_key, content_of(following).record.players)):
        detail = _("Someone has already swapped a player at this table. Carry on in the next game.")
        raise Conflict("already_swapped", detail, game=following.public_id)
    return Stored(following, created=False)


def _draft_between_hands(game: Game) -> Draft:
    require_state(game, Game.State.OPEN)
    draft = Draft.objects.get(game=game)
    if not game.hand_count:
        raise Conflict("no_hands", _("No hand has been played yet, so correct the seating instead."))
    if draft.live:
        raise Conflict("hand_in_progress", _("A hand is still being played. Swap when it has ended."))
    return draft


def _next_record(before: Content, names: Sequence[str]) -> engine.Record:
    """A stated time is carried too, so that a sheet that is typed in later stays on its day."""
    record = before.record
    # A stored record omits some defaults, which the club's rules of today must not fill.
    rules = engine.write_out(before.verdict.rules)
    carried = {"title": record.title, "played_at": record.played_at, "rules": rules}
    return read_unfinished({"players": list(names), **{key: value for key, value in carried.items() if value}})


def _follow(game: Game, previous: Game, actor: Actor) -> None:
    """Rank the game as the previous one is, even if the club's rules have changed or the streak is a long one."""
    game.previous, game.ranked_rules = previous, previous.ranked_rules
    Policy.of(game.club).place(game)
    if previous.ranked_override is not None or game.standard_rules != previous.standard_rules:
        game.ranked = previous.standard_rules if previous.ranked_override is None else previous.ranked_override
        game.ranked_override = game.ranked
        kind = GameEvent.Kind.RANKED if game.ranked else GameEvent.Kind.UNRANKED
        game.events.create(kind=kind, reason=_("As the game before the swap."), author=actor.name)
    game.save()
