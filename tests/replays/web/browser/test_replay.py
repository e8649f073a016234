import re
from itertools import pairwise

import pytest
from playwright.sync_api import expect

from tests.replays.web.records import SCRIPT, SIX_POINTS, played_hand, store


@pytest.mark.main_flow
def test_a_hand_is_stepped_played_and_seen_from_one_seat(page, public_club, shot):
    hand = played_hand()
    points, last = hand["claim"]["points"], len(hand["moves"])
    game = store(public_club, hands=[hand | {"claim": {"points": points + 1}}])
    page.goto(f"/games/{game.public_id}/hands/1/")
    position = page.locator("#position")
    expect(page.locator(".bottom .concealed .tile")).to_have_count(14)
    expect(page.locator(".right .plate")).to_contain_text(SCRIPT)
    expect(page.locator(".dice svg")).to_have_count(4)
    expect(page.locator("#result")).to_be_hidden()

    page.get_by_label("下一步").click()
    page.keyboard.press("ArrowRight")
    expect(position).to_have_text(f"2 / {last}")
    page.get_by_role("button", name="播放").click()
    expect(position).not_to_have_text(f"2 / {last}")
    page.get_by_label("进度").fill(str(last - 2))
    expect(page.get_by_role("button", name="播放")).to_be_visible()
    page.get_by_label("显示胡牌提示").check()
    expect(page.locator("#hints [data-headline]")).to_be_visible()
    shot(page, "replay")

    page.get_by_label("视角").select_option(str(hand["moves"][-1]["seat"]))
    expect(page.locator('.top .concealed [data-tile="back"]').first).to_be_visible()
    expect(page.locator('.bottom [data-tile="back"]')).to_have_count(0)
    expect(position).to_have_text(f"{last - 2} / {last}")
    page.locator("#moves a").last.click()
    expect(page.locator("#result .claim td.num")).to_have_text([f"不符 {points + 1}", str(points)])
    expect(page).to_have_url(re.compile(f"move={last}"))
    shot(page, "replay-end")


@pytest.mark.parametrize("control", ["下一步", "播放"])
def test_the_controls_do_not_hide_the_nearest_hand_on_a_short_screen(new_page, public_club, control):
    page = new_page()
    page.set_viewport_size({"width": 360, "height": 640})
    page.goto(f"/games/{store(public_club, hands=[played_hand()]).public_id}/hands/1/")
    page.get_by_role("button", name=control).click()
    board, controls = page.locator("#board").bounding_box(), page.locator(".controls").bounding_box()
    assert 0 <= board["y"] < board["y"] + board["height"] <= controls["y"]


def test_the_first_illegal_move_is_one_tap_away(page, public_club, shot):
    hand = played_hand("hongzhong")
    hand["moves"][20] = {"type": "chow", "seat": 1, "tile": "5m"}
    game = store(public_club, rules={"variant": "hongzhong"}, hands=[hand])
    page.goto(f"/games/{game.public_id}/hands/1/?move=7")
    expect(page.locator("#position")).to_have_text("7 / 21")
    page.get_by_role("button", name="跳到第一处违规").click()
    expect(page.locator("#fault")).to_contain_text("第 21 步")
    shot(page, "replay-illegal")
    page.locator("#fault a").click()
    expect(page.locator(":target")).to_contain_text("不能吃")


def test_a_showdown_shows_its_tiles_and_score(page, public_club, shot):
    game = store(public_club, hands=[{"showdown": SIX_POINTS | {"seat": 1}, "claim": {"points": 6}}])
    page.goto(f"/games/{game.public_id}/hands/1/")
    expect(page.locator(".reading .tile")).to_have_count(14)
    expect(page.locator("#result h3")).to_have_text(f"{SCRIPT} 胡牌 6 分")
    shot(page, "replay-showdown")


@pytest.fixture
def phone(new_page):
    page = new_page()
    page.set_viewport_size({"width": 375, "height": 667})
    return page


def expect_all_in_view(page, *selectors):
    """Each is whole on the screen, and lies above the next."""
    for selector in selectors:
        expect(page.locator(selector)).to_be_in_viewport(ratio=0.99)
    boxes = [page.locator(selector).bounding_box() for selector in selectors]
    assert all(upper["y"] + upper["height"] <= lower["y"] for upper, lower in pairwise(boxes))


def test_the_chosen_seat_and_its_hints_stay_in_view_when_the_seat_changes(phone, public_club, shot):
    phone.goto(f"/games/{store(public_club, hands=[played_hand()]).public_id}/hands/1/?move=40")
    phone.get_by_label("显示胡牌提示").check()
    expect_all_in_view(phone, "#board", ".controls", "#hints")
    phone.get_by_label("视角").select_option("2")
    expect(phone.locator("#hints .name")).to_have_text("老周")
    expect(phone.locator('.bottom[data-seat="2"] .concealed .tile').first).to_be_visible()
    expect_all_in_view(phone, "#board", ".controls", "#hints")
    shot(phone, "replay-hints")


def test_a_link_to_an_illegal_move_shows_who_threw_what_and_why(phone, public_club, shot):
    hand = played_hand()
    index = next(n for n, move in enumerate(hand["moves"]) if n > 20 and move["type"] == "draw")
    offender = (hand["moves"][index]["seat"] + 1) % 4
    hand["moves"][index] = {"type": "discard", "seat": offender, "tile": "5m"}
    phone.goto(f"/games/{store(public_club, hands=[hand]).public_id}/hands/1/?move={index + 1}")
    expect_all_in_view(phone, "#board", ".controls", "#fault")
    expect(phone.locator(".seat.acting")).to_have_attribute("data-seat", str(offender))
    expect(phone.locator(".offending .river .illegal")).to_have_attribute("data-tile", "5m")
    shot(phone, "replay-offender")
    phone.get_by_label("上一步").click()
    expect(phone.locator(".offending, .tile.illegal")).to_have_count(0)


def test_a_dealers_name_in_a_side_seat_is_whole(phone, public_club):
    game = store(public_club, players=["隔壁的欧阳老师", "乙", "丙", "丁"], hands=[played_hand()])
    phone.goto(f"/games/{game.public_id}/hands/1/?seat=1")
    expect(phone.locator(".left .dealer")).to_be_visible()
    name = phone.locator(".left .name")
    assert name.evaluate("(name) => name.scrollWidth <= name.clientWidth && name.scrollHeight <= name.clientHeight + 2")
