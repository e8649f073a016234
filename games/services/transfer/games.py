"""Restoring a game together with its adjustments and disputes: all of it, or none."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby
from typing import NamedTuple

from django.db import transaction
from django.db.models import Count
from django.utils.translation import gettext as _

from games import engine
from games.envelope.lines import GameLine
from games.models import Adjustment, Club, DisputeEvent, Game, Player
from games.problems import Problem
from games.services.adjustments import restore_adjustments
from games.services.disputes.restoring import restore_disputes
from games.services.new_rows import Stored
from games.services.restoring import CheckedGame, check_game, restore_games
from games.services.transfer.adjustments import adjustment_row
from games.services.transfer.outcomes import Outcome


class ReadyGame(NamedTuple):
    line: GameLine
    checked: CheckedGame


def make_ready(line: GameLine) -> ReadyGame:
    """The slow part, which needs no database."""
    return ReadyGame(line, check_game(line.game))


def restore_lines(club: Club, batch: Sequence[ReadyGame], players: Mapping[str, Player], author: str) -> list[Outcome]:
    results: list[Stored | Problem] = []
    for has_more, group in groupby(batch, lambda ready: bool(ready.line.adjustments or ready.line.disputes)):
        if has_more:
            results += [_restore_alone(club, ready, players, author) for ready in group]
        else:
            results += restore_games(club, [ready.checked for ready in group], players, author)
    return list(_outcomes(batch, results))


def _restore_alone(club: Club, ready: ReadyGame, players: Mapping[str, Player], author: str) -> Stored | Problem:
    try:
        with transaction.atomic():
            [result] = restore_games(club, [ready.checked], players, author)
            if isinstance(result, Stored) and result.created:
                rows = {each.id: adjustment_row(club, each, players, result.game) for each in ready.line.adjustments}
                restore_adjustments(club, list(rows.values()), author)
                restore_disputes(result.game, ready.line.disputes, author, rows)
    except Problem as problem:
        return problem
    return result


def _outcomes(batch: Sequence[ReadyGame], results: list[Stored | Problem]) -> Iterator[Outcome]:
    known = [result.game.pk for result in results if isinstance(result, Stored) and not result.created]
    adjustments = dict(Adjustment.objects.filter(game__in=known).values_list("game").annotate(Count("pk")))
    events = DisputeEvent.objects.filter(dispute__game__in=known).values_list("dispute__game")
    dispute_events = dict(events.annotate(Count("pk")))
    for ready, result in zip(batch, results, strict=True):
        outcome = Outcome.of(result)
        if isinstance(result, Stored) and result.created and ready.checked.overruled:
            detail = _("Engine %(engine)s gives another verdict than the file. Its verdict counts; the file's is kept.")
            outcome.code, outcome.detail = "verdict_replaced", detail % {"engine": engine.VERSION}
        elif isinstance(result, Stored) and not result.created:
            counts = adjustments.get(result.game.pk, 0), dispute_events.get(result.game.pk, 0)
            if _history(ready) != (*_standing(result.game), *counts):
                outcome.code = "differs"
                outcome.detail = _("The club has this game with another history, and keeps its own.")
        yield outcome


def _standing(game: Game) -> tuple[object, ...]:
    return game.state, game.revision_number, game.hand_count, game.ranked_override


def _history(ready: ReadyGame) -> tuple[object, ...]:
    game, hands = ready.line.game, len(ready.checked.record.hands)
    events = sum(len(dispute.events) for dispute in ready.line.disputes)
    return game.state, len(game.revisions), hands, game.ranked_override, len(ready.line.adjustments), events
