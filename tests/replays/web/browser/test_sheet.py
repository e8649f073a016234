import pytest
from playwright.sync_api import expect

from games import engine
from games.archive.contents import content_of
from games.archive.open_games import add_hand
from games.archive.players import create_player
from games.models import Game, Role
from tests.replays.web.records import NAMES, SCRIPT, SIX_POINTS, store


@pytest.fixture
def scorer(club, member):
    return member(club, Role.RECORDER)


@pytest.fixture
def open_sheet(scorer, sign_in):
    def open_on(page, game):
        sign_in(page, scorer)
        page.on("dialog", lambda dialog: dialog.accept())
        page.goto(f"/games/{game.public_id}/sheet/")
        return page

    return open_on


def choose(page, part, value):
    page.locator(f'[data-{part}][value="{value}"]').check()


def enter_tiles(page, seat, spelling, indicator=None):
    choose(page, "kind", "tiles")
    choose(page, "winner", seat)
    if indicator:
        page.locator(f'[data-pick="{indicator}"]').click()
    page.locator("[data-typed]").fill(spelling)
    page.keyboard.press("Enter")
    expect(page.locator("[data-typed]")).to_have_value("")


def enter_points(page, seat, points):
    choose(page, "kind", "points")
    choose(page, "winner", seat)
    page.locator("[data-points]").fill(str(points))


def save(page):
    page.locator("#save").click()


def expect_totals(page, *totals):
    expect(page.locator(".totals strong")).to_have_text(list(totals))


def stored_deltas(game):
    game.refresh_from_db()
    return [hand.deltas for hand in content_of(game).verdict.hands]


def test_an_evening_is_recorded(page, club, scorer, sign_in, shot):
    regular = create_player(club, NAMES[0], "test")
    create_player(club, "大刘", "test")
    sign_in(page, scorer)
    page.on("dialog", lambda dialog: dialog.accept())
    page.goto(f"/clubs/{club.slug}/sheet/")
    page.get_by_role("button", name=NAMES[0]).click()
    for seat, name in zip(["南家", "西家", "北家"], NAMES[1:], strict=True):
        page.get_by_role("textbox", name=seat).fill(name)
    page.reload()
    shot(page, "sheet-start")
    page.get_by_role("button", name="开始记分").click()

    enter_tiles(page, 0, "234m567m345p99p678p", indicator="S")
    page.locator("[data-points]").fill("5")
    page.reload()
    expect(page.locator("#preview .payments strong")).to_have_text(["+18", "−6", "−6", "−6"])
    expect(page.locator("#preview")).to_contain_text("算分有误")
    shot(page, "sheet-preview")
    save(page)
    expect(page.locator(".totals")).to_contain_text("连庄 1")
    choose(page, "kind", "exhausted")
    save(page)
    expect(page.locator(".totals")).to_contain_text("连庄 2")
    enter_points(page, 1, 40)
    save(page)
    expect(page.locator(".totals")).to_contain_text(f"{SCRIPT} 坐庄")

    page.get_by_role("button", name="撤回上一局").click()
    expect(page.locator("[data-points]")).to_have_value("40")
    page.locator("[data-points]").fill("4")
    save(page)
    expect_totals(page, "+11", "+9", "−10", "−10")
    shot(page, "sheet")

    game = Game.objects.get()
    page.get_by_role("button", name="结束对局").click()
    page.wait_for_url(f"**/games/{game.public_id}/")
    assert stored_deltas(game) == [[18, -6, -6, -6], [0, 0, 0, 0], [-7, 15, -4, -4]]
    assert (game.state, game.seats.get(seat=0).player) == ("finished", regular)


def test_hongzhong_has_horses_and_kong_payments(page, club, open_sheet, shot):
    game = store(club, rules={"variant": "hongzhong"})
    open_sheet(page, game)
    enter_tiles(page, 2, "234m57m中345p678s99s")
    for horse in ["1m", "5p", "3s", "2p"]:
        page.locator(f'[data-pick="{horse}"]').click()
    page.get_by_role("button", name="加一个杠").click()
    page.get_by_label("谁付分").select_option("3")
    expect(page.locator("#preview .payments strong")).to_have_text(["−2", "−3", "+9", "−4"])
    shot(page, "sheet-hongzhong")
    save(page)
    expect(page.locator(".totals")).to_contain_text("老周 坐庄")
    assert stored_deltas(game) == [[-2, -3, 9, -4]]


def test_hands_saved_with_no_connection_survive_a_reload_and_arrive_in_order(page, club, open_sheet, shot):
    game = store(club)
    open_sheet(page, game).allowed_errors.append("net::ERR_")
    page.context.set_offline(True)
    for seat, points in [(0, 5), (1, 7)]:
        enter_points(page, seat, points)
        save(page)
    enter_points(page, 2, 9)
    expect(page.locator("#outbox li")).to_have_text(["阿芳 胡牌 · 5 分", f"{SCRIPT} 胡牌 · 7 分"])
    shot(page, "sheet-offline")

    # The connection lasts just long enough to load the page again.
    page.route("**/api/**", lambda route: route.abort())
    page.context.set_offline(False)
    page.reload()
    expect(page.locator("#outbox li")).to_have_count(2)
    expect(page.locator("#outbox")).to_contain_text("网络断了")
    page.context.set_offline(True)
    page.unroute("**/api/**")
    assert stored_deltas(game) == []

    page.context.set_offline(False)
    expect_totals(page, "+7", "+17", "−12", "−12")
    save(page)
    expect(page.locator(".history tbody tr")).to_have_count(3)
    assert stored_deltas(game) == [[15, -5, -5, -5], [-8, 22, -7, -7], [-9, -9, 27, -9]]


def test_a_hand_whose_answer_was_lost_is_saved_once(new_page, club, open_sheet):
    game = store(club)
    page = open_sheet(new_page(), game)
    page.allowed_errors.append("net::ERR_")
    page.evaluate(
        """() => {
            const send = window.fetch;
            window.fetch = async (url, options) => {
                const answer = await send(url, options);
                if (url.endsWith("/hands/")) throw new TypeError("The answer never came.");
                return answer;
            };
        }"""
    )
    enter_points(page, 0, 5)
    save(page)
    expect(page.locator("#outbox")).to_contain_text("网络断了")
    assert len(stored_deltas(game)) == 1
    page.reload()
    expect(page.locator("#news")).to_have_text("第 1 局已保存。")
    expect(page.locator("#outbox")).to_be_hidden()
    assert len(stored_deltas(game)) == 1


def test_a_hand_outlives_the_session(new_page, club, scorer, sign_in, open_sheet):
    game = store(club)
    page = open_sheet(new_page(), game)
    page.allowed_errors.append("status of 404")
    enter_points(page, 0, 5)
    expect(page.locator("#save")).to_be_enabled()
    page.context.clear_cookies(name="sessionid")
    save(page)
    expect(page.locator("#outbox")).to_contain_text("重新登录")
    sign_in(page, scorer)
    page.reload()
    expect_totals(page, "+15", "−5", "−5", "−5")


@pytest.mark.parametrize(("decision", "hands"), [("丢弃", 1), ("作为下一局保存", 2)])
def test_of_two_phones_entering_at_once_the_second_is_asked(new_page, club, open_sheet, shot, decision, hands):
    game = store(club)
    first, second = open_sheet(new_page(), game), open_sheet(new_page(), game)
    second.allowed_errors.append("status of 412")
    enter_points(second, 0, 5)
    enter_points(first, 0, 5)
    save(first)
    expect_totals(first, "+15", "−5", "−5", "−5")
    # Seeing the other phone's hand arrive must not make this one look like the next.
    second.reload()
    save(second)
    expect(second.locator("#outbox")).to_contain_text("另一台设备")
    shot(second, "sheet-conflict")
    second.get_by_role("button", name=decision).click()
    expect(second.locator("#outbox")).to_be_hidden()
    assert len(stored_deltas(game)) == hands


@pytest.mark.parametrize(
    "hand",
    [
        {"showdown": SIX_POINTS | {"seat": 1, "bonus_tiles": 7, "chain": 2}, "claim": {"items": {"hard": 1}}},
        {"dealer": 0, "winner": 3, "claim": {"points": 0, "deltas": [0, -2, -2, 4]}, "metadata": {"by": "app"}},
    ],
)
def test_a_hand_taken_back_and_saved_untouched_is_the_same_hand(new_page, club, actor, open_sheet, hand):
    game = store(club)
    before = add_hand(game, engine.read_hand(hand), actor).canonical
    page = open_sheet(new_page(), game)
    page.get_by_role("button", name="撤回上一局").click()
    expect(page.locator(".history .empty")).to_be_visible()
    save(page)
    expect(page.locator("#news")).to_have_text("第 1 局已保存。")
    assert content_of(game).canonical == before


def test_namesakes_are_told_apart(new_page, club, scorer, sign_in):
    namesakes = [create_player(club, "小王", "test") for _ in range(2)]
    page = new_page()
    sign_in(page, scorer)
    page.goto(f"/clubs/{club.slug}/sheet/")
    for player in reversed(namesakes):
        page.get_by_role("button", name=player.public_id[:4]).click()
    page.get_by_role("textbox", name="西家").fill("老周")
    page.get_by_role("textbox", name="北家").fill("小林")
    page.keyboard.press("Enter")
    expect(page.locator(".totals")).to_be_visible()
    assert [seat.player for seat in Game.objects.get().seats.order_by("seat")[:2]] == namesakes[::-1]
