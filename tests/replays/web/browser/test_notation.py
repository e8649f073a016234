from playwright.sync_api import expect

from games import engine
from tests.games.engine.notation.logs import CHINESE, read
from tests.replays.web.records import store


def test_a_slip_is_listed_and_the_hand_is_copied_and_downloaded_as_text(new_page, public_club, shot):
    hands = engine.to_builtins(read(CHINESE.replace("东家 打 北", "东家 打 南")).hands)
    page = new_page()
    page.goto(f"/games/{store(public_club, hands=hands).public_id}/")
    page.get_by_text("会不会是记错了？").click()
    expect(page.get_by_text("第 1 步（东家打南风）的牌也许是北风")).to_be_visible()
    shot(page, "repairs")

    page.locator("#hand-1").get_by_role("link", name="文字牌谱").click()
    page.evaluate("addEventListener('copy', ({ target }) => (window.copied = target.value))")
    page.get_by_role("button", name="复制文字").click()
    assert "东家 打 南\n南家 打 9条\n" in page.evaluate("window.copied")
    shot(page, "text")

    page.get_by_role("link", name="English").last.click()
    with page.expect_download() as download:
        page.get_by_role("link", name="下载文字").click()
    assert "East discard S\nSouth discard 9s\n" in download.value.path().read_text(encoding="utf-8")
