import json

import pytest
from django.test import Client

from games import engine
from games.archive.contents import content_of
from games.disputes.history import current_assessment
from games.models import Adjustment, Dispute, DisputeEvent, Game, Role
from tests.examples import example
from tests.games.disputes.helpers import GAME, dispute, rule, step
from tests.records import EXHAUSTED, PLAYERS, correct, logged, record, reported, send, won

SCRIPT = "<script>alert(1)</script>"


@pytest.fixture
def browse(club, member):
    def as_a(role):
        client = Client()
        client.force_login(member(club, role))
        return client

    return as_a


@pytest.fixture
def game(recorder):
    return send(recorder, GAME)


def open_by_form(client, game, hand=1, **fields):
    form = {"revision": 1, "statement": "Look again.", **fields}
    return client.post(f"/games/{game['id']}/disputes/new/?hand={hand}", form)


def post(client, opened, name, **fields):
    return client.post(f"/disputes/{opened['id']}/", {"step": name, "version": opened["version"], **fields})


def proposed():
    return current_assessment(Dispute.objects.latest("pk")).proposal.hand


def test_only_members_see_any_of_it(club, client, member, other_club, viewer, game):
    opened = dispute(viewer, game)
    paths = ["/clubs/riverside/disputes/", f"/games/{game['id']}/disputes/new/?hand=1"]
    paths += [f"/disputes/{opened['id']}/", f"/disputes/{opened['id']}/verdict/"]
    stranger = Client()
    stranger.force_login(member(other_club, Role.OWNER))
    for is_public, expected in [(False, {(404, 404)}), (True, {(302, 403)})]:
        club.is_public = is_public
        club.save(update_fields=["is_public"])
        for method in ("GET", "POST"):
            assert {
                tuple(who.generic(method, path).status_code for who in (client, stranger)) for path in paths
            } == expected


def test_a_member_may_comment_but_not_rule_or_withdraw_anothers_dispute(browse, viewer, game):
    opened, recorder = dispute(viewer, game), browse(Role.RECORDER)
    page = recorder.get(f"/disputes/{opened['id']}/").text
    assert [name for name in ("comment", "rule", "withdraw") if f'name="step" value="{name}"' in page] == ["comment"]
    assert post(recorder, opened, "rule", outcome="voided", reason="Mine.").status_code == 403
    assert post(recorder, opened, "withdraw").status_code == 403
    assert post(recorder, opened, "comment", text="I agree.").status_code == 302


@pytest.mark.parametrize("name", ["clean-game", "mis-scored-game", "illegal-game", "hongzhong-game"])
def test_every_kind_of_hand_is_shown_and_what_people_wrote_stays_text(browse, referee, name):
    game = send(referee, example(name) | {"players": [SCRIPT, *PLAYERS[1:]], "title": SCRIPT})
    client = browse(Role.REFEREE)
    for index, hand in enumerate(game["record"]["hands"]):
        move = len(hand["moves"]) - 1 if hand.get("moves") else None
        opened = dispute(referee, game, hand=index, move=move, statement=SCRIPT, correction=reported(0, 99))
        step(referee, opened, "comments", 201, text=SCRIPT)
        rule(referee, opened, "adjusted", points=[1, 0, 0, 0], reason=SCRIPT)
        step(referee, opened, "reopen", reason=SCRIPT, correction=reported(1, 98))
        paths = [f"/disputes/{opened['id']}/{below}" for below in ("", "verdict/")] + ["/clubs/riverside/disputes/"]
        for path in paths + [f"/games/{game['id']}/disputes/new/?hand={number}" for number in ("", index + 1)]:
            page = client.get(path).text
            assert "&lt;script&gt;alert" in page
            assert SCRIPT not in page


def test_a_refused_win_shows_its_tiles(browse, referee):
    false_win = {
        "showdown": won()["showdown"] | {"tiles": "123m456m789m 2s5p", "melds": [{"type": "pung", "tile": "1p"}]}
    }
    opened = dispute(referee, send(referee, record(false_win)))
    page = browse(Role.VIEWER).get(f"/disputes/{opened['id']}/").text
    assert [page.count(f'data-tile="{tile}"') for tile in ("2s", "1p")] == [1, 3]


def test_a_proposal_cannot_change_the_deal_unseen(browse, referee):
    sent = logged()
    opened = dispute(referee, send(referee, sent), correction=logged(seed=2)["hands"][0])
    assert "also changes the deal" in browse(Role.VIEWER).get(f"/disputes/{opened['id']}/").text


def test_other_figures_leave_the_log_as_it_was(browse, recorder):
    game = send(recorder, logged())
    open_by_form(browse(Role.VIEWER), game, correction="figures", claimed=5, deltas_0=15, deltas_1=-15)
    assert (proposed().claim.points, proposed().claim.deltas) == (5, [15, -15, 0, 0])
    assert proposed().moves == content_of(Game.objects.get()).record.hands[0].moves


@pytest.mark.parametrize(
    ("edit", "kept"),
    [("replace", [0, None, 2]), ("insert", [0, None, 1]), ("append", [0, 1, None]), ("remove", [0, 2, 3])],
)
def test_one_move_can_be_corrected(browse, recorder, edit, kept):
    game = send(recorder, logged())
    open_by_form(browse(Role.VIEWER), game, correction="move", move=2, edit=edit, seat=3, action="kong", tile="9s")
    before = content_of(Game.objects.get()).record.hands[0].moves
    made = engine.Move("kong", 3, "9s")
    assert proposed().moves[:3] == [made if index is None else before[index] for index in kept]
    assert Dispute.objects.get().move == 1


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"statement": " "}, "cannot be blank"),
        ({"correction": "hand"}, "Finish entering the hand"),
        ({"correction": "hand", "entry": "{"}, "JSON"),
        ({"correction": "figures", "claimed": 9}, "same as the hand on record"),
        ({"correction": "figures", "deltas_2": "1.5"}, "whole numbers"),
        ({"revision": 7}, "has been corrected since"),
    ],
)
def test_a_refused_form_says_why_and_keeps_what_was_written(browse, game, fields, message):
    page = open_by_form(browse(Role.VIEWER), game, **fields)
    assert page.status_code == (409 if "revision" in fields else 400)
    assert message in page.text
    assert "statement" in fields or "Look again." in page.text
    assert not Dispute.objects.exists()


def test_what_is_left_in_a_hidden_part_of_a_form_is_ignored(browse, viewer, game):
    stray = {"correction": "figures", "claimed": -1, "points_0": "x", "points_1": 5}
    assert (
        post(
            browse(Role.REFEREE), dispute(viewer, game), "rule", outcome="stands", reason="Right.", **stray
        ).status_code
        == 302
    )
    assert (Dispute.objects.get().outcome, Adjustment.objects.count()) == ("stands", 0)


def test_a_double_tap_stores_once(browse, game):
    client = browse(Role.VIEWER)
    first, second = (open_by_form(client, game, correction="hand", entry=json.dumps(won(1))) for _ in range(2))
    assert first.url == second.url
    for _ in range(2):
        client.post(first.url, {"step": "comment", "text": "Two\r\nlines."})
    assert list(DisputeEvent.objects.values_list("text", flat=True).order_by("pk")) == ["Look again.", "Two\nlines."]
    assert open_by_form(client, game).url != first.url


def test_a_referee_previews_a_correction_of_their_own_and_then_makes_it(browse, viewer, game):
    opened, client = dispute(viewer, game), browse(Role.REFEREE)
    fields = {"outcome": "corrected", "correction": "hand", "entry": json.dumps(EXHAUSTED)}
    assert post(client, opened, "rule", preview="", **fields).context["preview"].effect.change == [-51, 17, 17, 17]
    assert Game.objects.get().revision_number == 1
    post(client, opened, "rule", reason="Nobody won.", **fields)
    assert Game.objects.get().totals == [20, 22, -21, -21]


def test_the_second_referee_is_shown_the_first_ones_ruling(browse, referee, game):
    opened = dispute(referee, game)
    rule(referee, opened, "stands")
    page = post(browse(Role.REFEREE), opened, "rule", outcome="voided", reason="Mine.").text
    assert "already ruled" in page
    assert "I asked all four." in page
    assert Game.objects.get().state == "finished"


def test_an_outdated_dispute_is_brought_up_to_date(browse, referee, game):
    opened, client = dispute(referee, game), browse(Role.REFEREE)
    correct(referee, game, record(*GAME["hands"][1:]))
    assert 'value="rule"' not in client.get(f"/disputes/{opened['id']}/").text
    assert 'name="hand"' in post(client, opened, "refresh").text
    assert 'value="rule"' in client.get(post(client, opened, "refresh", hand=2).url).text
    assert Dispute.objects.get().hand == 1


def test_the_list_filters_and_pages_in_constant_queries(browse, referee, game, settings, django_assert_max_num_queries):
    settings.PAGE_SIZE = 8
    rule(referee, dispute(referee, game), "stands")
    for points in range(1, 9):
        dispute(referee, send(referee, record(reported(0, points))))
    client = browse(Role.VIEWER)
    with django_assert_max_num_queries(9):
        first = client.get("/clubs/riverside/disputes/")
    pages = [
        first,
        *(
            client.get("/clubs/riverside/disputes/", query)
            for query in ({"cursor": first.context["page"].next}, {"state": "ruled"}, {"state": "withdrawn"})
        ),
    ]
    assert [page.text.count('href="/disputes/') for page in pages] == [8, 1, 1, 0]
