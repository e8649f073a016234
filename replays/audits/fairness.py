"""Whether any player's share of wilds or bonus tiles is beyond chance, and what the test could have detected."""

from collections.abc import Mapping
from statistics import median_low
from typing import Annotated

from django.utils.translation import gettext as _
from msgspec import Meta, Struct

from games import engine
from games.models import Seat
from replays.audits.scope import games_in, scope_of
from replays.models.audits import Finding, FindingDetails
from replays.models.jobs import Job


class Fairness(Struct, kw_only=True):
    """The test of fair dealing. It uses the logs in which every tile was seen."""

    hands_tested: int
    players_tested: int
    detectable: Annotated[
        int | None, Meta(description="Extra wilds in 100 hands that would very likely be found, for a typical player.")
    ]
    message: str


def check_fairness(audit: Job, lucks: Mapping[int, engine.Luck]) -> list[Finding]:
    """`lucks` is by player. A finding is filed under the latest of that player's games."""
    findings, games = [], games_in(audit.club, scope_of(audit)).exclude(state="void")
    for player, counted, odds in engine.unlikely_luck(lucks):
        seats = Seat.objects.filter(player=player, game__in=games).select_related("game", "player")
        if seat := seats.order_by("played_at", "game").last():
            luck = lucks[player]
            share = luck.shares[counted]
            details = FindingDetails(
                player=seat.player.public_id, seat=seat.seat, counted=counted, share=share, hands=luck.hands, odds=odds
            )
            kind, game = Finding.Kind.UNLIKELY_LUCK, seat.game
            findings.append(Finding(game=game, revision=game.revision_number, kind=kind, data=engine.dump(details)))
    detectable = median_low(engine.detectable_wilds(lucks)) if lucks else None
    audit.summary["fairness"] = {"players_tested": len(lucks), "detectable": detectable}
    return findings


def fairness_of(audit: Job) -> Fairness | None:
    """None until an ordinary audit is done."""
    if "fairness" not in audit.summary:
        return None
    figures = {"hands_tested": audit.summary.get("hands_tested", 0), **audit.summary["fairness"]}
    if not figures["players_tested"]:
        message = _("The dealing was not tested: that needs move logs in which every tile was seen.")
    elif Finding.Kind.UNLIKELY_LUCK in audit.summary.get("findings", {}):
        message = _("Hands tested for fair dealing: %(hands_tested)d. Not every player's share was within chance.")
    elif figures["detectable"] > engine.MOST_EXTRA_WILDS:
        message = _("Hands tested for fair dealing: %(hands_tested)d. That is too few to detect anything.")
    else:
        message = _(
            "Hands tested for fair dealing: %(hands_tested)d. Every player's wilds and bonus tiles were within chance. "
            "For a typical player, %(detectable)d extra wilds in 100 hands would very likely have been found."
        )
    return Fairness(**figures, message=message % figures)


def luck_message(details: FindingDetails, name: str) -> str:
    assert details.share
    figures = {"received": details.share.received, "expected": details.share.expected}
    figures |= {"hands": details.hands or 0}
    if details.counted == "wilds":
        fact = _("In %(hands)d hands %(name)s received %(received)d wilds, against %(expected).1f expected.")
    else:
        fact = _("In %(hands)d hands %(name)s received %(received)d bonus tiles, against %(expected).1f expected.")
    odds = _(
        "With fair deals, fewer than 1 in %(odds)s audits would show such a gap for any player. "
        "This does not show the cause: look at how the tiles were shuffled and how the hands were recorded."
    )
    return f"{fact % (figures | {'name': name})} {odds % {'odds': f'{details.odds:,}'}}"
