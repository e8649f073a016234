"""Figures and labels are shown whole, on a phone and on paper."""

import pytest
from playwright.sync_api import expect

from games.models import Role
from tests.games.disputes.helpers import dispute, rule
from tests.records import logged, record, reported, send
from tests.replays.web.browser.sheet.steps import SIX_POINT_TAPS, enter_tiles, expect_status
from tests.replays.web.records import store

# The text of each element that is wider than the box around it, or than its own field.
CUT_OFF = """(elements) => elements.filter((element) => {
    if (element.matches("input")) return element.scrollWidth > element.clientWidth;
    const text = new Range(), box = element.closest("li, label").getBoundingClientRect();
    text.selectNodeContents(element);
    const { left, right } = text.getBoundingClientRect();
    return left < box.left || right > box.right;
}).map((element) => element.value || element.textContent)"""


def cut_off(page, selector):
    found = page.locator(selector).filter(visible=True)
    assert found.count() >= 4
    return found.evaluate_all(CUT_OFF)


def test_long_totals_fit_their_boxes_and_their_fields(page, sign_in, club, member, referee):
    sign_in(page, member(club, Role.REFEREE))
    for figure in (8888, 88_888, 888_888):
        opened = dispute(referee, send(referee, record({"claim": {"deltas": [figure, -figure] * 2}})))
        page.goto(f"/disputes/{opened['id']}/")
        page.get_by_label("更正牌谱").check()
        page.get_by_label("桌上报分记错了").check()
        assert cut_off(page, ".payments strong") + cut_off(page, ".seat-figures input") == []


@pytest.mark.parametrize("variant", ["zongyang", "hongzhong"])
def test_the_tile_editors_english_labels_fit(new_page, variant):
    page = new_page(locale="en-GB")
    page.goto(f"/calculator/?variant={variant}")
    assert cut_off(page, ".targets span, .circumstances span") == []


def test_the_english_score_sheet_fits_a_small_phone(new_page, sign_in, club, member):
    page = new_page(locale="en-GB")
    page.set_viewport_size({"width": 375, "height": 667})
    sign_in(page, member(club, Role.RECORDER))
    page.goto(f"/games/{store(club).public_id}/sheet/")
    enter_tiles(page, 1, SIX_POINT_TAPS)
    expect_status(page, "6 points")
    expect(page.locator("#save")).to_be_in_viewport(ratio=1)
    assert cut_off(page, ".targets span, .circumstances span") == []


@pytest.mark.parametrize("locale", ["zh-CN", "en"])
def test_large_text_leaves_the_header_on_the_screen(new_page, sign_in, club, member, shot, locale):
    page = new_page(locale=locale)
    sign_in(page, member(club, Role.OWNER))
    page.goto(f"/clubs/{club.slug}/")
    page.evaluate("document.documentElement.style.fontSize = '150%'")
    shot(page, "large-text")
    for control in page.locator(".site-head :is(a, button), .club-nav a").all():
        expect(control).to_be_in_viewport(ratio=1)


def test_a_printed_verdict_lists_every_changed_move(new_page, sign_in, club, member, referee):
    hand = logged()["hands"][0]
    opened = dispute(referee, send(referee, record(reported())))
    rule(referee, opened, "corrected", correction=hand)
    page = new_page("desktop")
    sign_in(page, member(club, Role.VIEWER))
    page.goto(f"/disputes/{opened['id']}/verdict/")
    shown = page.locator(".move-edits li").filter(visible=True)
    assert shown.count() == 0
    page.emulate_media(media="print")
    assert shown.count() == len(hand["moves"])


def test_a_correction_that_is_not_saved_yet_says_so_on_the_screen(page, sign_in, club, member):
    sign_in(page, member(club, Role.REFEREE))
    game = store(club, hands=[reported(0), reported(0)])
    page.goto(f"/games/{game.public_id}/hands/1/correct/")
    page.get_by_label("胡牌的人或牌不对").check()
    page.locator('[data-winner][value="2"]').check()
    page.get_by_role("button", name="保存更正").click()
    expect(page.get_by_text("再保存一次")).to_be_in_viewport(ratio=1)


def test_long_names_are_whole_in_a_legend_and_above_a_figure(page, sign_in, club, member):
    sign_in(page, member(club, Role.REFEREE))
    game = store(club, players=[f"欧阳东门王老五家的{rank}哥" for rank in "大二三四"], hands=[reported(0), reported(1)])
    for path, names in (("", ".legend .name"), ("hands/1/correct/", ".seat-figures .name")):
        page.goto(f"/games/{game.public_id}/{path}")
        fits = page.locator(names).evaluate_all("(names) => names.map((name) => name.scrollWidth <= name.clientWidth)")
        assert fits == [True] * 4
