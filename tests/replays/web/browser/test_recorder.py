import time
from itertools import groupby

import pytest
from msgspec.structs import replace
from playwright.sync_api import expect

from benchmarks.recording import downloaded, enter, key, press, simulated, taps_for
from games import engine
from games.archive.contents import content_of
from games.archive.live import add_hand
from games.disputes.discussion import open_dispute
from games.disputes.history import current_assessment
from games.models import Dispute
from tests.records import reported
from tests.replays.web.records import store

START = '[data-deck="deal"] [data-do="resume"]'
SCREEN = "**/recorder/screen/"
# East's hand wins on 8p for 6 points.
SHORT_LOG = (
    "翻牌: 南\n东家: 234567万 34567筒 99筒 北\n东家 打 北\n南家 打 1条\n西家 打 2条\n北家 打 3条\n东家 摸 8筒 胡\n"
)


@pytest.fixture
def phone(new_page):
    page = new_page()
    page.set_viewport_size({"width": 375, "height": 667})
    return page


def tap(page, *targets):
    """Tiles by name, and anything else by selector."""
    for are_tiles, run in groupby(targets, engine.TILE_NAMES.__contains__):
        if are_tiles:
            press(page, list(map(key, run)))
        else:
            for selector in run:
                page.tap(selector)


def show(page, view):
    page.tap(f'.recorder-bar [data-show="{view}"][aria-pressed]')  # set once the script is running
    expect(page.locator("#recorder[data-busy]")).to_have_count(0)


def log_of(page):
    show(page, "result")
    return [f"{move.seat} {move.type} {move.tile}" for move in downloaded(page).hands[0].moves if move.tile != "?"]


def type_log(page, text):
    show(page, "text")
    page.fill("#text", text)
    page.get_by_role("button", name="采用这段文本").tap()


@pytest.mark.parametrize(("variant", "seen"), [("zongyang", (0,)), ("hongzhong", ())])
def test_a_simulated_hand_is_tapped_in_scored_and_replayed(phone, shot, variant, seen):
    record = simulated(variant, 3, seen)
    phone.goto("/")
    phone.get_by_role("link", name="录谱", exact=True).tap()
    if variant == "hongzhong":
        phone.get_by_role("link", name="红中").tap()
        phone.wait_for_url("**?variant=hongzhong")
    enter(phone, record.hands[0])
    assert downloaded(phone).hands[0] == replace(record.hands[0], claim=None, dealer=None)
    expect(phone.locator("#result .points")).to_have_text(str(engine.verify(record).hands[0].points))
    shot(phone, f"recorder-result-{variant}")
    show(phone, "table")
    for part in ("#board", ".palette", '[data-deck="play"]'):
        expect(phone.locator(part)).to_be_in_viewport(ratio=0.99)
    shot(phone, f"recorder-table-{variant}")

    show(phone, "result")
    phone.get_by_role("link", name="看回放").tap()
    expect(phone.locator("#position")).to_have_text(f"0 / {len(record.hands[0].moves)}")
    phone.get_by_label("显示胡牌提示").check()
    expect(phone.locator("#hints [data-headline]")).to_be_visible()


def test_only_possible_claims_are_offered(phone, shot):
    phone.goto("/recorder/")
    expect(phone.locator("#prompt")).to_have_text("请点翻牌")
    shot(phone, "recorder-start")
    tap(phone, "S", *engine.names_of(engine.parse_tiles("11234567m34567pN")))
    expect(phone.locator("#tray button")).to_have_count(14)
    shot(phone, "recorder-deal")
    tap(phone, START, key("N"), key("1m"))
    expect(phone.locator("#prompt")).to_have_text("西家打……")
    # East holds two, and a fourth is all that the others could have.
    expect(phone.locator("#claims .offered")).to_have_attribute("data-offer", "pung-0")
    shot(phone, "recorder-claim")
    tap(phone, "#claims .offered")
    expect(phone.locator(".bottom .meld .tile")).to_have_count(3)


def test_an_illegal_move_is_explained_and_can_be_kept_or_repaired(phone, shot):
    phone.goto("/recorder/")
    tap(phone, "S", *engine.names_of(engine.parse_tiles("234567m3456799pN")), START, "E")
    expect(phone.locator("#fault")).to_contain_text("第 1 步")
    expect(phone.locator(".offending .illegal")).to_have_attribute("data-tile", "E")
    expect(phone.locator("#fault .repairs button").first).to_be_visible()
    shot(phone, "recorder-fault")
    phone.get_by_role("button", name="当时如此，保留").tap()
    expect(phone.locator("#fault")).to_have_count(0)
    tap(phone, "1s", "2s", "3s", "8p", '[data-offer="win"]')
    expect(phone.locator("#result")).to_contain_text("有违规")
    expect(phone.locator("#result .repairs button").first).to_be_visible()
    shot(phone, "recorder-repairs")
    phone.locator("#result .repairs button").first.tap()
    expect(phone.locator("#result .points")).to_have_text("6")


def test_earlier_moves_are_changed_inserted_removed_and_undone(phone, shot):
    phone.goto("/recorder/")
    tap(phone, "S", START, "1m", "2m", "4m", "9p", ".keys [data-undo]")
    show(phone, "moves")
    shot(phone, "recorder-moves")
    tap(phone, '[data-do="change"][data-number="0"]')
    expect(phone.locator('[data-offer="action-discard"]')).to_have_attribute("aria-pressed", "true")
    shot(phone, "recorder-change")
    tap(phone, "1p")
    show(phone, "moves")
    tap(phone, '[data-do="change"][data-number="3"]', '[data-do="insert"]', '[data-offer="pung-0"]', "3m")
    tap(phone, "7s", "#stop-inserting")
    moves = ["0 discard 1p", "1 discard 2m", "0 pung 2m", "0 discard 3m", "1 discard 7s", "2 discard 4m"]
    assert log_of(phone) == moves
    show(phone, "moves")
    phone.locator(".log button").last.tap()
    tap(phone, '[data-do="remove"]')
    assert log_of(phone) == moves[:-1]


@pytest.mark.main_flow
def test_text_with_a_mistake_survives_a_reload_and_is_put_right(phone, shot):
    phone.goto("/recorder/")
    text = "玩家: 甲 乙 丙 丁\n规则: base_points=2\n" + SHORT_LOG
    type_log(phone, text.replace("2条", "2桶桶"))
    expect(phone.locator("#text-fault")).to_contain_text("第 7 行")
    shot(phone, "recorder-text")
    phone.reload()
    expect(phone.locator("#text")).to_have_value(text.replace("2条", "2桶桶"))
    type_log(phone, text)
    expect(phone.locator("#result .payments .winner")).to_contain_text("+24")
    phone.reload()
    expect(phone.locator("#result h3")).to_contain_text("甲")


def test_taps_made_while_the_server_is_slow_or_away_all_count_in_order(phone):
    [hand] = simulated("zongyang", 3, (0,)).hands
    taps, held = list(taps_for(hand)), []
    phone.allowed_errors += ["ERR_FAILED", "429"]
    phone.goto("/recorder/")
    press(phone, taps[:30])
    expect(phone.locator("#recorder[data-busy]")).to_have_count(0)
    phone.route(SCREEN, lambda route: held.append(route))
    tap(phone, *taps[30:40], "9p", ".keys [data-undo]")
    expect(phone.locator("#waiting")).to_contain_text("10")
    [late] = held
    late.abort()
    phone.unroute(SCREEN)
    phone.route(SCREEN, lambda route: route.abort())
    phone.reload()
    expect(phone.locator("#trouble")).to_contain_text("可以接着点")
    phone.unroute(SCREEN)
    phone.route(SCREEN, lambda route: route.fulfill(status=429), times=1)
    press(phone, taps[40:])
    expect(phone.locator("#result")).to_be_visible()
    assert downloaded(phone).hands[0].moves == hand.moves


def test_a_burst_of_taps_makes_few_requests(phone):
    requests, started = [], time.monotonic()
    phone.on("request", lambda request: request.method == "POST" and requests.append(request))
    phone.goto("/recorder/")
    press(phone, [key("S"), START, *map(key, engine.TILE_NAMES[:27])])
    expect(phone.locator("#last-move")).to_contain_text("53.")
    # One in 300 ms, which conftest.py shortens to 60.
    assert len(requests) <= (time.monotonic() - started) / 0.06 + 1


def test_a_log_goes_into_an_open_game_under_its_rules(phone, club, member, sign_in):
    game = store(club, rules={"base_points": 1})
    sign_in(phone, member(club, "recorder"))
    phone.goto(f"/games/{game.public_id}/sheet/")
    phone.get_by_role("link", name="逐步录下一局").tap()
    type_log(phone, SHORT_LOG)
    expect(phone.locator("#result .payments .winner")).to_contain_text("+21")
    phone.get_by_role("button", name="记入记分表").tap()
    phone.wait_for_url("**/sheet/")
    game.refresh_from_db()
    assert [(hand.evidence, hand.points) for hand in content_of(game).verdict.hands] == [("observed", 6)]


def test_an_old_draft_is_offered_and_replaces_a_stored_hand_only_after_a_preview(
    phone, club, member, sign_in, actor, shot
):
    game = store(club)
    sign_in(phone, member(club, "recorder"))
    phone.goto(f"/games/{game.public_id}/hands/1/record/")
    type_log(phone, SHORT_LOG)
    expect(phone.locator("#result .points")).to_have_text("6")
    for seat in (1, 2):
        add_hand(game, engine.read_hand(reported(seat=seat, points=9)), actor)

    phone.reload()
    expect(phone.locator("#unsaved")).to_contain_text("有过改动")
    shot(phone, "recorder-unsaved")
    phone.get_by_role("button", name="接着用它").tap()
    expect(phone.locator("#result")).to_contain_text("算分有误")
    phone.locator("#save").tap()
    expect(phone.locator("#review .hand-changes > li")).to_contain_text(["第 1 局", "第 2 局"])
    shot(phone, "recorder-review")
    assert content_of(game).verdict.hands[0].winner == 1
    phone.get_by_role("button", name="确认修改").tap()
    phone.wait_for_url("**/sheet/")
    assert [hand.winner for hand in content_of(game).verdict.hands] == [0, 2]


def test_a_log_recorded_before_signing_in_becomes_a_disputes_proposal(phone, club, member, sign_in, shot):
    game = store(club, hands=[{"winner": 0, "claim": {"points": 9}}])
    phone.goto("/recorder/")
    type_log(phone, "玩家: 甲 乙 丙 丁\n" + SHORT_LOG)
    expect(phone.locator("#result")).to_be_visible()
    sign_in(phone, member(club, "viewer"))
    phone.goto(f"/games/{game.public_id}/disputes/new/?hand=1")
    phone.fill('[name="statement"]', "视频里只有六分。")
    phone.get_by_role("link", name="逐步录谱").tap()
    phone.get_by_role("button", name="用之前录好的牌谱").tap()
    phone.get_by_role("button", name="用它提出争议").tap()
    expect(phone.locator('[name="statement"]')).to_have_value("视频里只有六分。")
    shot(phone, "recorder-proposal")
    phone.locator(".correcting .button.primary").tap()
    phone.wait_for_url("**/disputes/*/")
    assert current_assessment(Dispute.objects.get()).proposal.verdict.points == 6


def test_a_log_attached_to_a_dispute_is_used_in_the_ruling(phone, club, member, sign_in, actor, shot):
    game = store(club, hands=[{"winner": 0, "claim": {"points": 9}}])
    dispute = open_dispute(game, actor, hand=0, statement="分数不对。")
    sign_in(phone, member(club, "viewer"))
    phone.goto(f"/disputes/{dispute.public_id}/")
    phone.get_by_role("link", name="逐步录谱").tap()
    type_log(phone, SHORT_LOG)
    phone.get_by_role("button", name="附到这条争议里").tap()
    link = phone.locator('a[href*="/record/?log="]').get_attribute("href")
    expect(phone.locator(".timeline .payments .winner")).to_contain_text("+18")
    shot(phone, "recorder-attached")

    sign_in(phone, member(club, "referee"))
    phone.goto(link)
    phone.get_by_role("button", name="用于裁定").tap()
    phone.fill('#rule [name="reason"]', "以视频为准。")
    phone.on("dialog", lambda dialog: dialog.accept())
    phone.locator("#rule .button.primary").tap()
    expect(phone.locator(".decision")).to_be_visible()
    game.refresh_from_db()
    assert content_of(game).verdict.totals == [18, -6, -6, -6]


def test_a_repairs_tiles_are_in_sight_and_can_be_picked(phone):
    phone.goto("/recorder/")
    tap(phone, "S", *engine.names_of(engine.parse_tiles("234567m3456799pN")), START, "E")
    last = phone.locator("#fault .tray-tiles").first.locator("button").last
    expect(last).to_be_in_viewport(ratio=1)
    tile = last.locator(".tile").get_attribute("data-tile")
    last.tap()
    assert log_of(phone) == [f"0 discard {tile}"]


def test_the_buttons_are_those_of_the_table_that_was_chosen_or_pasted(phone):
    phone.goto("/recorder/?variant=hongzhong")
    phone.get_by_role("link", name="3 人一桌").tap()
    phone.get_by_role("link", name="枞阳麻将").tap()
    phone.wait_for_url("**?variant=zongyang&seats=3")
    type_log(phone, "玩家: 甲、乙\n\n翻牌: 南\n东家 打 1条\n")
    expect(phone.locator("#claims button")).to_have_text(["东碰", "东杠", "西碰", "西杠"])
    phone.get_by_role("button", name="西家 碰").tap()
    assert log_of(phone) == ["0 discard 1s", "1 pung 1s"]
