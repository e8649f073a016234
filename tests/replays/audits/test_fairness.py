from random import Random

import pytest

from games import engine
from games.archive.decisions import void_game
from games.engine.simulation import simulate_game
from games.models import Role
from replays.standings.upkeep import bring_up_to_date
from tests.records import PLAYERS, read, record


def simulated(seed, **more):
    return engine.to_builtins(simulate_game(Random(seed), 8, players=PLAYERS, **more))


def report(viewer, job):
    path = f"/api/v1/clubs/riverside/audits/{job.public_id}/"
    return viewer.get(path).json()["fairness"], viewer.get(path + "findings/").json()["results"]


def test_an_audit_says_what_it_tested_and_names_the_player_whose_luck_is_unlikely(store, audit, viewer, actor):
    store(record())
    assert "was not tested" in report(viewer, audit())[0]["message"]
    store(simulated(1))
    store(simulated(2, evidence="observed"))
    fairness, findings = report(viewer, audit())
    assert (fairness["hands_tested"], fairness["players_tested"], findings) == (8, 4, [])
    assert f"{fairness['detectable']} extra wilds in 100 hands" in fairness["message"]

    stacked = store(simulated(3, extra_wilds=4))
    _, (finding,) = report(viewer, audit())
    assert (finding["kind"], finding["details"]["hands"]) == ("unlikely_luck", 16)
    assert f"{PLAYERS[0]} received {finding['details']['share']['received']} wilds" in finding["message"]
    assert f"fewer than 1 in {finding['details']['odds']:,} audits" in finding["message"]
    void_game(stacked, actor, reason="Stacked.")
    assert report(viewer, audit())[1] == []


def test_a_repeated_deal_is_tested_once(store, audit, viewer):
    fair = simulated(1)
    store(fair)
    once = report(viewer, audit())[0]
    for day in range(1, 21):
        store(fair | {"played_at": f"2026-03-{day:02}T19:00:00"})
    store(fair | {"players": ["Guest", *PLAYERS[1:]]})
    fairness, findings = report(viewer, audit())
    assert (fairness, {finding["kind"] for finding in findings}) == (once, {"duplicate_deal"})


def test_a_players_luck_is_the_sum_of_their_games(club, store, viewer, actor, member, client):
    games = [store(simulated(seed)) for seed in range(3)]
    bring_up_to_date(club)
    void_game(games.pop(), actor, reason="Practice.")
    bring_up_to_date(club)
    rows = [read(viewer, {"id": game.public_id}, "luck/")["players"][1] for game in games]
    player = rows[0]["player"]["id"]
    total = viewer.get(f"/api/v1/clubs/riverside/players/{player}/statistics/").json()["luck"]
    assert total["hands"] == 16
    for figure in ("received", "expected", "variance"):
        assert total["wilds"][figure] == pytest.approx(sum(row["luck"]["wilds"][figure] for row in rows))
    client.force_login(member(club, Role.VIEWER))
    assert total["wilds"]["message"] in client.get(f"/clubs/riverside/players/{player}/").text
    assert rows[0]["luck"]["wilds"]["message"] in client.get(f"/games/{games[0].public_id}/").text
