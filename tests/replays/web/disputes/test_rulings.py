"""Notices, ruling again, later deals and the printed verdict, on the pages."""

import json

import pytest
from django.test import Client

from games import engine
from games.archive.adjustments import adjustment_points, find_adjustments
from games.archive.players import name_key
from games.disputes.history import current_assessment
from games.models import Dispute, DisputeEvent, Game, Player, User
from games.models.blobs import pack
from tests.games.disputes.helpers import GAME, dispute, rule, step
from tests.records import logged, record, reported, send, won

CLUB = "/clubs/riverside/"


@pytest.fixture
def browse(club, member):
    def as_a(role, name=""):
        client, user = Client(), member(club, role)
        User.objects.filter(pk=user.pk).update(display_name=name)
        client.force_login(user)
        return client

    return as_a


def take(client, name, **fields):
    now = Dispute.objects.latest("pk")
    return client.post(f"/disputes/{now.public_id}/", {"step": name, "version": now.version, "reason": "So.", **fields})


def page(client, below=""):
    return client.get(f"/disputes/{Dispute.objects.latest('pk').public_id}/{below}")


def counts(client):
    """What the home page and the club's tab say."""
    home = [tuple(found) for _club, found in client.get("/").context["notices"]]
    tab = client.get(CLUB).text.partition('class="tab-count">')[2].partition("<")[0]
    return home, tab


def test_referees_are_told_of_a_dispute_and_its_opener_of_the_ruling(browse, recorder):
    game, opener, other, referee = send(recorder, GAME), browse("viewer"), browse("recorder"), browse("referee")
    for statement in ("One.", "Two."):
        opener.post(f"/games/{game['id']}/disputes/new/?hand=1", {"revision": 1, "statement": statement})
    assert list(map(counts, (referee, opener, other))) == [([(2, 0)], "2"), ([], ""), ([], "")]
    take(referee, "rule", outcome="stands")
    assert list(map(counts, (referee, opener, other))) == [([(1, 0)], "1"), ([(0, 1)], "1"), ([], "")]
    assert "1 dispute has news for you" in opener.get("/").text
    assert "News in a dispute" in opener.get(CLUB + "disputes/?state=open").text
    page(opener)
    assert counts(opener) == ([], "")
    for closer, expected in [(opener, ""), (referee, "1")]:
        take(opener, "reopen")
        take(closer, "withdraw")
        assert counts(opener)[1] == expected


def test_the_table_is_told_of_a_ruling_and_referees_of_a_comment_on_it(browse, club, referee):
    dispute(referee, send(referee, GAME))
    Player.objects.get(name="Cai").names.create(club=club, name="老蔡", key=name_key("老蔡"), is_alias=True)
    judge, *members = [browse("referee"), *(browse("viewer", name) for name in ("ＡＮＮ", "老蔡", "Eve"))]
    take(judge, "rule", outcome="stands")
    assert [counts(each)[1] for each in (judge, *members)] == ["", "1", "1", ""]
    take(members[2], "comment", text="I saw it differently.")
    page(members[0])
    assert [counts(each)[1] for each in (judge, *members)] == ["1", "", "1", ""]


def test_a_member_who_said_who_they_are_is_told_as_that_player(browse, club, referee):
    dispute(referee, send(referee, GAME))
    seated, namesake = (browse("viewer", name) for name in ("Eve", "Ann"))
    club.memberships.filter(user__display_name="Eve").update(player=Player.objects.get(name="Cai"))
    club.memberships.filter(user__display_name="Ann").update(player=club.players.create(name="Ann"))
    take(browse("referee"), "rule", outcome="stands")
    assert [counts(each)[1] for each in (seated, namesake)] == ["1", ""]


@pytest.mark.parametrize(("box", "total"), [({"replaces_earlier": "on"}, -5), ({}, -15)])
def test_the_verdict_and_the_board_agree_after_a_second_ruling(browse, club, referee, box, total):
    opened, client = dispute(referee, send(referee, GAME)), browse("referee")
    assert "replaces_earlier" not in page(client).text
    rule(referee, opened, "adjusted", points=[-10, 0, 0, 0])
    take(client, "reopen")
    assert 'id="rule_replaces_earlier" checked' in page(client).text
    take(client, "rule", outcome="adjusted", points_0=-5, **box)
    verdict = page(client, "verdict/")
    assert list(adjustment_points(find_adjustments(club, variant="zongyang")).values()) == [total]
    assert verdict.context["net_adjustments"] == [("Ann", total)]
    signed_part = verdict.text.partition('class="signature"')[0]
    assert [figure in signed_part for figure in ("−5", "−10", "−15")] == [True, not box, not box]


def test_the_referee_must_choose_what_becomes_of_another_disputes_ruling(browse, club, referee):
    game, client = send(referee, GAME), browse("referee")
    first, _second = dispute(referee, game), dispute(referee, game)
    rule(referee, first, "adjusted", points=[-10, 0, 0, 0])
    assert "From another dispute" in page(client).text
    for unchosen in ({}, {"replaces_earlier": "on", "others_seen": 0}):
        assert take(client, "rule", outcome="adjusted", points_0=-5, **unchosen).status_code == 409
    take(client, "rule", outcome="adjusted", points_0=-5, replaces_earlier="off", others_seen=1)
    assert page(client).context["net_adjustments"] == [("Ann", -15)]


def test_letting_the_record_stand_after_a_correction_is_previewed_first(browse, referee):
    game, client = send(referee, GAME), browse("referee")
    rule(referee, dispute(referee, game, correction=won(1)), "corrected")
    take(client, "reopen")
    form = {"outcome": "stands", "replaces_earlier": "on"}
    shown = take(client, "rule", reviewed="nothing", **form)
    assert (shown.context["preview"].effect.totals_after, Game.objects.get().revision_number) == (game["totals"], 2)
    assert 'class="table effect"' in shown.text.partition('id="preview"')[2]
    take(client, "rule", reviewed=shown.context["reviewed"], **form)
    assert Game.objects.get().totals == game["totals"]


def test_a_withdrawn_dispute_still_lists_what_is_in_force(browse, referee):
    opened = dispute(referee, send(referee, GAME))
    rule(referee, opened, "voided")
    step(referee, opened, "reopen", reason="Harsh.")
    step(referee, opened, "withdraw")
    assert "Still in force" in page(browse("viewer"), "verdict/").text


def test_the_verdict_leads_with_the_ruling_and_the_corrected_hand(browse, referee):
    rule(referee, dispute(referee, send(referee, GAME), correction=won(1)), "corrected")
    text = page(browse("viewer"), "verdict/").text
    parts = ["I asked all four.", "Hand 1 as corrected", "Bo wins", "signature", "not what happened", "Ann wins"]
    places = [text.index(part) for part in parts]
    assert places == sorted(places)


@pytest.mark.parametrize("where", ["ruling", "direct"])
@pytest.mark.parametrize(("choice", "changed"), [("follow", [0, 1]), ("keep", [0])])
def test_the_preview_and_the_correction_follow_the_choice_of_deals(browse, referee, where, choice, changed):
    game, client = send(referee, record(reported(0), reported(2))), browse("referee")
    path = (
        f"/disputes/{dispute(referee, game)['id']}/" if where == "ruling" else f"/games/{game['id']}/hands/1/correct/"
    )
    form = {"step": "rule", "version": 1, "revision": 1, "outcome": "corrected", "reason": "So."}
    form |= {"correction": "hand", "entry": json.dumps(reported(1)), "later_deals": choice}
    assert 'name="later_deals"' in client.get(path).text
    shown = client.post(path, form | {"preview": ""}).context
    effect = shown["preview" if where == "ruling" else "edited"].effect
    client.post(path, form | {"reviewed": shown.get("reviewed") or ""})
    assert ([hand.hand for hand in effect.hands], Game.objects.get().totals) == (changed, effect.totals_after)


def test_there_is_no_choice_where_every_later_hand_has_a_log(browse, referee):
    game = send(referee, logged(hands=2))
    assert 'name="later_deals"' not in browse("referee").get(f"/games/{game['id']}/hands/1/correct/").text


def test_ruling_again_starts_from_the_earlier_choice_of_deals(browse, referee):
    opened, client = dispute(referee, send(referee, GAME), correction=won(1)), browse("referee")
    rule(referee, opened, "corrected", keep_deals=True)
    take(client, "reopen")
    shown = page(client).context
    assert (shown["asks_deals"], shown["forms"]["rule"]["later_deals"].value()) == (True, "keep")


def test_a_proposal_from_an_older_engine_shows_what_it_would_do_now(browse, referee):
    opened = dispute(referee, send(referee, GAME), correction=won(1))
    stale = current_assessment(Dispute.objects.get())
    stale.engine, stale.proposal.effect.change = "1.0.0", [1, 2, 3, 4]
    DisputeEvent.objects.update(data=pack(engine.dump(stale)))
    shown = page(browse("referee")).context["assessment"]
    assert shown.proposal.effect.change == opened["assessment"]["proposal"]["effect"]["change"]


def test_making_the_same_correction_again_says_how_to_uphold_it(browse, referee):
    opened, client = dispute(referee, send(referee, record(reported(0, 5)))), browse("referee")
    rule(referee, opened, "corrected", correction=reported(0, 7))
    take(client, "reopen")
    refused = take(client, "rule", outcome="corrected", correction="figures", claimed=7, replaces_earlier="on")
    assert (refused.status_code, "To uphold it" in refused.text) == (409, True)


def test_a_hand_with_kongs_can_be_left_with_only_its_payments(browse, referee):
    game = send(referee, record(reported(1, 2) | {"kong_payments": [{"seat": 0}]}, rules={"variant": "hongzhong"}))
    dispute(referee, game)
    client, form = browse("referee"), {"outcome": "corrected", "correction": "figures"}
    assert "points or each player" in take(client, "rule", **form).text
    take(client, "rule", **form, deltas_1=16, deltas_2=-5, deltas_3=-11)
    assert Game.objects.get().totals == [0, 16, -5, -11]


def test_a_payment_has_no_points_to_correct(browse, referee):
    dispute(referee, send(referee, record({"claim": {"deltas": [3, -3, 0, 0]}}, reported())))
    assert 'name="claimed"' not in page(browse("referee")).text
