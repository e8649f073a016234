"""A hand that shows each scoring item, written as the calculator's address. The engine scores them."""

from urllib.parse import parse_qsl

from django.urls import reverse

from games import engine
from replays.pages.table.address import hand_in

_PLAIN = "indicator=S&tiles=234m567m345p678p99p&winning_tile=8p"
_WAITING = "indicator=3s&tiles=234m567m345p678p4s9p&winning_tile=9p"

EXAMPLES = {
    "zongyang": {
        "win": "indicator=S&tiles=234m567m345p99p&melds=pung:7p&winning_tile=5p",
        "missing_suits": "indicator=S&tiles=123s456s234p678pEE&winning_tile=6s",
        "concealed": "indicator=3s&tiles=234m57m4s345p678p99p&winning_tile=8p",
        "hard": _PLAIN,
        "nine_tiles": "indicator=S&tiles=123m345m666m234p88p&winning_tile=4p",
        "replacements": "indicator=S&tiles=234m567m345p99p&melds=claimed_kong:7p&winning_tile=5p&bonus_tiles=1",
        "any_tile_wait": _WAITING,
        "kong_bloom": "indicator=S&tiles=234m567m345p99p&melds=concealed_kong:7p&winning_tile=5p&chain=1",
        "direct_call": f"{_WAITING}&bonus_tiles=1&chain=1",
        "red_dragons": "indicator=S&tiles=234m567m345p99pCCC&winning_tile=5p",
        "white_dragons": "indicator=S&tiles=234m567m345p99p&melds=pung:P&winning_tile=5p",
        "half_flush": "indicator=3s&tiles=123p345p678pEEENN&winning_tile=8p",
        "full_flush": "indicator=S&tiles=123s234s567s777s99s&winning_tile=4s",
        "all_honours": "indicator=3s&tiles=EEESSSWWWNN4sPP&winning_tile=W",
        "seven_pairs": "indicator=S&tiles=1133m5588m2266pEE&winning_tile=6p",
        "luxury_seven_pairs": "indicator=S&tiles=1111m5588m2266pEE&winning_tile=6p",
        "straight": "indicator=3s&tiles=12346789m4s234p77p&winning_tile=9m",
        "thirteen_scattered": "indicator=3s&tiles=147m258pESWNCFP4s&winning_tile=N",
        "heavenly": "indicator=S&tiles=234m567m345p678p99p&heavenly=true",
        "wild_discard": f"{_PLAIN}&wild_run=1",
    },
    "hongzhong": {
        "win": "variant=hongzhong&tiles=234m57mC345p678s99s&horses=2m3p4s8s",
        "horses": "variant=hongzhong&tiles=234m57mC345p678s99s&horses=1m5p3s9p",
    },
}
_SHOWPIECES = {"zongyang": "straight", "hongzhong": "horses"}


def example_address(variant: str, item: str = "") -> str:
    return f"{reverse('calculator')}?{EXAMPLES[variant][item or _SHOWPIECES[variant]]}"


def example_hand(variant: str, item: str) -> engine.ScoreRequest:
    return engine.read_score_request(hand_in(dict(parse_qsl(EXAMPLES[variant][item]))))
