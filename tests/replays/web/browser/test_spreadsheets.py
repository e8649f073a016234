"""A secretary imports a sheet on a phone, in Chinese, fixes a row, and undoes the import."""

from django.urls import reverse
from playwright.sync_api import expect

from games.archive.players import create_player
from games.models import Role
from replays.jobs.runner import run_here
from replays.models.jobs import Job

CELLS = "日期\t老张\t李四\t王五\t赵六\t备注\n3/4/2026\t130\t90\t85\t95\n5/4/2026\t112\t96\t96\t98\t换人"
CELLS += "\n合计\t242\t186\t181\t193"


def test_paste_answer_match_confirm_and_undo(page, club, member, sign_in, shot):
    def press(name):
        with page.expect_navigation():
            page.get_by_role("button", name=name).click()
        for job in Job.objects.filter(kind="import", finished_at=None):
            run_here(job)
            page.reload()

    create_player(club, "张三", "Wu")
    sign_in(page, member(club, Role.REFEREE))
    page.goto(reverse("uploads", args=[club.slug]))
    page.get_by_label("粘贴单元格").fill(CELLS)
    shot(page, "import-paste")
    press("上传")

    shot(page, "import-questions")
    page.get_by_label("2026年4月3日", exact=True).check()
    expect(page.get_by_label("每人的起始分是 100 吗")).to_have_value("100")
    press("看预览")

    expect(page.get_by_text("多了 2 分").first).to_be_visible()
    expect(page.get_by_text("可能是张三")).to_be_visible()
    page.get_by_label("老张").select_option(label="张三")
    shot(page, "import-preview")
    assert not club.games.exists()
    press("确认导入")

    shot(page, "import-done")
    assert sorted(str(game.day) for game in club.games.all()) == ["2026-04-03", "2026-04-05"]
    assert club.players.get(name="张三").seats.count() == 2
    report = page.url

    page.goto(reverse("uploads", args=[club.slug]))
    page.get_by_label("粘贴单元格").fill(CELLS.replace("98", "96"))
    press("上传")
    page.get_by_label("2026年4月3日", exact=True).check()
    press("看预览")
    press("确认导入")
    page.get_by_role("link", name="作废旧对局").click()
    expect(page.get_by_label("赵六 -2")).to_be_checked()
    shot(page, "import-left-behind")
    press("作废这些对局")
    assert [game.state for game in club.games.order_by("pk")] == ["finished", "void", "finished"]

    page.goto(report)
    page.get_by_role("link", name="撤销这次导入").click()
    page.get_by_label("理由").or_(page.get_by_label("原因")).fill("传错了")
    shot(page, "import-undo")
    press("作废这些对局")
    expect(page.get_by_text("已作废 1 场")).to_be_visible()
    assert [game.state for game in club.games.order_by("pk")] == ["void", "void", "finished"]
