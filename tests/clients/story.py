"""The API guide's session through the generated Python client. It runs in the generator's environment."""

import json
import os
import time
from datetime import date
from io import BytesIO
from pathlib import Path

from zongyang_records_client import AuthenticatedClient, models
from zongyang_records_client.api.changes import get_feed_position, list_changes
from zongyang_records_client.api.export import export_club
from zongyang_records_client.api.games import (
    add_hand,
    add_moves,
    finish_game,
    get_case_file,
    get_game,
    list_games,
    list_whole_games,
    submit_game,
)
from zongyang_records_client.api.imports import get_import, start_import
from zongyang_records_client.api.leaderboard import get_leaderboard
from zongyang_records_client.api.me import get_me
from zongyang_records_client.api.score import score
from zongyang_records_client.api.seasons import create_season
from zongyang_records_client.api.tokens import create_token
from zongyang_records_client.api.verify import verify
from zongyang_records_client.api.webhooks import create_webhook, delete_webhook, update_webhook
from zongyang_records_client.types import File

CLUB = "riverside"
PLAYERS = ["Player A", "Player B", "Player C", "Player D"]


def connect(token):
    return AuthenticatedClient(os.environ["SERVER"], token=token, raise_on_unexpected_status=True)


def eventually(read, is_ready):
    deadline = time.monotonic() + 120
    while not is_ready(answer := read()):
        assert time.monotonic() < deadline, answer
        time.sleep(0.2)
    return answer


def first_session(client):
    assert [club.slug for club in get_me.sync(client=client).clubs] == [CLUB]
    spring = {"name": "Spring", "starts_on": "2026-03-01", "ends_on": "2026-05-31", "min_evidence": "reported"}
    season = create_season.sync(CLUB, client=client, body=models.SeasonIn.from_dict(spring))

    hands = [models.Hand(winner=2, claim=models.Claim(points=12)), models.Hand(exhausted=True)]
    body = models.GameIn(played_at="2026-03-14T19:30:00", players=PLAYERS, hands=hands)
    first, retry = (submit_game.sync_detailed(CLUB, client=client, body=body, idempotency_key="1") for _ in range(2))
    game = first.parsed
    assert (first.status_code, retry.status_code, retry.parsed.id) == (201, 200, game.id)
    assert (game.season.id, game.verdict.totals) == (season.id, [-12, -12, 36, -12])

    assert get_game.sync(game.id, client=client).digest == game.digest
    assert get_game.sync_detailed(game.id, client=client, if_none_match=game.etag).status_code == 304
    assert get_game.sync("nosuchgame", client=client).code == "not_found"
    assert [found.id for found in list_games.sync(CLUB, client=client, date_from=date(2026, 3, 1)).results] == [game.id]
    assert game.id.encode() in get_case_file.sync(game.id, client=client).payload.read()

    page = list_changes.sync(CLUB, client=client, after=0, page_size=2)
    numbers = [change.number for change in page.results]
    while page.next_cursor:
        page = list_changes.sync(CLUB, client=client, after=0, page_size=2, cursor=page.next_cursor)
        numbers += [change.number for change in page.results]
    assert len(numbers) > 4
    assert numbers == list(range(1, len(numbers) + 1))

    board = eventually(lambda: get_leaderboard.sync(CLUB, client=client, season="Spring"), lambda board: board.count)
    assert board.results[0].player.name == "Player C"
    return create_token.sync(CLUB, client=client, body=models.TokenIn(name="Table 1", role=models.Role.RECORDER)).token


def the_engine(client):
    hand = models.ScoreRequest(indicator="3s", tiles="12346789m 4s 234p EE", winning_tile="1m")
    assert score.sync(client=client, body=hand).points == 14
    for name, status in [("clean", "verified"), ("hongzhong", "verified"), ("illegal", "illegal")]:
        record = json.loads(Path(f"examples/{name}-game.json").read_bytes())
        body = models.Record.from_dict(record)
        # A client that filled in defaults would override a club's house rules.
        assert body.to_dict() == record
        assert verify.sync(client=client, body=body).status == status


def files(client):
    job = start_import.sync(CLUB, client=client, body=File(BytesIO(Path("examples/clean-game.json").read_bytes())))
    job = eventually(lambda: get_import.sync(CLUB, job.id, client=client), lambda job: job.status == "done")
    assert job.counts.created == 1
    lines = export_club.sync(CLUB, client=client).payload.read().splitlines()
    assert [json.loads(line)["type"] for line in lines].count("game") == 2


def live_game(client, onlooker):
    game = submit_game.sync(CLUB, client=client, body=models.GameIn(players=PLAYERS, sealed=True))
    deal = ["12346789m 4s 234p EN", *["?" * 13] * 3]
    add_hand.sync(game.id, client=client, body=models.Hand(indicator="3s", deal=deal, moves=[]))

    def discard(after, seat, tile):
        move = models.Move(models.MoveType.DISCARD, seat, tile)
        return add_moves.sync(game.id, 0, client=client, body=models.MovesIn(after=after, moves=[move]))

    assert discard(0, 0, "9s").fault.code == "tile_not_held"
    assert discard(0, 0, "N").frame.open_discard == "N"
    assert discard(5, 1, "N").move_count == 1
    assert get_game.sync(game.id, client=onlooker).record.hands[0].deal[0] == ["?"] * 14
    assert finish_game.sync(game.id, client=client).record.hands[0].deal[0][0] == "1m"

    totals = submit_game.sync(CLUB, client=client, body=models.GameIn(players=PLAYERS[:3], totals=[5, -2, -3]))
    assert (totals.evidence, totals.record.hands) == ("totals", [])


def staying_in_sync(client):
    position = get_feed_position.sync(CLUB, client=client)
    game = submit_game.sync(CLUB, client=client, body=models.GameIn(players=PLAYERS, totals=[1, 2, -3, 0]))
    page = list_changes.sync(CLUB, client=client, after=position.after, after_id=position.after_id)
    whole = list_whole_games.sync(CLUB, client=client, id=[change.subject for change in page.results])
    assert [found.digest for found in whole.results] == [game.digest]
    assert list_changes.sync(CLUB, client=client, after=position.after, after_id="other").code == "position_lost"

    # Nothing changes while it exists, so nothing is sent.
    hook = create_webhook.sync(CLUB, client=client, body=models.WebhookIn("https://receiver.invalid/"))
    assert hook.secret.startswith("whsec_")
    off = update_webhook.sync(CLUB, hook.id, client=client, body=models.WebhookPatch(enabled=False))
    assert off.disabled_reason == "owner"
    assert delete_webhook.sync_detailed(CLUB, hook.id, client=client).status_code == 204


if __name__ == "__main__":
    owner = connect(os.environ["TOKEN"])
    app = connect(first_session(owner))
    the_engine(app)
    files(app)
    live_game(app, owner)
    staying_in_sync(owner)
