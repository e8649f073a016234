import pytest
from playwright.sync_api import expect

from games.models import Game, Role
from tests.examples import example
from tests.games.disputes.helpers import GAME
from tests.photos import picture
from tests.records import logged, send

NAMES = ["阿芳", "<script>", "老周", "欧阳小梅"]


@pytest.fixture
def visit(club, member, sign_in):
    def as_a(role, page, path):
        sign_in(page, member(club, role))
        page.on("dialog", lambda dialog: dialog.accept())
        page.goto(path)
        return page

    return as_a


def press(page, name):
    assert page.evaluate("document.documentElement.scrollWidth") <= page.viewport_size["width"]
    page.get_by_role("button", name=name, exact=True).click()


def test_a_dispute_is_opened_discussed_ruled_printed_and_reopened(page, new_page, visit, recorder, shot):
    game = send(recorder, GAME | {"players": NAMES})
    visit(Role.VIEWER, page, f"/games/{game['id']}/disputes/new/")
    shot(page, "dispute-choose")
    page.get_by_role("link", name="第 1 局").click()
    expect(page.locator(".notice.info").first).to_contain_text("一龙")
    page.get_by_label("你认为哪里不对？").fill("这一局是南家胡的。\n而且漏算了一龙。")
    photo = {"name": "table.jpg", "mimeType": "image/jpeg", "buffer": picture(size=(400, 300)).read()}
    page.get_by_label("照片").set_input_files(photo)
    page.get_by_label("胡牌的人或牌不对").check()
    page.locator('[data-winner][value="1"]').check()
    page.locator("[data-points]").fill("17")
    press(page, "预览影响")
    expect(page.locator("#preview .effect strong")).to_have_text(["−68", "+66", "+1", "+1"])
    shot(page, "dispute-new")
    press(page, "提出争议")
    expect(page.locator(".statement img")).to_have_js_property("naturalWidth", 400)
    page.get_by_label("你的留言").fill("录像在https://example.com/v?t=90，请看。")
    press(page, "发表留言")
    expect(page.locator(".timeline li[data-kind]")).to_have_count(2)

    referee = visit(Role.REFEREE, new_page(page.size), "/")
    shot(referee, "dispute-notice")
    referee.get_by_role("link", name="1 起争议等待裁定").click()
    shot(referee, "dispute-list")
    referee.get_by_role("link", name="这一局是南家胡的").click()
    referee.get_by_label("更正牌谱").check()
    referee.get_by_label("裁定理由").fill("四人都确认是南家自摸。")
    shot(referee, "dispute-open")
    press(referee, "作出裁定")
    expect(referee.locator(".decision")).to_contain_text("四人都确认是南家自摸。")
    assert Game.objects.get().totals == [3, 71, -37, -37]
    shot(referee, "dispute-ruled")
    referee.get_by_role("link", name="打印裁定书").click()
    referee.emulate_media(media="print")
    expect(referee.locator(".document")).to_contain_text(game["digest"])
    expect(referee.get_by_role("button")).to_have_count(0)
    shot(referee, "dispute-verdict")

    page.goto("/")
    page.get_by_role("link", name="1 起与你有关的争议有新进展").click()
    page.get_by_role("link", name="争议有新进展").click()
    page.get_by_text("重开这起争议").click()
    page.get_by_label("为什么要重开？").fill("还该罚分。")
    press(page, "确认重开")
    page.get_by_text("撤回这起争议").click()
    press(page, "确认撤回")
    expect(page.get_by_role("heading", level=1)).to_contain_text("已撤回")


def test_an_illegal_move_is_disputed_and_penalised_in_english(new_page, visit, recorder, shot):
    game = send(recorder, example("illegal-game"))
    index, fault = next((n, hand["error"]) for n, hand in enumerate(game["verdict"]["hands"]) if hand["error"])
    path = f"/games/{game['id']}/disputes/new/?hand={index + 1}&move={fault['move'] + 1}"
    page = visit(Role.REFEREE, new_page(locale="en"), path)
    expect(page.locator(".verdict")).to_contain_text(fault["message"])
    page.get_by_label("What do you think is wrong?").fill("That move never happened.")
    page.get_by_label("A move was written down wrongly").check()
    page.get_by_label("Which tile").select_option("9s")
    shot(page, "dispute-move")
    press(page, "Open the dispute")
    expect(page.locator(".move-edits del")).to_have_text("Move 13: South · Discard · 5 characters")
    expect(page.locator(".move-edits ins")).to_have_text("Move 13: South · Discard · 9 bamboo")
    page.get_by_label("An adjustment is made").check()
    page.locator('[name="points_0"]').fill("-10")
    page.get_by_label("Reason for the ruling").fill("It did, and the penalty is ten points.")
    shot(page, "dispute-open")
    press(page, "Give the ruling")
    expect(page.locator(".decision .payments strong")).to_have_text(["−10", "0", "0", "0"])
    shot(page, "dispute-ruled")


def test_a_hand_entered_in_place_of_a_log_keeps_its_side_stakes(page, visit, recorder):
    record = logged()
    record["hands"][0] |= {"side_stakes": [0, 3, 0, 0]}
    visit(Role.REFEREE, page, f"/games/{send(recorder, record)['id']}/hands/1/correct/")
    page.get_by_label("胡牌的人或牌不对").check()
    page.locator('[data-winner][value="1"]').check()
    page.locator('[data-kind][value="points"]').check()
    page.locator("[data-points]").fill("10")
    press(page, "预览影响")
    expect(page.locator("#preview .effect tbody tr").nth(1)).to_contain_text("+39")
