"""What a scorer does on the sheet."""

from playwright.sync_api import expect

from games import engine
from games.archive.contents import content_of
from games.archive.live import add_hand
from games.clubs.access import Actor
from tests.replays.web.records import store

# With the indicator S: win 1, one suit missing 1, concealed 3, hard 1.
SIX_POINT_TAPS = "S 2m 3m 4m 5m 6m 7m 3p 4p 5p 9p 9p 6p 7p 8p"
# The same with all three suits.
FALSE_WIN_TAPS = "S 2m 3m 4m 5s 6s 7s 3p 4p 5p 9p 9p 6p 7p 8p"
CENTRE = "(element) => ((box) => [box.x + box.width / 2, box.y + box.height / 2])(element.getBoundingClientRect())"
PRESS_TILES = """(palette, tiles) => {
    if (!palette.offsetParent) throw new Error("The palette is hidden.");
    for (const tile of tiles) palette.querySelector(`[data-pick="${tile}"]`).click();
}"""


def open_game(club, *hands, **record):
    game = store(club, **record)
    for hand in hands:
        add_hand(game, engine.read_hand(hand, game.variant), Actor.operator())
    return game


def choose(page, part, value):
    page.locator(f'[data-{part}][value="{value}"]').check()


def touch(page, selector):
    """A finger on the screen. Unlike Playwright's own tap, this never scrolls and waits for no animation frame."""
    x, y = page.locator(selector).evaluate(CENTRE)
    page.touchscreen.tap(x, y)


def tap(page, tiles):
    """One script presses all the keys, which is ten times quicker. test_speed.py shows that a finger reaches each."""
    page.locator(".palette").evaluate(PRESS_TILES, tiles.split())


def key_in(page, number):
    for digit in str(number):
        page.locator(f'.keypad [data-key="{digit}"]').click(force=True)


def enter_tiles(page, seat, taps):
    choose(page, "kind", "tiles")
    choose(page, "winner", seat)
    tap(page, taps)


def enter_points(page, seat, points):
    choose(page, "kind", "points")
    choose(page, "winner", seat)
    key_in(page, points)


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def save(page):
    page.locator("#save").click()


def act_on_hand(page, number, action):
    press(page, f"第 {number} 局")
    press(page, action)


def go_offline(page):
    expect(page.locator(".desk-bar")).to_contain_text("坐庄")
    page.allowed_errors.append("net::ERR_")
    page.context.set_offline(True)


def expect_totals(page, *totals):
    expect(page.locator(".totals strong")).to_have_text(list(totals))


def expect_payments(page, *payments):
    expect(page.locator(".totals small")).to_have_text(list(payments))


def expect_status(page, sentence):
    expect(page.locator("#preview")).to_contain_text(sentence)


def stored(game):
    game.refresh_from_db()
    return content_of(game)


def stored_deltas(game):
    return [hand.deltas for hand in stored(game).verdict.hands]
