"""Each kind of finding, and the totals."""

import random
from datetime import date
from hashlib import sha256

import pytest
from django.utils import translation

from games import engine
from games.archive.decisions import void_game
from games.archive.players import merge_players
from games.archive.seasons import create_season
from games.engine.simulation import simulate_game
from games.models import Game, Revision, StoredVerdict
from games.models.blobs import pack, unpack
from replays.audits import checks
from replays.audits.findings import findings_of, with_messages
from replays.models.audits import AuditedHand, AuditPart, Finding, FindingDetails, HandChange
from tests.edits import correct_game
from tests.records import logged, record, reported, won
from tests.replays.audits.helpers import FALSE_WIN, figures, found, judged_by_an_older_engine


@pytest.fixture
def corrected(store, actor):
    """A game with three revisions."""
    game = store(record())
    for title in "ab":
        correct_game(game, engine.read_record(record(title=title)), actor, reason="Its title.")
    return game


@pytest.mark.parametrize("variant", engine.VARIANTS)
def test_honest_games_give_no_findings(store, audit, variant):
    rng = random.Random(1)
    for evidence in engine.EVIDENCE:
        store(engine.to_json(simulate_game(rng, 2, {"variant": variant}, evidence=evidence)))
    job = audit()
    assert (job.progress, job.total, job.summary["hands"], found(job), figures(job)) == (6, 6, 10, [], {})
    assert not AuditPart.objects.exists()


def test_logs_are_not_one_deal_for_being_unseen(store, audit):
    for tile in "EN":
        hand = {"indicator": "3s", "deal": ["?" * 14, *["?" * 13] * 3]}
        store(record(hand | {"moves": [{"type": "discard", "seat": 0, "tile": tile}]}))
    assert [kind for kind, *_ in found(audit())] == ["incomplete_hand"] * 2


def test_a_club_with_no_games_is_audited(audit):
    assert audit().total == 0


def test_faults_of_play_point_at_their_hand_and_move(store, audit):
    chow, early_win, cut_short = logged(1), logged(2), logged(3)
    chow["hands"][0]["moves"][3] = {"type": "chow", "seat": 1, "tile": "1m"}
    early_win["hands"][0]["moves"] = [{"type": "win", "seat": 0}]
    del cut_short["hands"][0]["moves"][4:]
    games = [store(made).pk for made in (chow, early_win, cut_short, record(won(), FALSE_WIN))]
    assert found(audit()) == [
        ("illegal_move", games[0], 1, 0, 3),
        ("false_win", games[1], 1, 0, 0),
        ("incomplete_hand", games[2], 1, 0, None),
        ("false_win", games[3], 1, 1, None),
    ]


def test_players_are_told_what_they_were_over_and_underpaid(store, audit):
    points = engine.verify(engine.read_record(record(won()))).hands[0].points
    store(record(won(claim={"points": points + 2})))
    store(record({**FALSE_WIN, "claim": {"deltas": [-10, 30, -10, -10]}}))
    job = audit()
    assert [kind for kind, *_ in found(job)] == ["wrong_score", "false_win"]
    assert figures(job) == {
        "Bo": {"hands": 2, "overpaid": 30, "underpaid": 2, "net": 28},
        "Ann": {"hands": 2, "overpaid": 6, "underpaid": 10, "net": -4},
        "Cai": {"hands": 2, "overpaid": 0, "underpaid": 12, "net": -12},
        "Dan": {"hands": 2, "overpaid": 0, "underpaid": 12, "net": -12},
    }


def test_merged_players_have_one_total(store, audit, club):
    false_win = {**FALSE_WIN, "claim": {"deltas": [-10, 30, -10, -10]}}
    store(record(false_win))
    store(record(false_win, players=["Ann", "Bob", "Cai", "Dan"]))
    bob = club.players.get(name="Bob")
    merge_players(bob, club.players.get(name="Bo"), "referee")
    assert figures(audit(player=bob.public_id))["Bo"]["net"] == 60


@pytest.mark.parametrize("number", [1, 3])
def test_an_edited_record_is_found_in_any_revision(corrected, audit, number):
    revisions = Revision.objects.filter(number=number)
    revisions.update(data=pack(revisions.get().canonical.replace(b'"3s"', b'"6s"')))
    assert found(audit()) == [("digest_mismatch", corrected.pk, number, None, None)]


@pytest.mark.parametrize(
    ("damage", "revision"),
    [
        (lambda: Revision.objects.filter(number=2).update(previous_digest="0" * 64), 2),
        (lambda: Revision.objects.filter(number=1).delete(), 1),
        (lambda: Revision.objects.filter(number=3).delete(), 3),
        (lambda: Revision.objects.all().delete(), 3),
        (lambda: Game.objects.update(revision_number=2), 3),
    ],
)
def test_a_broken_chain_is_found(corrected, audit, damage, revision):
    damage()
    assert found(audit()) == [("broken_chain", corrected.pk, revision, None, None)]


@pytest.mark.parametrize(
    ("damage", "part"),
    [
        (lambda: Revision.objects.update(data=b"\x01not zlib"), "record"),
        (lambda: Revision.objects.update(data=pack(b""), digest=sha256().hexdigest()), "record"),
        (lambda: Revision.objects.update(player_ids="x"), "players"),
        (lambda: StoredVerdict.objects.update(data=b""), "verdict"),
        (lambda: StoredVerdict.objects.update(data=pack(b"[]")), "verdict"),
        (lambda: StoredVerdict.objects.all().delete(), "verdict"),
    ],
)
def test_an_unreadable_row_is_a_finding_and_the_audit_goes_on(store, audit, damage, part):
    store(record())
    damage()
    store(record(FALSE_WIN))
    first, second = audit().findings.order_by("pk")
    assert (first.kind, first.details.unreadable, second.kind) == ("unreadable", part, "false_win")


def test_a_game_that_breaks_the_engine_is_a_finding(store, audit, monkeypatch):
    store(record())
    monkeypatch.setattr(engine, "verify", lambda record: 1 / 0)
    assert audit().findings.get().details.unreadable == "replay"


def test_a_verdict_that_differs_only_in_its_engine_is_not_a_finding(store, audit):
    judged_by_an_older_engine(store(record()), extra_points=0)
    assert found(audit()) == []


@pytest.mark.parametrize("evidence", ["wall", "moves"])
def test_each_repeat_of_a_deal_names_the_first(store, audit, actor, evidence, monkeypatch):
    monkeypatch.setattr(checks, "BATCH", 1)
    two_hands = logged(1, hands=2, evidence=evidence)
    first = store(two_hands)
    store(logged(2, evidence=evidence))
    dealer = engine.verify(engine.read_record(two_hands)).hands[1]
    again = {**two_hands, "hands": two_hands["hands"][1:], "first_dealer": dealer.dealer, "first_streak": dealer.streak}
    copies = [store({**again, "players": [name, "F", "G", "H"]}) for name in "XYZ"]
    void_game(copies.pop(), actor, reason="Entered twice.")
    job = audit()
    assert found(job) == [("duplicate_deal", game.pk, 1, 0, None) for game in copies]
    assert {(row.details.other_game, row.details.other_hand) for row in job.findings.all()} == {(first.public_id, 1)}


@pytest.mark.parametrize("variant", engine.VARIANTS)
def test_a_deal_is_matched_with_the_wall_that_it_came_from(store, audit, variant):
    first, *copies = (
        store(engine.to_json(simulate_game(random.Random(1), 3, {"variant": variant}, [name, *"FGH"], evidence)))
        for name, evidence in zip("XYZ", ("moves", "wall", "wall"), strict=True)
    )
    assert [
        (row.game_id, row.hand, row.details.other_game, row.details.other_hand)
        for row in findings_of(audit(), "duplicate_deal")
    ] == [(game.pk, hand, first.public_id, hand) for game in copies for hand in range(3)]


def test_a_wall_is_matched_whatever_the_dice(store, audit):
    game = logged(1, evidence="wall")
    store(game)
    game["hands"][0]["dice"][1][0] = game["hands"][0]["dice"][1][0] % 6 + 1
    again = store(game)
    assert ("duplicate_deal", again.pk, 1, 0, None) in found(audit())


def test_a_verdict_that_overstates_its_evidence_is_found(store, audit):
    game = store(record(reported()))
    stored = unpack(StoredVerdict.objects.get().data)
    StoredVerdict.objects.update(data=pack(stored.replace(b'"reported"', b'"showdown"')))
    assert found(audit()) == [("verdict_changed", game.pk, 1, None, None)]


def test_the_scope_narrows_the_audit(store, audit, club, actor):
    season = create_season(club, actor, name="Spring", starts_on=date(2026, 3, 1), ends_on=date(2026, 3, 31))
    march = store(record(FALSE_WIN, played_at="2026-03-31T23:59:00"))
    april = store(record(FALSE_WIN, played_at="2026-03-31T16:00:00Z", players=["Eve", "Bo", "Cai", "Dan"]))

    def games(**scope):
        return [game for _, game, *_ in found(audit(**scope))]

    assert games(season=season.public_id) == games(date_to=date(2026, 3, 31)) == [march.pk]
    assert games(player=club.players.get(name="Eve").public_id) == games(date_from=date(2026, 4, 1)) == [april.pk]
    assert games(variant="hongzhong") == []


@pytest.mark.parametrize("kind", sorted(set(Finding.Kind.values) - {"illegal_move", "false_win"}))
def test_every_kind_is_worded_in_both_languages(db, kind):
    outcomes = [AuditedHand("verified", 0, 0, 0, points, {}, [3 * points, *[-points] * 3], None) for points in (1, 2)]
    details = FindingDetails(changes=[HandChange(0, *outcomes)], share=engine.Share(9, 1, 1), hands=3, odds=1000)
    finding = Finding(kind=kind, revision=1, data=engine.dump(details))
    english = (with_messages([finding])[0][1], finding.get_kind_display())
    with translation.override("zh-hans"):
        chinese = (with_messages([finding])[0][1], finding.get_kind_display())
    assert [text.isascii() for text in (*english, *chinese)] == [True, True, False, False]
