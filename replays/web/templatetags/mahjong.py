"""Tiles, scores and verdicts, so that every page draws them alike."""

from collections.abc import Iterable, Sequence, Sized
from functools import cache, lru_cache
from typing import Any

from django import template
from django.templatetags.static import static
from django.urls import reverse
from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString
from django.utils.translation import get_language
from django.utils.translation import gettext as _

from games import engine
from games.archive.players import labels_of
from games.common.limits import engine_language
from replays.web import words

BACK = "back"
_TONES = {"illegal": "bad", "incomplete": "warn", "score_mismatch": "warn", "unverified": "plain", "verified": "good"}


def draw_tile(name: str | None, wild: str | None = None) -> SafeString:
    """For no name or an unseen tile, a face-down tile. Not a template, because a replay draws thousands."""
    name = name if name and name != engine.UNSEEN else BACK
    return _tile(name, name == wild, get_language())


@lru_cache(maxsize=256)
def _tile(name: str, is_wild: bool, language: str) -> SafeString:
    label = _("%(tile)s (wild)") % {"tile": words.tile_name(name)} if is_wild else words.tile_name(name)
    index = format_html(' data-index="{}"', name[0]) if name[-1] in "mESWN" else ""
    return format_html(
        '<span class="tile{}" role="img" aria-label="{}" data-tile="{}"{}><svg><use href="{}#{}"/></svg></span>',
        " wild" if is_wild else "",
        label,
        name,
        index,
        static("img/tiles.svg"),
        name,
    )


def draw_tiles(names: str | Iterable[str | None], wild: str | None = None) -> SafeString:
    if isinstance(names, str):
        names = engine.names_of(engine.parse_tiles(names, unseen=True))
    drawn = format_html_join("", "{}", ((draw_tile(name, wild),) for name in names))
    return format_html('<span class="tiles">{}</span>', drawn)


register = template.Library()
register.simple_tag(draw_tile, name="tile")
register.simple_tag(draw_tiles, name="tiles")
register.filter("labels", labels_of)
register.filter(words.say)
register.filter(words.tile_name)
register.filter(words.short_tile_name)
register.filter(words.variant_name)


@register.filter
def at(values: Sequence[object], index: int) -> object:
    return values[index]


@register.filter
@lru_cache(maxsize=1024, typed=True)
def signed(points: int) -> SafeString:
    if not points:
        return format_html("<span>{}</span>", 0)
    tone, sign = ("gain", "+") if points > 0 else ("loss", "−")
    # Four boxes across a phone hold three digits each at full size.
    size = " longest" if abs(points) >= 100_000 else " long" if abs(points) >= 1000 else ""
    return format_html('<span class="{}{}">{}{}</span>', tone, size, sign, abs(points))


@register.filter
def seat_name(seat: int, table: Sized) -> str:
    """`table` is anything with an entry for each seat."""
    return str(words.SEAT_NAMES[engine.Seating(len(table)).wind(seat)])


@register.filter
def wind(seat: int, table: Sized) -> str:
    """Nothing for a game of totals with more players than a table has seats."""
    return _wind(engine.Seating(len(table)).wind(seat), get_language()) if len(table) in engine.TABLE_SIZES else ""


@cache
def _wind(seat: int, language: str) -> SafeString:
    """Cached for each language, because a list of games draws two hundred."""
    markup = '<span class="wind" data-seat="{}" role="img" aria-label="{}">{}</span>'
    return format_html(markup, seat, words.SEAT_NAMES[seat], words.SEAT_INITIALS[seat])


@register.filter
def evidence_name(evidence: str) -> str:
    return str(words.EVIDENCE_NAMES.get(evidence, ""))


@register.filter
def meld_name(meld_type: str) -> str:
    return str(words.MELD_NAMES[meld_type])


@register.filter
def rule_url(rule: str) -> str:
    return f"{reverse('rules')}#rule-{rule}"


@register.simple_tag
def status_badge(status: str, evidence: str | None = None) -> SafeString:
    is_totals = (status, evidence) == ("unverified", "totals")
    name = words.EVIDENCE_NAMES["totals"] if is_totals else words.STATUS_NAMES[status]
    return format_html('<span class="badge {}">{}</span>', _TONES[status], name)


@register.inclusion_tag("mahjong/reading.html")
def reading(read: engine.Reading | None, wild: str | None = None) -> dict[str, Any]:
    groups = [
        (words.GROUP_NAMES[group.type], list(zip(group.tiles, group.read_as, strict=True)))
        for group in (read.groups if read else [])
    ]
    return {"groups": groups, "wild": wild}


@register.inclusion_tag("mahjong/items.html")
def items(score: engine.Score | engine.HandVerdict) -> dict[str, Any]:
    return {"score": score, "capped": sum(item.points for item in score.items) != score.points}


@register.inclusion_tag("mahjong/payments.html")
def payments(
    deltas: Sequence[int], names: Sequence[str] = (), winner: int | None = None, dealer: int | None = None
) -> dict[str, Any]:
    return {"deltas": deltas, "names": names, "winner": winner, "dealer": dealer}


@register.inclusion_tag("mahjong/hand_verdict.html")
def hand_verdict(
    hand: engine.HandVerdict,
    names: Sequence[str] = (),
    claim: engine.Claim | None = None,
    side_stakes: Sequence[int] | None = None,
) -> dict[str, Any]:
    """A wrong claim is always set beside the engine's figures. Pass the hand's `claim` to show a right one too."""
    if hand.mismatch and not claim:
        points, deltas = hand.mismatch.points, hand.mismatch.deltas
        claim = engine.Claim(points=points.claimed if points else None, deltas=deltas.claimed if deltas else None)
    # A reported hand's figures are the claim itself.
    if not claim or (hand.evidence == "reported" and not hand.mismatch):
        claim = engine.Claim()
    return {
        "hand": hand,
        "names": names or engine.Seating(len(hand.deltas)).names(engine_language()),
        "side_stakes": side_stakes,
        "has_kongs": any(hand.kong_deltas or ()),
        "claimed_points": claim.points,
        "claimed_deltas": claim.deltas,
    }
