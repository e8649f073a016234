"""A paper score sheet is entered with a slip, and put right, in Chinese."""

from playwright.sync_api import expect

from games.models import Role
from replays.standings.upkeep import bring_up_to_date

TOTALS = {"阿芳": "120", "老周": "－45", "小林": "-30", "大刘": "-40", "阿强": "-3"}


def test_totals_are_entered_and_corrected(new_page, sign_in, shot, club, member):
    page = new_page()
    sign_in(page, member(club, Role.REFEREE))
    page.goto("/clubs/riverside/")
    page.get_by_role("link", name="录入总分").click()
    shot(page, "totals-form")
    page.get_by_text("更多玩家").click()
    for row, (name, total) in enumerate(TOTALS.items()):
        page.locator(f"[name=name{row}]").fill(name)
        page.locator(f"[name=total{row}]").fill(total)
    page.get_by_role("button", name="保存").click()
    expect(page.get_by_text("各人总分之和是 2")).to_be_visible()
    page.get_by_role("button", name="保存").click()
    expect(page.get_by_text("暂按所记的分数计")).to_be_visible()
    shot(page, "totals-game")

    page.get_by_role("link", name="更正总分").click()
    page.locator("[name=total4]").fill("-5")
    page.locator("[name=reason]").fill("看错了。")
    page.get_by_role("button", name="保存更正").click()
    expect(page.get_by_text("只核对了加减")).to_be_visible()
    bring_up_to_date(club)
    page.goto("/clubs/riverside/leaderboard/")
    expect(page.get_by_role("row", name="阿强")).to_contain_text("−5")
