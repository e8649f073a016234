"""What a club usually plays, and which hands its leaderboard leaves out."""

from django.utils import timezone

from games import engine
from games.models import Club, Game, Season
from replays.standings.counting import is_enough, least_evidence


def usual_variant(club: Club) -> str:
    """A form's initial variant: the default variant, unless the club has finished games only of another."""
    played = Game.objects.filter(club=club, state=Game.State.FINISHED)
    return next((name for name in engine.VARIANTS if played.filter(variant=name).exists()), engine.DEFAULT_VARIANT)


def uses_side_stakes(club: Club, record: engine.Record) -> bool:
    return bool(club.max_side_stake or record.largest_side_stake)


def last_side_stakes(record: engine.Record) -> list[int] | None:
    """Those of the last hand that was played out, which the next hand starts with."""
    return next((hand.side_stakes for hand in reversed(record.hands) if hand.moves_the_deal), None)


def evidence_needed(game: Game, evidence: str) -> str | None:
    """The least evidence that the leaderboard takes from this game, if `evidence` is less than that."""
    least = least_evidence(game.club, game.season)
    return None if is_enough(evidence, least) else least


def evidence_lacking(game: Game, verdict: engine.Verdict) -> list[str | None]:
    """`evidence_needed` for each hand."""
    return [evidence_needed(game, hand.evidence) for hand in verdict.hands]


def season_today(club: Club) -> Season | None:
    today = timezone.localdate()
    return club.seasons.filter(starts_on__lte=today, ends_on__gte=today).first()
