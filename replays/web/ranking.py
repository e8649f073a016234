"""Which variant a club usually plays, and which hands its leaderboard leaves out."""

from games import engine
from games.models import Club, Game
from replays.standings.counting import admitted_hands, least_evidence


def usual_variant(club: Club) -> str:
    """A form's initial variant: the default variant, unless the club has finished games only of another."""
    played = Game.objects.filter(club=club, state=Game.State.FINISHED)
    return next((name for name in engine.VARIANTS if played.filter(variant=name).exists()), engine.DEFAULT_VARIANT)


def evidence_lacking(game: Game, verdict: engine.Verdict) -> list[str | None]:
    """For each hand, the least evidence that the leaderboard takes from this game, if the hand has less."""
    least = least_evidence(game.season)
    admitted = admitted_hands(verdict, least)
    return [None if hand in admitted else least for hand in verdict.hands]
