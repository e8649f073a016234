"""A game that has only totals, from storing it to the leaderboard, audits, disputes and exports."""

import csv
import io

import pytest

from games.models import Club
from replays.jobs.runner import run_here
from replays.models.jobs import Job
from replays.standings.upkeep import bring_up_to_date
from tests.records import EXHAUSTED, act, answer, correct, read, record, reported, send, won

CLUB = "/api/v1/clubs/riverside/"
NAMES = ["Ann", "Bo", "Cai", "Dan", "Eve", "Fay", "Gil", "Hu"]


def totals(*figures, **more):
    return {"players": NAMES[: len(figures)], "totals": list(figures), "played_at": "2026年3月5日", **more}


def board(client, slug="riverside"):
    bring_up_to_date(Club.objects.get(slug=slug))
    found = answer(client.get(f"/api/v1/clubs/{slug}/leaderboard/"), 200)
    rows = {row["player"]["name"]: (row["net_points"], row["games"], row["hands"]) for row in found["results"]}
    return rows, {reason: count for reason, count in found["left_out"].items() if count}


def run(client, kind, body, slug="riverside", **options):
    path = f"/api/v1/clubs/{slug}/{kind}/"
    job = answer(client.post(path, body, **options), 202)
    run_here(Job.objects.get(public_id=job["id"]))
    return f"{path}{job['id']}/"


def test_totals_are_a_finished_game_that_counts_toward_points_and_games(recorder):
    game = send(recorder, totals(7, -7))
    assert (game["state"], game["status"], game["evidence"]) == ("finished", "unverified", "totals")
    assert (game["day"], game["hand_count"], game["ranked"]) == ("2026-03-05", 0, True)
    assert send(recorder, totals(7, -7, played_at="2026/3/5"), 409)["game"] == game["id"]
    send(recorder, totals(1, 2, 3, 4, -10))
    rows, left_out = board(recorder)
    assert (rows["Ann"], rows["Eve"], left_out) == ((8, 2, 0), (-10, 1, 0), {})


def test_player_ids_must_be_as_many_as_the_players(recorder, referee):
    assert send(recorder, totals(7, -7, player_ids=[None] * 4), 400)["errors"][0]["pointer"] == "/player_ids"
    game = send(recorder, totals(7, -7, player_ids=[None] * 2))
    correct(referee, game, totals(7, -6, -1), 400, player_ids=[None] * 2)
    assert len(correct(referee, game, totals(7, -6, -1))["players"]) == 3


def test_a_club_s_least_evidence_decides_and_a_new_season_follows_it(owner):
    send(owner, totals(7, -7))
    send(owner, record(reported(), EXHAUSTED))
    assert board(owner)[0]["Ann"][1] == 2
    answer(owner.patch(CLUB, {"min_evidence": "showdown"}), 200)
    assert board(owner) == ({}, {"low_evidence_games": 2, "low_evidence_hands": 1})
    season = {"name": "Spring", "starts_on": "2026-03-01", "ends_on": "2026-05-31"}
    assert answer(owner.post(CLUB + "seasons/", season), 201)["min_evidence"] == "showdown"


def test_a_payment_moves_points_but_is_not_a_hand_played(recorder):
    send(recorder, record(EXHAUSTED, {"claim": {"deltas": [-6, 2, 2, 2]}}))
    assert board(recorder)[0]["Ann"] == (-6, 1, 1)


@pytest.mark.parametrize(("streak", "ranked"), [(10, True), (11, False)])
def test_a_restated_streak_has_the_ranking_limit_of_a_first_streak(recorder, streak, ranked):
    assert send(recorder, record(won(), won(dealer=2, streak=streak)))["ranked"] == ranked


def test_an_audit_lists_figures_that_do_not_balance_and_a_winner_who_pays(referee):
    send(referee, totals(1, 2, 3, 4, -7))
    send(referee, totals(1, -1))
    paid = [[9, -3, -3, -2], [-9, 3, 3, 3]]
    send(referee, record(*({"winner": 0, "claim": {"deltas": deltas}} for deltas in paid)))
    path = run(referee, "audits", {}) + "findings/"
    found = [(each["hand"], each["details"].get("imbalance")) for each in referee.get(path).json()["results"]]
    assert found == [(None, 3), (0, 1), (1, None)]
    assert "named as the winner but pays 9" in referee.get(path + "?format=csv").getvalue().decode()


def test_a_what_if_caps_points_only_hands_and_counts_what_it_cannot_rescore(referee):
    send(referee, totals(1, -1))
    send(referee, record(reported(1, 50)))
    capped = referee.get(run(referee, "audits", {"rules": {"max_points": 20}})).json()
    assert (capped["findings"], capped["games_not_rescored"]) == ({"score_changed": 1}, 1)
    other = referee.get(run(referee, "audits", {"rules": {"points": {"straight": 1}}})).json()
    assert (other["findings"], other["hands_not_rescored"]) == ({}, 1)


def test_totals_are_disputed_corrected_exported_and_restored(owner, outsider):
    answer(owner.patch(CLUB, {"min_evidence": "reported"}), 200)
    game = send(owner, totals(1, 2, 3, 4, -7))
    act(owner, game, "disputes", {"statement": "Short.", "totals": [1, -1]}, 400)
    act(owner, game, "disputes", {"statement": "A hand.", "correction": won()}, 400)
    right = [1, 2, 3, 4, -10]
    dispute = act(owner, game, "disputes", {"statement": "Eve lost ten.", "totals": right}, 201)
    assert dispute["assessment"]["verdict"]["imbalance"] == 3
    path = f"/api/v1/disputes/{dispute['id']}/"
    answer(owner.post(path + "ruling/", {"outcome": "corrected", "reason": "Agreed."}), 200)
    answer(owner.post(path + "reopen/", {"reason": "A penalty too."}), 200)
    penalty = {"outcome": "adjusted", "reason": "Late.", "replaces_earlier": False}
    answer(owner.post(path + "ruling/", penalty | {"points": [0, 0, 0, -1]}), 400)
    answer(owner.post(path + "ruling/", penalty | {"points": [0, 0, 0, 0, -1]}), 200)
    assert read(owner, game)["totals"] == right

    [row] = csv.DictReader(io.StringIO(owner.get(CLUB + "export/?format=csv&table=games").getvalue().decode()))
    assert (row["Player 5"], row["Points 5"], row["Revision"]) == ("Eve", "-10", "2")
    for path in (CLUB + "export/", f"/api/v1/games/{game['id']}/case-file/"):
        report = run(outsider, "imports", owner.get(path).getvalue(), "hilltop", content_type="application/x-ndjson")
        results = outsider.get(report + "results/").json()["results"]
        assert {each["status"] for each in results} <= {"created", "existing"}
    restored = Club.objects.get(slug="hilltop")
    assert (restored.min_evidence, restored.games.get().totals, restored.disputes.count()) == ("reported", right, 1)
