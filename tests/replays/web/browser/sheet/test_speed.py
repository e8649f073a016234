"""On a 375×667 screen, a hand is entered and saved without scrolling."""

from itertools import pairwise

import pytest
from playwright.sync_api import expect

from tests.records import reported
from tests.replays.web.browser.sheet.steps import (
    SIX_POINT_TAPS,
    choose,
    enter_tiles,
    expect_payments,
    expect_status,
    expect_totals,
    open_game,
    save,
    stored_deltas,
    tap,
    touch,
)

# Every control of the screen that is drawn but is outside the viewport, or covered by something else.
OUT_OF_REACH = """() => [...document.querySelectorAll("#desk :is(button, input, select, summary)")]
    .filter((control) => control.offsetParent)
    .filter((control) => {
        const { top, bottom, left, right } = control.getBoundingClientRect();
        const fits = top >= 0 && left >= 0 && bottom <= innerHeight && right <= innerWidth;
        return !fits || !control.contains(document.elementFromPoint((left + right) / 2, (top + bottom) / 2));
    })
    .map((control) => control.outerHTML.slice(0, 80))"""


def assert_all_in_reach(page):
    assert (page.evaluate("scrollY"), page.evaluate(OUT_OF_REACH)) == (0, [])


def test_points_only_takes_four_taps_whatever_came_before(phone, club, shot):
    game = open_game(club)
    page = phone(game)
    expect_status(page, "请选择胡牌的人")
    shot(page, "sheet-blank")
    four_taps = ['[data-winner][value="1"]', '[data-key="1"]', '[data-key="5"]', "#save"]
    for control in four_taps:
        touch(page, control)
    expect_status(page, "第 1 局已保存")
    enter_tiles(page, 2, SIX_POINT_TAPS)
    save(page)
    expect_status(page, "第 2 局已保存")
    for control in four_taps:
        touch(page, control)
    expect_status(page, "第 3 局已保存")
    assert stored_deltas(game) == [[-15, 45, -15, -15], [-6, -6, 18, -6], [-15, 45, -15, -15]]
    assert_all_in_reach(page)


@pytest.mark.parametrize("locale", ["zh-CN", "en"])
def test_tiles_are_entered_and_saved_on_one_screen(phone, club, shot, locale):
    game = open_game(club, reported(seat=0, points=5))
    page = phone(game, locale)
    expect_totals(page, "+15", "−5", "−5", "−5")
    touch(page, '[data-kind][value="tiles"]')
    touch(page, '[data-winner][value="2"]')
    palette = page.locator(".palette").bounding_box()
    for tile in SIX_POINT_TAPS.replace("3p", "F 3p").split():
        touch(page, f'[data-pick="{tile}"]')
        assert page.locator(".palette").bounding_box() == palette
    expect_payments(page, "−8", "−7", "+22", "−7")
    shot(page, "sheet-tiles")
    assert_all_in_reach(page)
    touch(page, "[data-more]")
    shot(page, "sheet-more")
    assert_all_in_reach(page)
    touch(page, "#save")
    expect_totals(page, "+7", "−12", "+17", "−12")


@pytest.mark.parametrize("variant", ["zongyang", "hongzhong"])
def test_every_way_of_entering_fits(phone, club, shot, variant):
    page = phone(open_game(club, rules={"variant": variant}))
    choose(page, "winner", 0)
    if variant == "hongzhong":
        choose(page, "kind", "tiles")
        for meld, tile in [("concealed_kong", "1m"), ("added_kong", "2m")]:
            page.locator(f'.targets [value="{meld}"]').check()
            tap(page, tile)
        tap(page, "3p 4p 5p 6s 7s 8s 9s 9s 1p 2p 5s 6p 7p 8p")
        for kong in ["1:", "2:3", "3:0"]:
            page.locator(".kongs select").last.select_option(kong)
        expect_status(page, "胡牌")
    for kind in ["tiles", "points", "exhausted", "payment"]:
        choose(page, "kind", kind)
        shot(page, f"sheet-{variant}-{kind}")
        assert_all_in_reach(page)


def test_long_names_stay_distinct_and_the_trays_tiles_take_a_finger(phone, club, shot):
    page = phone(open_game(club, players=["隔壁的欧阳老师", "隔壁的欧阳师母", "Christopher", "Christine"]))
    enter_tiles(page, 0, SIX_POINT_TAPS)
    shot(page, "sheet-long-names")
    expect(page.locator(".totals .name")).to_have_text(["隔…老师", "隔…师母", "C…opher", "C…ine"])
    boxes = [tile.bounding_box() for tile in page.locator(".held button").all()]
    assert (len(boxes), min(min(box["width"], box["height"]) for box in boxes) >= 36) == (14, True)
    choose(page, "kind", "payment")
    is_cut = "(name) => name.scrollWidth > name.clientWidth || name.scrollHeight > name.clientHeight + 2"
    assert page.locator(".payees .name").evaluate_all(f"(names) => names.map({is_cut})") == [False] * 4


def test_kongs_and_own_items_leave_the_score_and_its_button_on_the_screen(phone, club):
    page = phone(open_game(club, rules={"own_items": {"海底捞": 2}, "kong_points": 1}))
    enter_tiles(page, 0, SIX_POINT_TAPS)
    expect_status(page, "6 分")
    assert_all_in_reach(page)
    page.locator(".kongs select").select_option("1:")
    page.evaluate("scrollTo(0, 0)")
    expect(page.locator("#save")).to_be_in_viewport(ratio=1)


def test_long_totals_stay_apart(phone, club, shot):
    page = phone(
        open_game(club, reported(seat=0, points=888), reported(seat=1, points=111), reported(seat=2, points=9))
    )
    expect(page.locator(".chart polyline")).to_have_count(4)
    shot(page, "sheet-history")
    for figures in [".totals strong span", ".history tfoot span"]:
        boxes = [figure.bounding_box() for figure in page.locator(figures).all()]
        gaps = [right["x"] - left["x"] - left["width"] for left, right in pairwise(boxes)]
        assert len(gaps) == 3
        assert min(gaps) >= 8
