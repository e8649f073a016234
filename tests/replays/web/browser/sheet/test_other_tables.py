"""An evening that starts with three players, and a club with the rules of a room app."""

from playwright.sync_api import expect

from games.archive.settings import update_club
from replays.standings.upkeep import bring_up_to_date
from tests.replays.web.browser.sheet.steps import (
    SIX_POINT_TAPS,
    choose,
    enter_points,
    enter_tiles,
    expect_payments,
    expect_status,
    expect_totals,
    open_game,
    press,
    save,
    stored,
    tap,
)


def test_three_play_a_fourth_joins_and_the_leaderboard_is_right(phone, shot, club):
    page = phone()
    page.goto("/clubs/riverside/sheet/")
    for seat, name in enumerate(["阿芳", "老周", "小林"]):
        page.locator("[name=player]").nth(seat).fill(name)
    press(page, "开始记分")
    expect(page.locator("[data-stake], [data-declared], [data-kongs]")).to_have_count(0)
    enter_points(page, 1, 10)
    save(page)
    expect_totals(page, "−10", "+20", "−10")
    press(page, "更多")
    shot(page, "three-more")
    choose(page, "kind", "abandoned")
    expect_status(page, "中止")
    save(page)
    expect(page.locator(".hand-row")).to_have_count(2)
    shot(page, "three-sheet")

    press(page, "换人、加人、减人")
    page.locator("[name=players]").fill("大刘")
    page.locator("[name=after]").select_option(label="阿芳")
    shot(page, "three-join")
    press(page, "换人，接着打")
    expect(page.locator(".desk-bar")).to_contain_text("老周")
    enter_points(page, 1, 6)
    save(page)
    expect_totals(page, "−6", "+18", "−6", "−6")
    page.on("dialog", lambda dialog: dialog.accept())
    page.locator("[data-action=finish]").click()
    expect(page.locator("#sheet")).to_have_count(0)

    bring_up_to_date(club)
    page.goto("/clubs/riverside/leaderboard/")
    expect(page.locator(".board tbody th")).to_have_text(["大刘", "老周", "小林", "阿芳"])
    expect(page.locator(".board td.sorted")).to_have_text(["+18", "+14", "−16", "−16"])
    page.goto("/clubs/riverside/leaderboard/?seats=3")
    expect(page.locator(".board td.sorted")).to_have_text(["+20", "−10", "−10"])
    shot(page, "three-leaderboard")


def test_side_stakes_are_carried_on_and_own_items_are_granted(phone, shot, club, actor):
    rules = {"own_items": {"乌龟钻洞": 10}, "kong_points": 2, "dealer_bonus": False}
    update_club(club, actor, house_rules={"zongyang": rules}, max_side_stake=5)
    game, page = open_game(club, players=["阿芳", "老周"]), phone()
    page.goto(f"/games/{game.public_id}/sheet/")
    press(page, "更多")
    page.locator("[data-stake]").nth(1).fill("3")
    shot(page, "room-stakes")
    enter_tiles(page, 0, SIX_POINT_TAPS)
    page.get_by_label("乌龟钻洞").check()
    expect_payments(page, "+19", "−19")
    shot(page, "room-tiles")
    save(page)
    expect_totals(page, "+19", "−19")
    choose(page, "kind", "exhausted")
    save(page)
    expect(page.locator(".hand-row")).to_have_count(2)
    page.reload()
    enter_points(page, 1, 5)
    expect_payments(page, "−8", "+8")

    for path in ("", "hands/1/", "watch/"):
        page.goto(f"/games/{game.public_id}/{path}")
        expect(page.locator("main")).to_contain_text("飘: 阿芳 0 · 老周 3")

    page.goto(f"/games/{game.public_id}/hands/3/record/")
    tap(page, "3s")
    page.locator(".deck:visible .go").click()
    tap(page, "N")
    expect(page.locator(".seat.top .wind")).to_have_text("西")
    shot(page, "room-recorder")
    page.locator(".recorder-bar [data-show=result]").click()
    expect(page.locator("[data-stake]").nth(1)).to_have_value("3")
    press(page, "中止这一局")
    expect(page.locator("#result")).to_contain_text("不计输赢")
    shot(page, "room-abandoned")
    assert [hand.side_stakes for hand in stored(game).record.hands] == [[0, 3], [0, 3]]


def test_the_calculator_draws_the_seats_that_there_are(page, shot):
    page.goto("/calculator/?indicator=S&tiles=234m567m345p678p99p&winning_tile=8p&seat=3")
    page.get_by_text("自定规则").click()
    page.locator("[name=seats]").select_option("2")
    expect(page.locator("#result .payments .name")).to_have_text(["东家", "西家"])
    shot(page, "two-calculator")


def test_the_calculator_starts_with_the_members_rules(phone, new_page, shot, club, actor):
    page = phone()
    page.goto("/calculator/")
    expect(page.locator("[data-stake], [data-declared], [data-kongs]")).to_have_count(0)
    rules = {"own_items": {"乌龟钻洞": 10}, "kong_points": 2, "points": {"hard": 2}, "dealer_bonus": False}
    update_club(club, actor, house_rules={"zongyang": rules}, max_side_stake=5)
    page.goto("/calculator/")
    page.locator("[name=seats]").select_option("3")
    expect(page.locator("[data-stake]")).to_have_count(3)
    page.wait_for_load_state()
    tap(page, SIX_POINT_TAPS)
    page.get_by_label("乌龟钻洞").check()
    page.locator("[data-stake]").nth(1).fill("3")
    page.locator("[data-kongs] select").select_option("2:")
    payments = ["+35", "−22", "−13"]
    expect(page.locator("#result .payments strong")).to_have_text(payments)
    shot(page, "room-calculator")

    friend = new_page()
    friend.goto(page.url)
    friend.get_by_label("桌上报分").fill("17")
    expect(friend.locator("#result .notice.success")).to_be_visible()
    expect(friend.locator("#result .payments strong")).to_have_text(payments)
