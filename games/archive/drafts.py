"""Storing the draft of an open game, and sealing it.

A hand in progress is kept whole in `Draft.live_data`, where a move is added without reading the other hands. Of a
sealed game, everything else in the row has only what an onlooker sees. So a reader learns no concealed tile unless
it asks `content_of` on behalf of whoever sealed the game.
"""

import dataclasses

from django.db import transaction
from django.utils.translation import gettext as _
from msgspec.structs import replace

from games import engine
from games.archive.contents import Content, draft_content
from games.archive.submit import Judged, Prepared, Stored, judge, submit_prepared
from games.clubs.access import Actor
from games.common.problems import BadRequest, Forbidden
from games.models import Club, Draft, Game
from games.models.revisions import LiveHand


@transaction.atomic
def open_sealed(club: Club, entry: Prepared, actor: Actor) -> Stored:
    """A game that the club already has is left as it is."""
    if entry.record.hands or entry.record.totals is not None:
        detail = _("Only a game that is opened with no hands can be sealed.")
        raise BadRequest("not_an_open_game", detail, pointer="/sealed")
    stored = submit_prepared(club, entry, actor)
    if stored.content:
        Draft.objects.filter(game=stored.game).update(sealed_by=actor.credential)
        stored.content = dataclasses.replace(stored.content, sealed_by=actor.credential)
    return stored


def unsealed_content(game: Game) -> Content:
    """Only for finishing the game, which ends its seal."""
    draft = Draft.objects.get(game=game)
    return draft_content(game, draft, draft.sealed_by)


def write_draft(before: Content, judged: Judged) -> Content:
    """Replace what has been played. `before` is the content that the change was made from."""
    require_whole(before)
    live, stored = _live_hand(judged), judged
    if live and before.sealed_by:
        stored = judge(replace(judged.record, hands=[*judged.record.hands[:-1], engine.onlooker_log(live.log)]))
    Draft.objects.filter(game=before.game).update(
        data=stored.data,
        verdict_data=stored.verdict_data,
        live_data=live and live.pack(),
        player_ids=before.player_ids,
    )
    return dataclasses.replace(before, canonical=judged.canonical, verdict=judged.verdict)


def require_whole(content: Content) -> None:
    """A change that was made from an onlooker's view would lose the tiles, or could be used to find them out."""
    if content.is_concealed:
        raise game_sealed()


def game_sealed() -> Forbidden:
    detail = _("This game is sealed. Until the hand in progress ends, only whoever opened the game can change it.")
    return Forbidden("game_sealed", detail)


def _live_hand(judged: Judged) -> LiveHand | None:
    """The last hand, if it is still being played."""
    log = last_log(judged.record)
    if log is None or not engine.is_in_progress(log.hand, engine.position(log)):
        return None
    return LiveHand(log, judged.verdict.hands[-1], len(judged.canonical) - len(engine.dump(log.hand)))


def last_log(record: engine.Record) -> engine.PositionRequest | None:
    """The last hand with what is needed to replay it alone, if it has a move log."""
    if not record.hands or record.hands[-1].moves is None:
        return None
    due = engine.verify(replace(record, hands=record.hands[:-1]))
    return engine.PositionRequest(
        hand=record.hands[-1], rules=record.rules, dealer=due.next_dealer, streak=due.next_streak
    )
