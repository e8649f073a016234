"""A stored game, or one of its hands, in text notation."""

from games import engine
from games.archive.contents import content_of
from games.clubs.access import Actor
from games.clubs.visitors import for_visitor
from games.common.problems import NotFound
from games.models import Game


def game_text(game: Game, reader: Actor, language: str, *, revision: int | None = None, hand: int | None = None) -> str:
    """What the reader may see of it: no metadata for a visitor, and no hidden tiles of a sealed hand."""
    record = content_of(game, revision, reader=reader).record
    if hand is not None and hand >= len(record.hands):
        raise NotFound()
    return engine.write_text(record if reader.is_member else for_visitor(record), language, hand)


def text_file_name(game: Game, hand: int | None) -> str:
    return f"game-{game.public_id}{'' if hand is None else f'-hand-{hand + 1}'}.txt"
