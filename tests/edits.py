from games import engine
from games.archive.edit import edit_game


def correct_game(game, record, actor, *, reason):
    return edit_game(game, [engine.ReplaceRecord(record)], actor, reason=reason).after
