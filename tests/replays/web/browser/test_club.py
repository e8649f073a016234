"""A club's first evening, in Chinese, with a real worker."""

import pytest
from playwright.sync_api import expect

from replays.first_run import pending_secret
from tests.conftest import PASSWORD
from tests.records import record, won
from tests.replays.web.records import NAMES, SCRIPT
from tests.transfers import json_lines


def press(page, name, role="button"):
    page.get_by_role(role, name=name, exact=True).first.click()


def fill_in_account(page, username):
    page.get_by_label("用户名").fill(username)
    page.get_by_label("密码", exact=True).fill(PASSWORD)
    page.get_by_label("再输一次密码").fill(PASSWORD)


@pytest.mark.parametrize("cluster", ["sqlite"], indirect=True)
def test_from_the_first_run_to_an_audit(page, new_page, cluster, shot):
    page.goto(f"/first-run/{pending_secret()}/")
    shot(page, "first-run")
    fill_in_account(page, "老王")
    page.get_by_label("俱乐部名称").fill("江边棋牌社")
    page.keyboard.press("Enter")
    press(page, "邀请成员", "link")
    press(page, "生成邀请链接")
    expect(page.get_by_alt_text("链接的二维码")).not_to_have_js_property("naturalWidth", 0)
    link = page.locator(".secret").inner_text()
    assert link.startswith("http://mahjong.test:")

    guest = new_page(page.size)
    guest.goto(link)
    shot(guest, "join")
    fill_in_account(guest, "小林")
    press(guest, "注册并加入")
    press(guest, "我的", "link")
    press(guest, "退出登录")
    press(guest, "登录", "link")
    guest.get_by_label("用户名").fill("小林")
    guest.get_by_label("密码").fill(PASSWORD)
    guest.keyboard.press("Enter")
    guest.locator(".club-card", has_text="江边棋牌社").click()

    press(guest, "上传", "link")
    records = json_lines([record(won(1, claim={"points": 1}), players=NAMES), {"players": []}])
    guest.get_by_label("牌谱文件").set_input_files({"name": "周五.jsonl", "mimeType": "text/plain", "buffer": records})
    press(guest, "上传")
    expect(guest.get_by_role("progressbar")).to_be_visible()
    shot(guest, "upload-waiting")
    cluster.start_worker()
    cluster.start_scheduler()
    expect(guest.get_by_role("link", name="已添加 1")).to_be_visible(timeout=60_000)
    expect(guest.get_by_role("link", name="已拒收 1")).to_be_visible()

    press(guest, "排行榜", "link")
    expect(guest.locator(".board tbody th").first).to_have_text(SCRIPT)
    expect(guest.get_by_role("img", name="得分走势")).to_be_visible()
    shot(guest, "leaderboard")

    press(page, "复核", "link")
    press(page, "开始复核")
    press(page, "回放第 1 局", "link")
    page.wait_for_url("**/hands/1/**")
