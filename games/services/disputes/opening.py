"""Opening a dispute, which any member may do."""

from django.db import transaction
from django.utils.translation import gettext as _

from games import engine
from games.actors import Actor
from games.models import Dispute, DisputeEvent, Game, Role
from games.problems import Conflict
from games.services.changes import lock_club
from games.services.contents import content_of
from games.services.disputes.assessments import Assessment, assess
from games.services.disputes.history import Step, add_event
from games.services.editing import require_state
from games.text import clean_text


def preview_dispute(
    game: Game,
    *,
    hand: int,
    move: int | None = None,
    correction: engine.Hand | None = None,
    base_revision: int | None = None,
) -> Assessment:
    """What a dispute would show. `base_revision` is the revision that the member was looking at."""
    require_disputable(game)
    if base_revision not in (None, game.revision_number):
        detail = _("This game has been corrected since. Read revision %(number)d first.")
        raise Conflict("outdated_revision", detail % {"number": game.revision_number}, revision=game.revision_number)
    return assess(content_of(game), hand, move, correction)


def open_dispute(
    game: Game,
    actor: Actor,
    *,
    hand: int,
    statement: str,
    move: int | None = None,
    correction: engine.Hand | None = None,
    base_revision: int | None = None,
) -> Dispute:
    actor.require(Role.VIEWER)
    statement = clean_text(statement, "/statement")
    # Assessed before the lock is taken. Should a correction slip in between, the dispute is merely outdated.
    assessment = preview_dispute(game, hand=hand, move=move, correction=correction, base_revision=base_revision)
    dispute = Dispute(club=game.club, game=game, statement=statement, author=actor.name, opener=actor.key)
    with transaction.atomic():
        lock_club(game.club)
        add_event(dispute, actor, Step(DisputeEvent.Kind.OPENED, statement, assessment))
    return dispute


def require_disputable(game: Game) -> None:
    if game.state == Game.State.OPEN:
        detail = _("This game is still being played. Take the hand back, or finish the game and dispute it then.")
        raise Conflict("game_open", detail)
    require_state(game, Game.State.FINISHED)
