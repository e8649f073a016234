import random
from datetime import date

import pytest

from games import engine
from games.archive.adjustments import make_adjustment
from games.archive.decisions import void_game
from games.archive.seasons import create_season
from games.archive.settings import update_club
from games.engine.simulation import simulate_game
from games.models import Change, Revision
from replays.audits.schedule import start_audit
from replays.audits.scope import AuditScope
from replays.jobs.runner import claim_chunk, run_chunk, run_here
from replays.standings.leaderboard import read_leaderboard
from replays.standings.scope import BoardQuery, scope_of
from replays.standings.upkeep import bring_up_to_date
from tests.edits import correct_game
from tests.records import EXHAUSTED, plain_win, record, reported, won
from tests.replays.audits.helpers import figures, found


def column(audit, name):
    return {player: row[name] for player, row in figures(audit).items()}


def test_it_shows_which_hands_change_and_how_ranks_move_and_changes_nothing(store, audit):
    game = store(record(won(1), EXHAUSTED, plain_win(2)))
    changes = Change.objects.count()
    job = audit(rules={"points": {"straight": 0, "any_tile_wait": 0}})
    assert found(job) == [("score_changed", game.pk, 1, 0, None)]
    [change] = job.findings.get().details.changes
    assert (change.before.points, change.after.points, change.after.winner) == (17, 6, 1)
    before, after = column(job, "points_before"), column(job, "points_after")
    assert {name: after[name] - before[name] for name in before} == {"Ann": 11, "Bo": -33, "Cai": 11, "Dan": 11}
    assert [(figures(job)[name]["rank_before"], figures(job)[name]["rank_after"]) for name in ("Bo", "Cai")] == [
        (1, 2),
        (2, 1),
    ]
    assert [change.kind for change in Change.objects.order_by("number")[changes:]] == ["audit"]


@pytest.mark.parametrize(("variant", "rules"), [("zongyang", {"base_points": 5}), ("hongzhong", {"horses": 0})])
def test_it_counts_games_as_the_leaderboard_does(store, audit, club, actor, variant, rules):
    days = {"starts_on": date(2026, 3, 1), "ends_on": date(2026, 3, 31)}
    season = create_season(club, actor, name="Spring", min_games=2, min_evidence="reported", **days)
    rng = random.Random(5)
    games = []
    for number in range(12):
        names = [*rng.sample("ABCDEF", 3), f"Guest {number // 2}"]
        game = simulate_game(rng, 2, {"variant": variant}, names, engine.EVIDENCE[number % 5])
        game.played_at = f"2026-0{3 if number % 3 else 4}-14"
        games.append(store(engine.to_json(game)))
    store(record(reported(), rules={"variant": variant, **rules}))  # Not ranked, for its rules.
    void_game(games[1], actor, reason="A practice game.")
    Revision.objects.filter(game=games[2]).update(data=b"")
    for name, day in (("A", date(2026, 3, 2)), ("Ann", date(2026, 4, 2))):
        player = club.players.get(name=name)
        make_adjustment(club, actor, player=player, points=-50, reason="Late.", variant=variant, day=day)
    bring_up_to_date(club)

    for scope in ({}, {"season": season.public_id}, {"date_from": date(2026, 4, 1)}):
        job = audit(variant=variant, rules=rules, **scope)
        board = read_leaderboard(scope_of(club, BoardQuery(variant=variant, **scope)))
        assert {
            name: (row["games"], row["points_before"], row["rank_before"]) for name, row in figures(job).items()
        } == {row.player.name: (row.games, row.net_points, row.rank) for row in board.rows}
        assert column(job, "points_after") != column(job, "points_before")


@pytest.mark.parametrize("rule", [{"winner_deals": True}, {"max_pungs": 0}, {"indicator_count": "both_rolls"}])
def test_a_rule_about_play_is_refused_by_name(referee, rule):
    refusal = referee.post("/api/v1/clubs/riverside/audits/", {"rules": {"base_points": 1, **rule}})
    assert (refusal.status_code, next(iter(rule)) in refusal.json()["detail"]) == (400, True)


def test_points_and_excludes_change_only_the_entries_that_they_name(store, audit, club, actor):
    own = {"points": {"straight": 20}, "excludes": {"straight": ["concealed"]}}
    update_club(club, actor, house_rules={"zongyang": own})
    store(record(won()))
    job = audit(rules={"points": {"win": 2}, "excludes": {"heavenly": ["hard"]}})
    [change] = job.findings.get().details.changes
    assert change.after.points == change.before.points + 1


def test_the_rules_in_force_change_no_hand(store, audit):
    store(record(won(claim={"points": 1}), plain_win(1)))
    job = audit(rules={"base_points": 0})
    assert (found(job), column(job, "points_after")) == ([], column(job, "points_before"))


def test_a_game_corrected_to_the_other_variant_meanwhile_is_left_out(store, audit, club, actor):
    rules = {"base_points": 2}
    store(record(plain_win(1)))
    moved = store(record(won(2)))
    job = start_audit(club, actor, AuditScope(rules=rules), here=True)
    run_chunk(claim_chunk(job.pk))
    assert job.chunks.get(cursor__has_key="games").cursor["games"][-1] == moved.pk
    hongzhong = engine.read_record(record(reported(), rules={"variant": "hongzhong"}))
    correct_game(moved, hongzhong, actor, reason="It was Hongzhong.")
    run_here(job)
    assert [kind for kind, *_ in found(job)] == ["score_changed"]
    assert figures(job) == figures(audit(rules=rules))
