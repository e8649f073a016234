"""Any hand of an open game can be put right."""

import pytest
from playwright.sync_api import expect

from tests.records import reported
from tests.replays.web.browser.sheet.steps import (
    act_on_hand,
    choose,
    enter_points,
    expect_status,
    expect_totals,
    open_game,
    press,
    save,
    stored,
    stored_deltas,
)
from tests.replays.web.records import NAMES, SIX_POINTS

THREE_HANDS = [reported(seat=0, points=5), reported(seat=0, points=7), reported(seat=2, points=9)]


@pytest.mark.parametrize(("keep_deals", "last"), [(False, [-9, -9, 27, -9]), (True, [-12, -9, 30, -9])])
def test_an_earlier_hand_is_changed_after_its_effect_is_shown(phone, club, shot, keep_deals, last):
    game = open_game(club, *THREE_HANDS)
    before, page = stored_deltas(game), phone(game)
    enter_points(page, 3, 8)
    act_on_hand(page, 2, "修改")
    expect(page.locator("h1")).to_have_text("修改第 2 局")
    choose(page, "winner", 1)
    shot(page, "sheet-editing")
    save(page)
    expect(page.locator("#review .hand-changes > li")).to_contain_text(["第 2 局", "第 3 局"])
    shot(page, "sheet-review")
    assert stored_deltas(game) == before
    page.get_by_label("后面各局保留").set_checked(keep_deals)
    press(page, "确认修改")
    expect_status(page, "第 2 局已修改")
    assert stored_deltas(game) == [before[0], [-8, 22, -7, -7], last]

    # The hand that was being entered is back, and is not taken for another phone's.
    expect(page.locator("[data-points]")).to_have_value("8")
    save(page)
    expect_status(page, "第 4 局已保存")


def test_hands_are_inserted_and_removed_anywhere(phone, club):
    game = open_game(club, *THREE_HANDS)
    page = phone(game)
    act_on_hand(page, 1, "前面插入")
    choose(page, "kind", "exhausted")
    save(page)
    press(page, "确认修改")
    expect(page.locator(".hand-row")).to_have_count(4)
    act_on_hand(page, 3, "删除")
    press(page, "返回")
    press(page, "删除")
    press(page, "确认修改")
    expect(page.locator(".hand-row")).to_have_count(3)
    assert [(hand.winner, hand.points) for hand in stored(game).verdict.hands] == [(None, 0), (0, 5), (2, 9)]


def test_changes_are_undone_one_by_one_and_back_shows_the_sheet_as_it_is(phone, club, shot):
    game = open_game(club, *THREE_HANDS)
    before, page = stored(game).canonical, phone(game)
    enter_points(page, 3, 8)
    save(page)
    expect_status(page, "第 4 局已保存")
    act_on_hand(page, 1, "删除")
    press(page, "确认修改")
    expect(page.locator(".hand-row")).to_have_count(3)
    for rows in (4, 3):
        press(page, "撤销上一步")
        expect(page.locator("#review .hand-changes")).to_be_visible()
        shot(page, "sheet-undo")
        press(page, "确认修改")
        expect(page.locator(".hand-row")).to_have_count(rows)
    assert stored(game).canonical == before

    enter_points(page, 3, 8)
    save(page)
    expect_status(page, "第 4 局已保存")
    page.goto("/rules/")
    page.go_back()
    assert page.locator(".hand-row").count() == 4
    enter_points(page, 1, 8)
    save(page)
    expect_status(page, "第 5 局已保存")


def test_a_hand_opened_and_saved_untouched_is_the_same_hand(phone, club):
    hands = [
        {"showdown": SIX_POINTS | {"seat": 1, "bonus_tiles": 7, "chain": 2}, "claim": {"items": {"hard": 1}}},
        {"dealer": 1, "winner": 3, "claim": {"points": 0, "deltas": [0, -2, -2, 4]}, "metadata": {"by": "app"}},
        {"dealer": 0, "streak": 0, "exhausted": True},
        {"claim": {"deltas": [0, 4, -4, 0]}},
        {"claim": {"deltas": [1, 2, -4, 0]}},
    ]
    game = open_game(club, *hands)
    before, page = stored(game).canonical, phone(game)
    for number in range(1, len(hands) + 1):
        act_on_hand(page, number, "修改")
        save(page)
        press(page, "确认修改")
        expect_status(page, f"第 {number} 局已修改")
    assert stored(game).canonical == before


def test_players_entered_in_the_wrong_order_are_reseated(phone, club, shot):
    page = phone(open_game(club, reported(seat=0, points=5)))
    enter_points(page, 0, 6)
    press(page, "更正座次")
    page.get_by_label("东家").fill(NAMES[3])
    page.get_by_label("北家").fill(NAMES[0])
    page.get_by_label("输赢跟着人走").check()
    press(page, "查看影响")
    shot(page, "sheet-seats")
    press(page, "确认修改")
    expect_status(page, "座次已更正")
    expect(page.locator(".totals .name").last).to_have_text(NAMES[0])
    expect_totals(page, "−5", "−5", "−5", "+15")
    expect(page.locator(".desk-bar")).to_contain_text("阿芳 坐庄 连庄 1")
    save(page)
    expect_totals(page, "−12", "−12", "−12", "+36")


def test_a_table_with_no_hands_is_discarded(phone, club):
    game = open_game(club)
    page = phone(game)
    press(page, "撤掉这一桌")
    page.wait_for_url(f"**/clubs/{club.slug}/sheet/")
    assert stored(game).game.state == "void"
