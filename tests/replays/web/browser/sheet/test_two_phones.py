"""What one phone has entered stays right when another changes the sheet."""

import pytest
from playwright.sync_api import expect

from games import engine
from games.archive.edit import edit_game
from games.archive.live import add_hand
from tests.records import reported
from tests.replays.web.browser.sheet.steps import (
    act_on_hand,
    choose,
    enter_points,
    expect_payments,
    expect_status,
    expect_totals,
    go_offline,
    open_game,
    press,
    save,
    stored,
    stored_deltas,
)
from tests.replays.web.records import NAMES


@pytest.mark.parametrize(("decision", "hands"), [("丢弃", 1), ("作为下一局保存", 2)])
def test_of_two_phones_entering_at_once_the_second_is_asked(phone, club, shot, decision, hands):
    game = open_game(club)
    first, second = phone(game), phone(game)
    second.allowed_errors.append("status of 412")
    enter_points(second, 0, 5)
    enter_points(first, 0, 5)
    save(first)
    expect_totals(first, "+15", "−5", "−5", "−5")
    # Seeing the other phone's hand arrive must not make this one look like the next.
    second.reload()
    save(second)
    expect(second.locator("#outbox")).to_contain_text("另一台设备")
    shot(second, "sheet-conflict")
    press(second, decision)
    expect(second.locator("#outbox")).to_be_hidden()
    assert len(stored_deltas(game)) == hands


def test_a_hand_begun_just_after_the_other_phone_saved_it_is_asked_about(phone, club, shot):
    game = open_game(club)
    first = phone(game)
    for number in (1, 2):
        enter_points(first, 0, 5)
        expect_status(first, "胡牌 5 分")
        save(first)
        expect_status(first, f"第 {number} 局已保存")
    second = phone(game)
    enter_points(second, 0, 5)
    expect_status(second, "另一台设备刚保存了第 2 局")
    shot(second, "sheet-repeat")
    save(second)
    expect_status(second, "第 3 局已保存")
    assert (len(first.questions), len(second.questions)) == (0, 1)


def test_an_edit_stays_with_its_hand_and_says_if_another_phone_changed_it(phone, club, actor):
    game = open_game(club, reported(seat=0, points=5), reported(seat=2, points=9))
    page, exhausted = phone(game), engine.read_hand({"exhausted": True})
    act_on_hand(page, 2, "修改")
    choose(page, "winner", 1)
    add_hand(game, exhausted, actor)
    others = [engine.InsertHand(exhausted, 0), engine.ReplaceHand(1, engine.read_hand(reported(seat=2, points=8)))]
    edit_game(game, others, actor)
    save(page)
    expect(page.locator("#review")).to_contain_text("另一台设备改过它")
    press(page, "确认修改")
    expect_status(page, "第 3 局已修改")
    hands = [(hand.winner, hand.points) for hand in stored(game).verdict.hands]
    assert hands == [(None, 0), (0, 5), (1, 9), (None, 0)]


def test_a_change_is_shown_again_if_it_would_reprice_a_hand_added_during_its_review(phone, club, actor):
    game = open_game(club, reported(seat=0, points=5))
    page = phone(game)
    page.allowed_errors.append("status of 412")
    act_on_hand(page, 1, "修改")
    choose(page, "winner", 1)
    save(page)
    expect(page.locator("#review .hand-changes > li")).to_have_count(1)
    expected = add_hand(game, engine.read_hand(reported(seat=2, points=9)), actor).canonical
    press(page, "确认修改")
    expect_status(page, "记分表有变动")
    assert stored(game).canonical == expected
    save(page)
    expect(page.locator("#review .hand-changes > li")).to_have_count(2)
    press(page, "确认修改")
    expect_status(page, "第 1 局已修改")


def test_an_unsent_hand_and_a_draft_stay_with_their_players_when_the_seating_is_corrected(phone, club, actor):
    game = open_game(club)
    page = phone(game)
    page.allowed_errors.append("status of 412")
    go_offline(page)
    enter_points(page, 2, 5)
    save(page)
    choose(page, "kind", "payment")
    choose(page, "winner", 0)
    choose(page, "payee", 1)
    page.locator('[data-key="7"]').click()
    # The first and third change places, and the second's name was wrong.
    edit_game(game, [engine.SetSeating([NAMES[2], "大刘", NAMES[0], NAMES[3]])], actor)
    with page.expect_navigation():
        page.context.set_offline(False)
    expect(page.locator("#outbox .summary")).to_have_text(f"{NAMES[2]} 胡牌 · 5 分")
    press(page, "作为下一局保存")
    expect_payments(page, "0", "+7", "−7", "0")
    save(page)
    expect_status(page, "第 2 局已保存")
    assert stored_deltas(game) == [[15, -5, -5, -5], [0, 7, -7, 0]]
