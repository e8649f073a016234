"""Nothing that was saved on a phone is lost, stored twice, or stored wrongly without a question."""

import json
from datetime import timedelta

import pytest
from django.utils import timezone
from playwright.sync_api import expect

from games import engine
from games.archive.live import add_hand, finish_game
from games.archive.meet_games import swap_players
from games.models import Dispute
from tests.records import reported
from tests.replays.web.browser.sheet.steps import (
    FALSE_WIN_TAPS,
    choose,
    enter_points,
    enter_tiles,
    expect_payments,
    expect_status,
    expect_totals,
    go_offline,
    key_in,
    open_game,
    press,
    save,
    stored,
    stored_deltas,
    tap,
)
from tests.replays.web.records import SCRIPT

LOSE_RESPONSES = """(path) => {
    const send = window.fetch;
    window.fetch = async (url, options) => {
        const response = await send(url, options);
        if (url.endsWith(path)) throw new TypeError("The response never came.");
        return response;
    };
}"""


@pytest.mark.main_flow
def test_hands_saved_with_no_connection_survive_a_reload_and_arrive_in_order(phone, club, shot):
    game = open_game(club)
    page = phone(game)
    go_offline(page)
    for seat, points, heading in [(0, 5, "第 2 局 阿芳 坐庄 连庄 1"), (1, 7, f"第 3 局 {SCRIPT} 坐庄")]:
        enter_points(page, seat, points)
        save(page)
        expect(page.locator(".desk-bar")).to_contain_text(heading)
    enter_points(page, 2, 9)
    expect(page.locator("#outbox .summary")).to_have_text(["阿芳 胡牌 · 5 分", f"{SCRIPT} 胡牌 · 7 分"])
    shot(page, "sheet-offline")

    # The connection lasts just long enough to load pages.
    page.route("**/api/**", lambda route: route.abort())
    page.context.set_offline(False)
    page.goto(f"/clubs/{club.slug}/leaderboard/")
    shot(page, "sheet-reminder")
    page.get_by_role("link", name="本机还有 2 局没有上传").click()
    expect(page.locator("#outbox li")).to_have_count(2)
    expect(page.locator("#outbox")).to_contain_text("网络断了")
    page.context.set_offline(True)
    page.unroute("**/api/**")
    assert stored_deltas(game) == []

    page.context.set_offline(False)
    expect_totals(page, "+7", "+17", "−12", "−12")
    save(page)
    expect(page.locator(".hand-row")).to_have_count(3)
    assert stored_deltas(game) == [[15, -5, -5, -5], [-8, 22, -7, -7], [-9, -9, 27, -9]]


@pytest.mark.parametrize(("is_mistyped", "status"), [(True, "verified"), (False, "illegal")])
def test_a_false_win_saved_offline_is_held_back(phone, club, shot, is_mistyped, status):
    game = open_game(club)
    page = phone(game)
    go_offline(page)
    enter_tiles(page, 0, FALSE_WIN_TAPS)
    save(page)
    enter_points(page, 1, 5)
    save(page)
    page.context.set_offline(False)
    expect(page.locator("#outbox")).to_contain_text("可能录错了")
    shot(page, "sheet-held")
    assert stored_deltas(game) == []
    if is_mistyped:
        page.get_by_role("button", name="修改").first.click()
        for tile in ["五条", "六条", "七条"]:
            press(page, f"去掉{tile}")
        tap(page, "5m 6m 7m")
        save(page)
    else:
        press(page, "照这样保存")
    expect(page.locator(".hand-row")).to_have_count(2)
    assert [hand.status for hand in stored(game).verdict.hands] == [status, "unverified"]


def test_a_waiting_hand_is_changed_in_its_place(phone, club):
    game = open_game(club)
    page = phone(game)
    go_offline(page)
    for seat in (0, 1):
        enter_points(page, seat, 50)
        save(page)
    page.get_by_role("button", name="修改").first.click()
    page.allowed_errors.append("status of 412")
    page.context.set_offline(False)
    choose(page, "winner", 3)
    key_in(page, 5)
    save(page)
    expect(page.locator(".hand-row")).to_have_count(2)
    assert [(hand.winner, hand.points) for hand in stored(game).verdict.hands] == [(3, 5), (1, 50)]


def save_offline_while_the_game_ends(phone, game, actor):
    page = phone(game)
    page.allowed_errors.append("status of 412")
    go_offline(page)
    for points in (7, 9):
        enter_points(page, 1, points)
        save(page)
    finish_game(game, actor)
    return page


def test_hands_are_added_once_to_a_game_that_another_phone_finished(phone, club, actor, shot):
    game = open_game(club, reported(seat=0, points=5))
    page = save_offline_while_the_game_ends(phone, game, actor)
    page.evaluate(LOSE_RESPONSES, "/late-hands/")
    page.context.set_offline(False)
    expect(page.locator("#outbox")).to_contain_text("对局已经结束")
    shot(page, "sheet-late")
    press(page, "补记到对局")
    expect(page.locator("#outbox")).to_contain_text("网络断了")
    page.reload(wait_until="commit")
    page.wait_for_url(f"**/games/{game.public_id}/")
    assert ([hand.points for hand in stored(game).verdict.hands], game.revision_number) == ([5, 7, 9], 2)
    expect(page.locator("#unsent-hands")).to_be_hidden()


def test_after_a_day_they_go_to_a_referee(phone, club, actor):
    game = open_game(club, reported(seat=0, points=5))
    page = save_offline_while_the_game_ends(phone, game, actor)
    game.changes.update(created_at=timezone.now() - timedelta(hours=25))
    page.context.set_offline(False)
    press(page, "交给裁判")
    page.wait_for_url("**/disputes/*/")
    assert (Dispute.objects.get().public_id in page.url, len(stored_deltas(game))) == (True, 1)


def test_what_release_1_0_left_on_a_phone_is_sent_and_restored(phone, club):
    game = open_game(club)
    blank = {"kind": "points", "shown": {"tiles": []}, "typed": "", "deltas": [""] * 4, "kongs": [], "kept": {}}
    item = {"hand": reported(seat=0, points=5), "state": blank | {"winner": "0", "points": "5"}, "key": "0f" * 16}
    left = {
        "outbox": [item | {"etag": game.etag}],
        "draft": {"state": blank | {"winner": "2", "points": "9"}, "etag": game.etag},
    }
    page = phone()
    page.goto(f"/clubs/{club.slug}/")
    for name, value in left.items():
        page.evaluate(
            "(pair) => localStorage.setItem(...pair)", [f"zongyang:{name}:{game.public_id}", json.dumps(value)]
        )
    # Any page sends them.
    with page.expect_response("**/hands/"):
        page.goto("/rules/")
    expect(page.locator("#unsent-hands")).to_be_hidden()
    assert len(stored_deltas(game)) == 1
    page.goto(f"/games/{game.public_id}/sheet/")
    expect_payments(page, "−10", "−9", "+28", "−9")
    save(page)
    expect_totals(page, "+5", "−14", "+23", "−14")


def test_a_hand_whose_response_was_lost_is_saved_once(phone, club):
    game = open_game(club)
    page = phone(game)
    page.evaluate(LOSE_RESPONSES, "/hands/")
    enter_points(page, 0, 5)
    save(page)
    expect(page.locator("#outbox")).to_contain_text("网络断了")
    assert len(stored_deltas(game)) == 1
    page.reload()
    expect_status(page, "第 1 局已保存。")
    expect(page.locator("#outbox")).to_be_hidden()
    assert len(stored_deltas(game)) == 1


@pytest.mark.parametrize(("action", "points"), [("丢弃", [7]), ("修改", [6, 7])])
def test_a_hand_that_had_arrived_is_taken_back_when_it_is_thrown_away_or_changed(phone, club, action, points):
    game = open_game(club)
    page = phone(game)
    page.evaluate(LOSE_RESPONSES, "/hands/")
    for figure in (5, 7):
        enter_points(page, 0, figure)
        save(page)
        expect(page.locator("#outbox")).to_contain_text("网络断了")
    page.locator("#outbox").get_by_role("button", name=action).first.click()
    if action == "修改":
        key_in(page, 6)
        save(page)
    assert [hand.points for hand in stored(game).verdict.hands] == [5]
    page.reload()
    expect(page.locator("#outbox")).to_be_hidden()
    assert [hand.points for hand in stored(game).verdict.hands] == points


def test_one_that_others_have_followed_is_pointed_out_instead(phone, club, actor, shot):
    game = open_game(club)
    page = phone(game)
    page.allowed_errors.append("status of 412")
    page.evaluate(LOSE_RESPONSES, "/hands/")
    enter_points(page, 0, 5)
    save(page)
    expect(page.locator("#outbox")).to_contain_text("网络断了")
    add_hand(game, engine.read_hand(reported(seat=1, points=9)), actor)
    press(page, "丢弃")
    page.reload()
    expect(page.locator("#outbox")).to_contain_text("已存为第 1 局")
    shot(page, "sheet-arrived")
    press(page, "知道了")
    expect(page.locator("#outbox")).to_be_hidden()
    assert len(stored_deltas(game)) == 2


def test_a_hand_outlives_the_session(phone, club, scorer, sign_in):
    page = phone(open_game(club))
    page.allowed_errors.append("status of 404")
    enter_points(page, 0, 5)
    expect_payments(page, "+15", "−5", "−5", "−5")
    page.context.clear_cookies(name="sessionid")
    save(page)
    expect(page.locator("#outbox")).to_contain_text("重新登录")
    sign_in(page, scorer)
    page.reload()
    expect_totals(page, "+15", "−5", "−5", "−5")


def test_hands_that_a_substitute_played_move_to_the_next_game(phone, club, actor):
    game = open_game(club, reported(seat=0, points=5))
    page = phone(game)
    page.allowed_errors.append("status of 412")
    go_offline(page)
    for points in (7, 9):
        enter_points(page, 1, points)
        save(page)
    following = swap_players(game, ["A", "Substitute", "C", "D"], actor).game
    page.context.set_offline(False)
    expect(page.locator("#outbox")).to_contain_text("这一桌换过人")
    page.get_by_role("button", name="换人后打的").last.click()
    press(page, "补记到对局")
    expect(page.locator("#review")).to_contain_text("换人后的那一场")
    press(page, "确认修改")
    page.wait_for_url(f"**/games/{game.public_id}/")
    page.locator("#unsent-hands a").click()
    page.locator('#outbox [data-action="insist"]').click()
    expect_status(page, "第 1 局已保存")
    assert [[hand.points for hand in stored(each).verdict.hands] for each in (game, following)] == [[5, 7], [9]]
    assert stored_deltas(following) == [[-9, 27, -9, -9]]
