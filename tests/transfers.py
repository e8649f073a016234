"""A club with one of everything, and short ways to move it in and out."""

import io
import json
import zipfile
from datetime import date
from secrets import token_hex

import msgspec

from games import engine
from games.archive.adjustments import cancel_adjustment, make_adjustment
from games.archive.decisions import set_ranked, void_game
from games.archive.live import add_hand
from games.archive.meet_games import move_game
from games.archive.meets import create_meet
from games.archive.players import create_player, merge_players, update_player
from games.archive.seasons import create_season
from games.archive.settings import update_club
from games.archive.submit import read_submission, submit
from games.clubs.access import Actor
from games.disputes.discussion import comment, open_dispute
from games.disputes.rulings import rule
from games.models import Dispute
from games.transfer.envelope import ExportTally, checksum_of
from replays.jobs.runner import run_here
from replays.models.jobs import Job
from tests.edits import correct_game
from tests.records import PLAYERS, answer, logged, plain_win, record, reported, won

REFEREE = Actor.operator("Referee Wu")


def stored(club, body):
    sent, player_ids, meet = read_submission(body)
    return submit(club, sent, REFEREE, player_ids=player_ids, meet=meet, request_key=token_hex()).game


def disputed_game(club):
    """Corrected by one ruling and adjusted by another. It has metadata, and so has the proposed correction."""
    game = stored(club, record(won(claim={"points": 3}), plain_win(1), metadata={"phone": "secret-1", "tip": 1e-7}))
    proposal = engine.read_hand(won(2, metadata={"weight": 0.5}))
    dispute = open_dispute(game, REFEREE, hand=0, statement="secret-2: 是蔡赢的", correction=proposal)
    comment(dispute, REFEREE, "secret-3")
    rule(dispute, REFEREE, Dispute.Outcome.CORRECTED, reason="secret-4: the photo shows it.")
    game.refresh_from_db()
    dispute = open_dispute(game, REFEREE, hand=1, statement="secret-5")
    rule(dispute, REFEREE, Dispute.Outcome.ADJUSTED, reason="secret-6", points=[0, -5, 0, 0])
    return game


def fill(club):
    update_club(club, REFEREE, time_zone="Europe/London", house_rules={"zongyang": {"base_points": 2}})
    spring = {"starts_on": date(2026, 3, 1), "ends_on": date(2026, 5, 31), "min_games": 1, "min_evidence": "reported"}
    create_season(club, REFEREE, name="春季", house_rules={"zongyang": {"base_points": 3}}, **spring)
    create_meet(club, REFEREE, "No games yet")
    move_game(disputed_game(club), create_meet(club, REFEREE, "周五牌局").public_id, REFEREE)
    stored(club, logged() | {"played_at": "2026-01-05T20:00:00"})
    update_club(club, REFEREE, house_rules={"zongyang": {"base_points": 4}})
    void_game(stored(club, record(won(1), external_id="void")), REFEREE, reason="secret-7")
    set_ranked(stored(club, record(won(3), rules={"base_points": 9})), True, REFEREE, reason="Agreed beforehand.")
    corrected = stored(club, record(won(2), title="=1+1"))
    correct_game(corrected, engine.read_record(record(plain_win(2), title="=1+1")), REFEREE, reason="A slip.")
    for _ in range(2):
        stored(club, record(reported(), played_at=None))
    add_hand(stored(club, {"players": PLAYERS, "metadata": {"x": "secret-8"}}), engine.read_hand(won()), REFEREE)

    players = {player.name: player for player in club.players.all()}
    namesake = create_player(club, "Ann", REFEREE.name)
    stored(
        club, record(won(0), players=["Ann", "老张", "小李", "Dan"], player_ids=[namesake.public_id, None, None, None])
    )
    stored(club, record(won(0), players=["张三", "Cai", "小李", "Dan"]))
    zhang = club.players.get(name="张三")
    merge_players(club.players.get(name="老张"), zhang, REFEREE.name)
    merge_players(zhang, players["Bo"], REFEREE.name)
    update_player(players["Cai"], REFEREE.name, name="蔡")
    make_adjustment(club, REFEREE, player=zhang, points=7, reason="secret-9", day=date(2026, 3, 2))
    late = make_adjustment(club, REFEREE, player=players["Dan"], points=-3, reason="Late.", day=date(2026, 3, 2))
    cancel_adjustment(late, REFEREE, reason="The bus.")


def download(client, path):
    response = client.get(f"/api/v1/{path}")
    assert response.status_code == 200, response.content
    return response.getvalue()


def upload(client, data, query="", club="riverside", status=202, **headers):
    url = f"/api/v1/clubs/{club}/imports/{query}"
    return answer(client.post(url, data, content_type="application/octet-stream", headers=headers), status)


def imported(client, data, query="", club="riverside"):
    """The finished job, with all its `results`."""
    return finished(client, upload(client, data, query, club), club)


def finished(client, job, club="riverside"):
    run_here(Job.objects.get(public_id=job["id"]))
    url = f"/api/v1/clubs/{club}/imports/{job['id']}/"
    job, page = answer(client.get(url), 200) | {"results": []}, {"next": f"{url}results/"}
    while page["next"]:
        page = answer(client.get(page["next"]), 200)
        job["results"] += page["results"]
    return job


def column(job, name):
    return [result[name] for result in job["results"]]


def json_lines(values):
    return "".join(json.dumps(value) + "\n" for value in values).encode()


def parsed(data):
    return [json.loads(line) for line in data.splitlines()]


def zipped(files, compression=zipfile.ZIP_DEFLATED):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", compression) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return buffer.getvalue()


def with_new_checksums(lines, *, and_digest):
    """What a forger who has read the manual does after an edit."""
    tally = ExportTally()
    for line in lines[:-1]:
        line["checksum"] = checksum_of(json.dumps(line).encode())
        tally.add(line["checksum"])
    return [*lines[:-1], msgspec.to_builtins(tally.end()) if and_digest else lines[-1]]
