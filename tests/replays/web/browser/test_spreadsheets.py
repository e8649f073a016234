"""A secretary imports a sheet on a phone, in Chinese, fixes a row, and undoes the import."""

from django.urls import reverse
from playwright.sync_api import expect

from games.archive.players import create_player
from games.models import Role
from replays.jobs.runner import run_here
from replays.models.jobs import Job

CELLS = "日期\t老张\t李四\t王五\t赵六\t备注\n3/4/2026\t130\t90\t85\t95\n5/4/2026\t112\t96\t96\t98\t换人"
CELLS += "\n合计\t242\t186\t181\t193"


def press(page, name):
    with page.expect_navigation():
        page.get_by_role("button", name=name).click()
    for job in Job.objects.filter(kind="import", finished_at=None):
        run_here(job)
        page.reload()


def test_paste_answer_match_and_confirm(page, club, member, sign_in, shot):
    create_player(club, "张三", "Wu")
    sign_in(page, member(club, Role.REFEREE))
    page.goto(reverse("uploads", args=[club.slug]))
    page.get_by_label("粘贴单元格").fill(CELLS)
    shot(page, "import-paste")
    press(page, "上传")

    shot(page, "import-questions")
    page.get_by_label("2026年4月3日", exact=True).check()
    expect(page.get_by_label("每人的起始分是 100 吗")).to_have_value("100")
    press(page, "看预览")

    expect(page.get_by_text("多了 2 分").first).to_be_visible()
    expect(page.get_by_text("可能是张三")).to_be_visible()
    page.get_by_label("老张").select_option(label="张三")
    shot(page, "import-preview")
    assert not club.games.exists()
    press(page, "确认导入")

    shot(page, "import-done")
    assert sorted(str(game.day) for game in club.games.all()) == ["2026-04-03", "2026-04-05"]
    assert club.players.get(name="张三").seats.count() == 2


def test_tap_a_role_upload_again_and_undo(page, club, member, sign_in, shot):
    def upload(*rows):
        page.goto(reverse("uploads", args=[club.slug]))
        cells = "\n".join(["2026年战绩", "日期,张三,李四,王五,赵六,夜宵", *rows]).encode("gbk")
        page.locator("[type=file]").set_input_files({"name": "战绩.csv", "mimeType": "text/csv", "buffer": cells})
        press(page, "上传")

    sign_in(page, member(club, Role.REFEREE))
    rows = ["3月1日,30,-10,-14,-6,40", "3月8日,-8,24,-7,-9,35", "3月15日,5,5,-20,10,", "3月22日,1,1,1,-3,"]
    upload(*rows)
    page.get_by_label("第 6 行").select_option(label="不用")
    expect(page.get_by_text("新增 3 场")).to_be_visible()
    page.get_by_label("F 列").select_option(label="玩家")
    expect(page.get_by_text("2 场合计不为零")).to_be_visible()
    shot(page, "import-unbalanced")
    page.get_by_label("F 列").select_option(label="备注")
    expect(page.get_by_text("0 → +27")).to_be_visible()
    shot(page, "import-sheet")
    press(page, "确认导入")
    before = sorted(club.games.values_list("totals", flat=True))

    upload("3月1日,32,-12,-14,-6,40", *rows[2:], "3月29日,2,2,-1,-3,")
    page.get_by_label("作废对局").check()
    shot(page, "import-gone")
    press(page, "看预览")
    expect(page.get_by_text("新增 1 场，更正 1 场，未变 1 场，少了 1 场")).to_be_visible()
    shot(page, "import-again")
    press(page, "确认导入")

    page.get_by_role("link", name="撤销这次导入").click()
    page.get_by_label("理由").or_(page.get_by_label("原因")).fill("传错了")
    shot(page, "import-undo")
    press(page, "撤销这次导入")
    expect(page.get_by_text("已作废 1 场")).to_be_visible()
    expect(page.get_by_text("各人总分")).to_be_hidden()
    assert sorted(club.games.filter(state="finished").values_list("totals", flat=True)) == before


def test_big5_is_chosen_under_the_sheet_and_corrects_the_same_source(page, club, member, sign_in, shot):
    sign_in(page, member(club, Role.RECORDER))
    for figures, changes in (("-8,24,-16", "新增 2 场"), ("-9,25,-16", "新增 0 场，更正 1 场")):
        page.goto(reverse("uploads", args=[club.slug]))
        cells = f"日期,陳大文,黃志強,張國榮\n2026/3/1,30,-10,-20\n2026/3/8,{figures}".encode("big5")
        page.locator("[type=file]").set_input_files({"name": "戰績.csv", "mimeType": "text/csv", "buffer": cells})
        press(page, "上传")
        shot(page, "import-garbled")
        page.get_by_label("文字编码").select_option("big5")
        expect(page.get_by_role("rowheader", name="陳大文")).to_be_visible()
        expect(page.get_by_text(changes)).to_be_visible()
        press(page, "确认导入")
    assert sorted(club.games.values_list("totals", flat=True)) == [[-9, 25, -16], [30, -10, -20]]
