import io

import pytest

from games import engine
from games.common.files import read_entries
from games.common.problems import Conflict
from games.models import Revision, StoredVerdict
from games.models.blobs import pack
from games.transfer.case_files import check_case
from replays.audits.findings import apply_finding
from tests.edits import correct_game
from tests.records import answer, read, record
from tests.replays.audits.helpers import FALSE_WIN, found, judged_by_an_older_engine
from tests.transfers import download


def test_a_changed_verdict_is_reported_then_applied_with_the_old_one_kept(store, audit, referee):
    game = store(record())
    right = game.totals
    judged_by_an_older_engine(game)
    findings = f"/api/v1/clubs/riverside/audits/{audit().public_id}/findings/"
    [finding] = answer(referee.get(findings), 200)["results"]
    [change] = finding["details"]["changes"]
    assert (finding["kind"], finding["can_apply"], change["after"]["deltas"]) == ("verdict_changed", True, right)
    assert change["before"]["points"] == change["after"]["points"] + 1
    assert StoredVerdict.objects.count() == 1

    for _ in range(2):
        applied = answer(referee.post(f"{findings}{finding['id']}/apply/"), 200)
    assert (applied["resolution"], applied["resolved_by"], applied["can_apply"]) == ("applied", "referee", False)
    assert list(StoredVerdict.objects.order_by("pk").values_list("engine", "accepted")) == [
        ("0.9.0", False),
        (engine.VERSION, True),
    ]
    game.refresh_from_db()
    assert (game.totals, found(audit())) == (right, [])


@pytest.mark.parametrize(
    "change",
    [
        lambda game, actor: correct_game(game, engine.read_record(record(title="New")), actor, reason="Its title."),
        lambda game, actor: judged_by_an_older_engine(game),
        lambda game, actor: Revision.objects.update(data=pack(b"{}")),
    ],
)
def test_only_the_change_that_was_reported_can_be_applied(store, audit, actor, change):
    game = store(record())
    judged_by_an_older_engine(game)
    finding = audit().findings.get()
    change(game, actor)
    verdicts = StoredVerdict.objects.count()
    with pytest.raises(Conflict, match="has changed since"):
        apply_finding(finding, actor)
    assert StoredVerdict.objects.count() == verdicts


def test_a_false_win_offers_nothing_to_apply(store, audit, actor):
    store(record(FALSE_WIN))
    with pytest.raises(Conflict, match="no new verdict"):
        apply_finding(audit().findings.get(), actor)


def test_applying_a_whole_audit_also_mends_lost_verdicts(store, audit, referee):
    games = [store(record(title=title)) for title in "abc"]
    judged_by_an_older_engine(games[0])
    StoredVerdict.objects.filter(revision__game=games[1]).update(data=b"")
    StoredVerdict.objects.filter(revision__game=games[2]).delete()
    result = answer(referee.post(f"/api/v1/clubs/riverside/audits/{audit().public_id}/apply/"), 200)
    assert (result, found(audit())) == ({"applied": 3, "outdated": 0, "remaining": 0}, [])


@pytest.mark.parametrize("damage", [b"", pack(b"[]")])
def test_a_game_whose_verdict_was_mended_has_an_intact_case_file(store, audit, actor, viewer, damage):
    game = store(record())
    StoredVerdict.objects.update(data=damage)
    apply_finding(audit().findings.get(), actor)
    entries = read_entries(io.BytesIO(download(viewer, f"games/{game.public_id}/case-file/")), engine.Limits())
    case = check_case(entries, engine.Limits())
    assert (case.status, case.game.revisions[0].totals) == ("intact", game.totals)


def test_a_damaged_game_says_so(store, viewer):
    game = store(record())
    StoredVerdict.objects.update(data=b"")
    assert read(viewer, {"id": game.public_id}, status=500)["code"] == "damaged_data"
