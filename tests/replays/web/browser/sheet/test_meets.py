"""An evening with a substitute, and its result, on a small phone over plain HTTP."""

from playwright.sync_api import expect

from games import engine
from games.archive.adjustments import make_adjustment
from games.archive.live import add_hand
from games.archive.meets import create_meet
from games.archive.sharing import share
from replays.standings.upkeep import bring_up_to_date
from tests.records import PLAYERS, logged, reported
from tests.replays.web.browser.sheet.steps import enter_points, expect_status, press, save
from tests.transfers import stored


def win(page, seat, points, number):
    enter_points(page, seat, points)
    save(page)
    expect_status(page, f"第 {number} 局")
    expect(page.locator(".hand-row")).to_have_count(number)


def pasted(page):
    page.evaluate("document.body.append(Object.assign(document.createElement('textarea'), {id: 'chat'}))")
    page.locator("#chat").press("Control+v")
    return page.locator("#chat").input_value()


def test_an_evening_with_a_substitute_is_added_up_and_shared(phone, new_page, shot, club):
    page = phone()
    page.goto("/clubs/riverside/")
    shot(page, "meet-games")
    page.get_by_role("link", name="活动", exact=True).click()
    page.locator("[name=name]").fill("周五牌局")
    press(page, "创建活动")
    page.locator("main").get_by_role("link", name="开一桌").click()
    for seat, name in enumerate(["阿芳", "老周", "小林", "大刘"]):
        page.locator("[name=player]").nth(seat).fill(name)
    press(page, "开始记分")
    win(page, 0, 10, 1)
    press(page, "换人")
    page.get_by_role("radio", name="老周").check()
    page.locator("[name=players]").fill("阿强")
    shot(page, "meet-swap")
    press(page, "换人，接着打")
    expect(page.locator("#hands")).to_have_attribute("data-streak", "1")
    win(page, 1, 8, 1)

    first, second = club.games.order_by("pk")
    evening = dict(zip(["阿芳", "老周", "小林", "大刘"], first.totals, strict=True))
    for name, points in zip(["阿芳", "阿强", "小林", "大刘"], second.totals, strict=True):
        evening[name] = evening.get(name, 0) + points
    for name, points in evening.items():
        row = page.locator("#evening").get_by_role("row", name=name)
        expect(row.locator("strong")).to_have_text(f"{points:+}".replace("-", "−"))
    shot(page, "meet-sheet")
    press(page, "结束对局")
    page.wait_for_url(f"**/games/{second.public_id}/")
    page.get_by_role("link", name="周五牌局").click()
    shot(page, "meet")
    page.get_by_role("link", name="分享战绩").click()
    shot(page, "meet-card")
    press(page, "生成链接")
    link = page.locator("code.secret").inner_text()
    shot(page, "meet-link")
    assert page.evaluate("navigator.clipboard") is None
    press(page, "复制为文字")
    title, _summary, *rows, last = pasted(page).splitlines()
    assert (title, last) == ("周五牌局", link)
    assert {row.split()[1]: int(row.split()[2]) for row in rows} == evening

    guest = new_page()
    guest.allowed_errors.append("404")
    guest.goto(link)
    shot(guest, "meet-shared")
    guest.locator(".result-links a").last.click()
    shot(guest, "meet-shared-game")
    guest.locator(".result-links a").first.click()
    expect(guest.locator("#result")).to_contain_text("阿强")
    press(page, "撤销链接")
    expect(page.get_by_text("链接已撤销")).to_be_visible()
    assert guest.reload().status == 404

    bring_up_to_date(club)
    page.goto(f"/clubs/riverside/leaderboard/?meet={first.meet.public_id}")
    for name, points in evening.items():
        expect(page.get_by_role("row", name=name).first).to_contain_text(f"{points:+}".replace("-", "−"))
    shot(page, "meet-board")


def test_a_meets_page_and_its_link_follow_the_open_tables(phone, new_page, shot, club, actor):
    meet, member, guest = create_meet(club, actor, "周五牌局"), phone(), new_page()
    member.goto(f"/clubs/riverside/meets/{meet.public_id}/")
    guest.goto(f"/shared/{share(meet, actor)[0].secret}/")
    game = stored(club, {"players": PLAYERS, "meet": meet.public_id})
    add_hand(game, engine.read_hand(reported(seat=0, points=5)), actor)
    expect(member.get_by_role("row", name=PLAYERS[0])).to_contain_text("+15")
    expect(guest.locator("#card li").first).to_contain_text("+15")
    expect(guest.locator(".result-links a[href]")).to_have_count(0)
    shot(guest, "meet-shared-open")


def test_a_card_and_its_buttons_fit_one_screen(phone, shot, club, actor):
    """At its tallest: a title of two lines, both notes, and each layout's most players."""
    page, meet = phone(), create_meet(club, actor, "枞阳县老年活动中心二〇二六年迎新春麻将友谊赛暨年终总决赛第一轮")
    for table in range(5):
        names = [f"{'欧阳名字特别长的一位玩家' if seat == 2 else '玩家'}{table}{seat}" for seat in range(8)]
        stored(club, {"players": names[:4], "meet": meet.public_id})
        totals = [(table + 1) * points for points in (1234, 56, 7, 0, 0, -7, -56, -1234)]
        body = {"players": names, "totals": totals, "played_at": f"2026-03-1{table}", "meet": meet.public_id}
        game = stored(club, body)
        make_adjustment(club, actor, player=game.seats.first().player, points=-1, reason="Late.", game=game)
        page.goto(f"/clubs/riverside/meets/{meet.public_id}/result/")
        expect(page.locator("#card li")).to_have_count(min(8 * (table + 1), 32))
        shot(page, f"card-{8 * (table + 1)}")
        expect(page.locator("#card")).to_be_in_viewport(ratio=1)
        expect(page.locator(".result-actions")).to_be_in_viewport(ratio=1)
    expect(page.locator(".result-rows li")).to_have_count(40)


def test_a_shared_replay_plays_and_gives_hints(new_page, shot, club, actor):
    guest = new_page()
    guest.goto(f"/shared/{share(stored(club, logged()), actor)[0].secret}/")
    guest.locator(".result-links a").click()
    guest.locator("[data-go=on]").click()
    guest.locator("#hinting").check()
    expect(guest.locator("#hints .name")).to_be_visible()
    shot(guest, "shared-replay")
