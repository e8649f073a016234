"""What is entered gives the score that the scorer meant."""

import pytest
from playwright.sync_api import expect

from games.archive.players import create_player
from games.models import Game
from tests.replays.web.browser.sheet.steps import (
    FALSE_WIN_TAPS,
    SIX_POINT_TAPS,
    act_on_hand,
    choose,
    enter_points,
    enter_tiles,
    expect_payments,
    expect_status,
    expect_totals,
    key_in,
    open_game,
    press,
    save,
    stored,
    stored_deltas,
    tap,
)
from tests.replays.web.records import NAMES, SCRIPT


@pytest.mark.main_flow
def test_a_game_is_recorded_from_start_to_finish_on_a_desktop(new_page, club, scorer, sign_in, shot):
    page = new_page("desktop")
    regular = create_player(club, NAMES[0], "test")
    create_player(club, "大刘", "test")
    sign_in(page, scorer)
    page.on("dialog", lambda dialog: dialog.accept())
    page.goto(f"/clubs/{club.slug}/sheet/")
    page.get_by_role("button", name=NAMES[0]).click()
    for seat, name in zip(["南家", "西家", "北家"], NAMES[1:], strict=True):
        page.get_by_role("textbox", name=seat).fill(name)
    page.reload()
    shot(page, "sheet-start")
    press(page, "开始记分")

    enter_tiles(page, 0, "S")
    press(page, "更多")
    page.locator("[data-typed]").fill("234m567m345p99p678p")
    page.keyboard.press("Enter")
    expect(page.locator("[data-typed]")).to_have_value("")
    page.locator("[data-points]").fill("5")
    page.reload()
    expect_payments(page, "+18", "−6", "−6", "−6")
    page.locator("#preview summary").click()
    expect(page.locator("#preview .badge", has_text="算分有误")).to_be_visible()
    shot(page, "sheet-preview")
    save(page)
    expect(page.locator(".desk-bar")).to_contain_text("连庄 1")
    choose(page, "kind", "exhausted")
    save(page)
    expect(page.locator(".desk-bar")).to_contain_text("连庄 2")
    enter_points(page, 1, 40)
    save(page)
    expect_status(page, "第 3 局已保存")
    expect(page.locator(".desk-bar")).to_contain_text(f"{SCRIPT} 坐庄")

    act_on_hand(page, 3, "修改")
    expect(page.locator("[data-points]")).to_have_value("40")
    key_in(page, 4)
    save(page)
    press(page, "确认修改")
    expect_totals(page, "+11", "+9", "−10", "−10")
    shot(page, "sheet")

    game = Game.objects.get()
    press(page, "结束对局")
    page.wait_for_url(f"**/games/{game.public_id}/")
    expect(page.locator(".legend li")).to_contain_text(["+11", "+9", "−10", "−10"])
    shot(page, "game")
    assert stored_deltas(game) == [[18, -6, -6, -6], [0, 0, 0, 0], [-7, 15, -4, -4]]
    assert (game.state, game.seats.get(seat=0).player) == ("finished", regular)


def test_replacing_a_tile_leaves_the_winning_tile_alone(phone, club):
    page = phone(open_game(club))
    enter_tiles(page, 0, "3s 1m 2m 3m 4m 5m 6m 7m 8m 9m 2p 3p 4p 4s 9p")
    expect_status(page, "跑风")
    points = page.locator("#preview summary").inner_text()
    press(page, "去掉三筒")
    expect_status(page, "请录入")
    tap(page, "3p")
    expect(page.locator("#preview summary")).to_have_text(points, use_inner_text=True)
    press(page, "去掉胡 九筒")
    tap(page, "8p")
    expect(page.get_by_label("胡的牌")).to_have_value("8p")


def test_the_bonus_tile_is_set_aside_unless_it_is_kept(phone, club):
    page = phone(open_game(club))
    enter_tiles(page, 0, "3s 1m 4m 7m 2p 5p 8p E S W N P 4s F")
    expect(page.locator(".tray .in-bonus")).to_have_count(1)
    press(page, "留在手里（十三烂）")
    tap(page, "C")
    expect_status(page, "十三烂")
    press(page, "算作补花")
    expect(page.locator(".tray")).to_contain_text("13 / 14")
    # With F wild, the bonus tile is C.
    press(page, "清空")
    enter_tiles(page, 0, "C F C")
    expect(page.locator(".tray .in-bonus .tile")).to_have_attribute("data-tile", "C")
    expect(page.locator(".tray .in-tiles .tile")).to_have_attribute("data-tile", "F")


def test_kongs_are_paid_from_the_melds_and_with_points_only(phone, club):
    game = open_game(club, rules={"variant": "hongzhong"})
    page = phone(game)
    enter_tiles(page, 2, "")
    for meld, tile in [("concealed_kong", "1m"), ("claimed_kong", "2m")]:
        page.locator(f'.targets [value="{meld}"]').check()
        tap(page, tile)
    tap(page, "3p 4p C 6s 7s 8s 9s 9s 1p 2p 3s 4s")
    expect_status(page, "谁点的")
    page.get_by_label("谁点的杠？").select_option("2:3")
    page.locator(".kongs select").last.select_option("0:1")
    expect_payments(page, "−2", "−4", "+10", "−4")
    save(page)
    expect_status(page, "第 1 局已保存")

    act_on_hand(page, 1, "修改")
    expect(page.locator(".kongs select")).to_have_count(4)
    choose(page, "kind", "points")
    key_in(page, 2)
    save(page)
    press(page, "确认修改")
    expect_status(page, "第 1 局已修改")
    [hand] = stored(game).verdict.hands
    assert (hand.evidence, hand.points, hand.deltas) == ("reported", 2, [-2, -4, 10, -4])


def test_a_doubtful_hand_is_asked_about_and_a_whole_take_is_recognised(phone, club):
    game = open_game(club)
    page = phone(game)
    enter_points(page, 0, 2)
    expect_status(page, "低于起胡")
    save(page)
    expect_status(page, "第 1 局已保存")
    enter_tiles(page, 1, FALSE_WIN_TAPS)
    expect(page.locator("#preview .outcome.error")).to_be_visible()
    save(page)
    expect_status(page, "第 2 局已保存")
    assert ["低于起胡" in page.questions[0], "不计分" in page.questions[1]] == [True, True]

    enter_tiles(page, 2, SIX_POINT_TAPS)
    press(page, "更多")
    page.locator("[data-points]").fill("18")
    expect(page.locator("#preview summary")).to_contain_text("18 分是胡牌者收到的总分")
    press(page, "更多")
    press(page, "清空")
    expect(page.locator("[data-winner]:checked")).to_have_count(0)
    expect(page.locator("[data-points]")).to_have_value("")


def test_results_as_they_were_written_down(phone, club):
    game = open_game(club)
    page = phone(game)
    choose(page, "kind", "payment")
    choose(page, "winner", 1)
    key_in(page, 10)
    save(page)
    expect_totals(page, "+10", "−30", "+10", "+10")
    expect(page.locator(".desk-bar")).to_contain_text("阿芳 坐庄")

    choose(page, "winner", 0)
    press(page, "更多")
    for field, figure in zip(page.locator("[data-delta]").all(), ["20", "-6", "-6", "-6"], strict=True):
        field.fill(figure)
    expect_status(page, "之和是 2")
    save(page)
    expect_status(page, "第 2 局已保存")

    enter_points(page, 3, 5)
    press(page, "更多")
    page.get_by_label("实际坐庄的人").select_option("3")
    page.get_by_role("textbox", name="连庄数").fill("2")
    expect_payments(page, "−8", "−8", "−8", "+24")
    save(page)
    expect(page.locator(".desk-bar")).to_contain_text("小林 坐庄 连庄 3")
    expect_status(page, "第 3 局已保存")
    assert [hand.status for hand in stored(game).verdict.hands] == ["unverified", "score_mismatch", "unverified"]
    assert len(page.questions) == 1


def test_namesakes_are_told_apart(phone, club):
    namesakes = [create_player(club, "小王", "test") for _ in range(2)]
    page = phone()
    page.goto(f"/clubs/{club.slug}/sheet/")
    for label in ("小王 (2)", "小王 (1)"):
        page.get_by_role("button", name=label).click()
    page.get_by_role("textbox", name="西家").fill("老周")
    page.get_by_role("textbox", name="北家").fill("小林")
    page.keyboard.press("Enter")
    expect(page.locator(".totals")).to_be_visible()
    assert [seat.player for seat in Game.objects.get().seats.order_by("seat")[:2]] == namesakes[::-1]


def test_a_whole_take_typed_as_points_is_put_right_with_one_tap(phone, club):
    game = open_game(club)
    page = phone(game)
    enter_points(page, 1, 45)
    expect_status(page, "改为 15 分")
    page.get_by_role("button", name="改为 15 分").click()
    expect_payments(page, "−15", "+45", "−15", "−15")
    save(page)
    expect_status(page, "第 1 局已保存")
    assert stored_deltas(game) == [[-15, 45, -15, -15]]
