import pytest
from playwright.sync_api import expect

from tests.replays.web.browser.sheet.steps import tap


def type_tiles(page, spelling):
    page.get_by_label("输入手牌").fill(spelling)
    page.keyboard.press("Enter")


@pytest.mark.main_flow
def test_a_hand_is_hinted_scored_explained_and_shared(page, new_page, shot):
    page.goto("/calculator/")
    result = page.locator("#result")
    shot(page, "calculator-empty")
    tap(page, "3s")
    expect(page.locator(".palette .wild")).to_have_attribute("aria-label", "四条（钻）")
    page.get_by_label("碰", exact=True).check()
    tap(page, "1p")
    type_tiles(page, "一二三四六七八九万 4条 5筒")
    expect(result).to_contain_text("胡牌提示")
    expect(result.locator(".waits li", has=page.get_by_label("五筒"))).to_contain_text("11 分")
    shot(page, "calculator-hints")

    tap(page, "5p")
    expect(result.locator(".points")).to_have_text("11")
    expect(result.locator(".reading")).to_contain_text("=五万")
    page.get_by_label("赢家").select_option("1")
    page.get_by_label("连庄数").fill("2")
    expect(result.locator(".payments strong")).to_have_text(["−14", "+36", "−11", "−11"])
    page.get_by_label("桌上报分").fill("3")
    expect(result.locator(".notice.info")).to_contain_text("一龙")
    shot(page, "calculator-score")

    friend = new_page(page.size, "en")
    friend.goto(page.url)
    expect(friend.locator("#result .payments strong")).to_have_text(["−14", "+36", "−11", "−11"])
    expect(friend.locator(".held button")).to_have_count(12)
    expect(friend.get_by_label("The table said")).to_have_value("3")
    shot(friend, "calculator-score")
    friend.get_by_role("button", name="Remove Pung 1 dots").click()
    expect(friend.locator("#result")).to_contain_text("Enter 13 tiles")
    friend.get_by_role("button", name="中文").click()
    expect(friend.locator(".tray")).to_contain_text("11 / 14 张")


def test_hongzhong_asks_for_horses_and_mistakes_are_named(page, shot):
    page.goto("/calculator/?variant=hongzhong")
    result = page.locator("#result")
    type_tiles(page, "123m 东")
    expect(page.get_by_role("alert")).to_contain_text("东风")
    type_tiles(page, "234m57m中345p678s99s")
    expect(result).to_contain_text("还没算码")
    tap(page, "1m 5p 3s 9p")
    expect(result.locator(".payments strong")).to_have_text(["+12", "−4", "−4", "−4"])
    shot(page, "calculator-hongzhong")
    page.get_by_text("自定规则").click()
    page.get_by_label("翻码张数", exact=True).fill("2")
    expect(result).to_contain_text("不能胡")


def test_an_example_in_the_rules_opens_in_the_calculator(page, shot):
    page.goto("/rules/")
    item = page.locator("#item-thirteen_scattered")
    item.locator("summary").click()
    total = item.locator("tfoot td").inner_text()
    shot(page, "rules")
    item.get_by_role("link").click()
    expect(page.locator("#result .points")).to_have_text(total)
    page.get_by_role("button", name="复制这手牌的链接").click()
    expect(page.get_by_role("button", name="已复制")).to_be_visible()


def test_kongs_are_paid_and_clearing_forgets_the_hand_but_not_the_rules(new_page):
    page = new_page()
    hand = "tiles=345p678s99s&melds=concealed_kong:1m,claimed_kong:2m&horses=2p3s&seat=1&claim=9"
    page.goto(f"/calculator/?variant=hongzhong&rule_horses_without_wild=2&{hand}")
    payments = page.locator("#result .payments strong")
    expect(payments).to_have_text(["−2", "+6", "−2", "−2"])
    expect(page.locator("#result")).to_contain_text("二万的杠是谁点的")
    page.get_by_label("谁点的杠？").select_option("1:3")
    expect(payments).to_have_text(["−2", "+7", "−2", "−3"])
    page.reload()
    expect(page.get_by_label("谁点的杠？")).to_have_value("1:3")
    page.get_by_role("button", name="清空").click()
    assert page.url.endswith("/calculator/?variant=hongzhong&rule_horses_without_wild=2")


def test_the_headline_never_covers_the_palette(new_page):
    page = new_page()
    page.set_viewport_size({"width": 375, "height": 667})
    page.goto("/calculator/?indicator=S&tiles=234m567m345p67p99p")
    expect(page.locator("#peek")).to_be_visible()
    palette, headline = page.locator(".palette").bounding_box(), page.locator("#peek").bounding_box()
    assert headline["y"] >= palette["y"] + palette["height"]


def test_a_named_wild_is_tapped_in(page):
    page.goto("/calculator/")
    page.get_by_role("button", name="直接定钻").click()
    tap(page, "4s 2m 3m 4m 5m 7m 4s 3p 4p 5p 9p 9p 6p 7p 8p")
    expect(page.locator("#result .reading")).to_contain_text("=六万")
    assert ("wild=4s" in page.url, "indicator" in page.url) == (True, False)
