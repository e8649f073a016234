"""How many taps the recorder takes: simulated hands are entered on the real page, at the size of a phone.

python -m benchmarks.recording http://127.0.0.1:8000
"""

import argparse
import shutil
from collections.abc import Iterator
from random import Random
from statistics import median

from playwright.sync_api import Page, expect, sync_playwright

from games import engine
from games.engine.simulation import hide_tiles, simulate_game

SEEN_SEATS = {"no hand seen": (), "one hand seen": (0,), "all four seen": (0, 1, 2, 3)}


def simulated(variant: str, seed: int, seen: tuple[int, ...]) -> engine.Record:
    record = simulate_game(Random(seed), 1, rules={"variant": variant}, evidence="moves")
    return hide_tiles(record, lambda seat: seat not in seen)


def key(tile: str | None) -> str:
    return f'[data-pick="{tile}"]'


def taps_for(hand: engine.Hand) -> Iterator[str]:
    """The selector of each button that enters a hand dealt by East, in which each seat is wholly seen or unseen."""
    deal, moves = hand.deal or [], hand.moves or []
    if hand.indicator:
        yield key(hand.indicator)
    seen = [seat for seat, held in enumerate(deal) if engine.UNSEEN not in held]
    for seat in seen:
        if seat:
            yield f'[data-do="ask_deal"][data-seat="{seat}"]'
        yield from map(key, deal[seat])
    yield '[data-deck="deal"] [data-do="resume"]'
    for index, move in enumerate(moves):
        before = moves[:index]
        if move.type == "discard" or (move.type == "draw" and move.seat in seen):
            yield key(move.tile)
        elif move.type == "draw" and index == len(moves) - 1:
            yield '[data-deck="play"] [data-tile="?"]'
        elif move.type == "bonus":
            yield f'[data-offer="bonus-{move.seat}"]' if engine.is_opening(before) else '[data-offer="bonus"]'
        elif move.type in ("pung", "kong") and before and before[-1].type == "discard":
            yield f'[data-offer="{move.type}-{move.seat}"]'
        elif move.type == "kong":
            yield from ('[data-offer="kong"]', key(move.tile))
        elif move.type == "win":
            yield '[data-offer="win"]'
            if move.seat not in seen:
                yield from map(key, _tiles_to_show(hand, move.seat))
    yield from map(key, hand.horses or ())


def _tiles_to_show(hand: engine.Hand, seat: int) -> list[str]:
    """The winning tile first."""
    rest = list(hand.shown or ())
    drawn = [move.tile for move in (hand.moves or [])[-2:-1] if move.tile and move.seat == seat]
    for tile in drawn:
        rest.remove(tile)
    return drawn + rest


def press(page: Page, selectors: list[str]) -> None:
    """Clicks each button as soon as it is on show. Playwright's own taps wait for animation frames, which is slow."""
    page.wait_for_selector(".recorder-bar [aria-pressed]")  # the script is running
    page.evaluate(
        """async (selectors) => {
          for (const selector of selectors) {
            const button = document.querySelector(selector);
            for (let tries = 0; !button.offsetParent; tries++) {
              if (tries > 3000) throw new Error(`${selector} never appeared`);
              await new Promise((resume) => setTimeout(resume, 10));
            }
            button.click();
          }
        }""",
        selectors,
    )


def enter(page: Page, hand: engine.Hand) -> int:
    """Returns the number of taps up to the result."""
    taps = list(taps_for(hand))
    press(page, taps)
    if (hand.moves or [])[-1].type == "draw":  # the last discard is optional, so the page cannot know that it is over
        taps.append('.recorder-bar [data-show="result"]')
        page.tap(taps[-1])
    expect(page.locator("#uses [data-download]").first).to_be_enabled(timeout=30_000)
    expect(page.locator("#result")).to_be_visible()
    return len(taps)


def downloaded(page: Page) -> engine.Record:
    with page.expect_download() as download:
        page.tap('[data-download="json"]')
    return engine.read_record(download.value.path().read_bytes())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("address")
    parser.add_argument("--hands", type=int, default=10)
    options = parser.parse_args()
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        for variant in engine.VARIANTS:
            for name, seen in SEEN_SEATS.items():
                taps, moves = [], []
                for seed in range(options.hands):
                    [hand] = simulated(variant, seed, seen).hands
                    page = browser.new_page(viewport={"width": 375, "height": 667}, has_touch=True)
                    page.goto(f"{options.address}/recorder/?variant={variant}")
                    taps.append(enter(page, hand))
                    moves.append(len(hand.moves or ()))
                    if downloaded(page).hands[0].moves != hand.moves:
                        raise SystemExit(f"{variant}, {name}, seed {seed}: the page made another log")
                    page.close()
                spread = f"{min(taps)} to {max(taps)}"
                print(f"{variant}, {name}: median {median(moves)} moves, {median(taps)} taps ({spread})", flush=True)


if __name__ == "__main__":
    main()
