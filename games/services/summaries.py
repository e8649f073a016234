"""The columns by which games are listed and found. All of them can be worked out again from the stored content."""

from collections.abc import Sequence

from games import engine
from games.models import Game, Player, Seat
from games.models.games import item_bit
from games.services.policy import rules_text, stated_time


def summarise(game: Game, record: engine.Record, verdict: engine.Verdict) -> None:
    game.title = record.title or ""
    game.external_id = record.external_id or ""
    game.variant = record.variant
    game.stated_time = stated_time(record)
    game.house_rules = rules_text(record)
    game.status = verdict.status
    game.totals = list(verdict.totals)
    game.hand_count = len(verdict.hands)
    game.evidence = max((hand.evidence for hand in verdict.hands), key=engine.EVIDENCE.index, default="")
    game.best_points = max((hand.points or 0 for hand in verdict.hands), default=0)
    game.item_mask = sum({item_bit(item.id) for hand in verdict.hands for item in hand.items})


def items_in(mask: int) -> list[str]:
    return [item_id for place, item_id in enumerate(engine.ITEM_IDS) if mask >> place & 1]


def seats_of(game: Game, players: Sequence[Player]) -> list[Seat]:
    return [
        Seat(game=game, seat=seat, player_id=player.main_id, bound_player_id=player.pk, played_at=game.played_at)
        for seat, player in enumerate(players)
    ]
