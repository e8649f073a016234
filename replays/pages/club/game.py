"""One game, hand by hand."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated, Any

from django.utils.translation import gettext as _
from msgspec import Meta, MsgspecError, Struct

from games import engine
from games.api.queries import read_query
from games.models import Game, Role, Verdict
from games.models.blobs import DamagedBlob
from games.problems import Conflict
from games.services.contents import Content, content_of
from replays.pages.base import GamePage
from replays.pages.club.rule_words import rules_in_words
from replays.pages.ranking import evidence_lacking


class RevisionQuery(Struct):
    revision: Annotated[int, Meta(ge=1)] | None = None


class GameDetail(GamePage):
    template_name = "games/game.html"

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        with damage_reported():
            content = content_of(self.game, read_query(self.request.GET, RevisionQuery).revision)
            record = content.record
        players = [player.main for player in content.players]
        is_current = content.revision is None or content.revision.number == self.game.revision_number
        is_live = is_current and self.game.state == Game.State.FINISHED
        lacking = evidence_lacking(self.game, content.verdict)
        return super().get_context_data(
            content=content,
            players=players,
            names=[player.name for player in players],
            hands=list(zip(record.hands, content.verdict.hands, _explanations(content), lacking, strict=True)),
            rules=rules_in_words(record.rules),
            is_current=is_current,
            can_dispute=is_live and self.actor.is_member,
            can_correct=is_live and self.actor.can(Role.REFEREE),
            adjustments=self.game.adjustments.select_related("player__counts_as").order_by("pk"),
            **kwargs,
        )


@contextmanager
def damage_reported() -> Iterator[None]:
    """An audit links to the games that it could not read, so their pages must say what is wrong."""
    try:
        yield
    except (DamagedBlob, MsgspecError, Verdict.DoesNotExist):
        detail = _("What is stored of this game is damaged. Ask whoever runs this server to restore it from a backup.")
        raise Conflict("damaged_game", detail) from None


def _explanations(content: Content) -> list[engine.HandExplanation | None]:
    """Only for the hands that went wrong, so a clean game is not replayed at all."""
    wrong = [bool(hand.mismatch or hand.error) for hand in content.verdict.hands]
    if not any(wrong):
        return [None] * len(wrong)
    found = engine.explain_record(content.record).hands
    return [explanation if is_wrong else None for explanation, is_wrong in zip(found, wrong, strict=True)]
