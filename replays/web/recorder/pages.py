"""The recorder's pages: on its own, for a hand of a game, for a dispute, and the replay of what was entered."""

from typing import Any, get_args

from django.urls import reverse
from django.utils.decorators import method_decorator
from django.utils.functional import cached_property
from django.views.decorators.cache import never_cache
from django.views.decorators.gzip import gzip_page
from msgspec.structs import replace

from games import engine
from games.archive.contents import content_of
from games.clubs.rates import throttle
from games.common.limits import engine_language
from games.common.problems import NotFound
from games.models import Club, Dispute, Game, Role
from replays.web.base import GamePage, SitePage
from replays.web.disputes.detail import DisputePage
from replays.web.disputes.exhibits import action_name
from replays.web.ranking import last_side_stakes, uses_side_stakes
from replays.web.recorder import links
from replays.web.recorder.draft import Action
from replays.web.recorder.logs import UNNAMED, blank_hand, game_from
from replays.web.table.address import table_in, variant_in
from replays.web.table.replay import HandPage, HintsPage
from replays.web.words import rules_in_words


class Recorder(SitePage):
    template_name = "recorder/page.html"

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        if packed := self.request.GET.get("log"):
            start = links.unpack(packed)
        else:
            variant, seating = variant_in(self.request.GET), table_in(self.request.GET)
            players = list(UNNAMED[engine_language()][: seating.size])
            start = engine.Record(players=players, rules={"variant": variant}, hands=[blank_hand(variant, 0, seating)])
        context = _recorder_context(start, is_blank=not packed, in_game=False)
        return super().get_context_data(
            **context, variants=engine.VARIANTS, sizes=engine.TABLE_SIZES, back=reverse("home"), **kwargs
        )


@method_decorator(never_cache, name="dispatch")
class GameRecorder(GamePage):
    """For a hand of a game, or the next one of an open game."""

    template_name = "recorder/page.html"
    role = Role.VIEWER

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        content, index = content_of(self.game, reader=self.actor), self.kwargs["number"] - 1
        is_open, count = self.game.state == Game.State.OPEN, len(content.hand_ids)
        if not 0 <= index < count + is_open:
            raise NotFound()
        on_sheet = is_open and self.actor.can(Role.RECORDER)
        return super().get_context_data(
            **_hand_context(self.club, content.shown_record, index),
            hand_id=content.hand_ids[index] if index < count else None,
            back=reverse("sheet" if on_sheet else "game", args=[self.game.public_id]),
            on_sheet=on_sheet,
        )


class DisputeRecorder(DisputePage):
    """Starts from the log in the address, which is how a comment links to one, or else from the proposal's."""

    template_name = "recorder/page.html"

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        record, found, dispute = self.record, self.assessment, self.dispute
        if not record.hands:
            raise NotFound()
        log = found.proposal.hand if found.proposal else None
        if packed := self.request.GET.get("log"):
            linked = links.unpack(packed)
            log = linked.hands[0] if (linked.variant, linked.seating) == (record.variant, record.seating) else None
        return super().get_context_data(
            **_hand_context(self.club, record, found.hand, log),
            back=reverse("dispute", args=[dispute.public_id]),
            can_rule=self.actor.can(Role.REFEREE) and dispute.state == Dispute.State.OPEN and not dispute.is_outdated,
            **kwargs,
        )


class LinkedHandPage(HandPage):
    index = 0

    @cached_property
    def record(self) -> engine.Record:  # type: ignore[override]
        return links.unpack(self.request.GET.get("log", ""))


@method_decorator(gzip_page, name="dispatch")
class LinkedReplay(LinkedHandPage):
    template_name = "recorder/replay.html"

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        throttle(self.request, "open")
        context = self.viewer_context(self.replayer.verdict)
        rules = rules_in_words(self.record.rules)
        return super().get_context_data(**context, hints_url=reverse("recorder-hints"), rules=rules, **kwargs)


class LinkedHints(LinkedHandPage, HintsPage):
    pass


def _hand_context(club: Club, record: engine.Record, index: int, log: engine.Hand | None = None) -> dict[str, Any]:
    """One hand as a game that starts there. A hand with no log starts blank, and keeps what the table claimed."""
    game = game_from(record, index)
    stored = record.hands[index] if index < len(record.hands) else None
    log = next((hand for hand in (log, stored) if hand and hand.moves is not None), None)
    hand = log or blank_hand(record.variant, game.first_dealer, game.seating)
    if stored and not log and stored.moves_the_deal:
        if stored.streak is not None and stored.dealer is not None:  # A5
            hand = replace(blank_hand(record.variant, stored.dealer, game.seating), streak=stored.streak)
        hand = replace(hand, claim=stored.claim, metadata=stored.metadata)
        hand = replace(hand, declared=stored.declared, side_stakes=stored.side_stakes)
    elif not stored:
        hand = replace(hand, side_stakes=last_side_stakes(record))
    start = replace(game, hands=[hand])
    # What a draft on the phone was made on. It stands in for neither another seating nor another stored hand.
    basis = engine.digest(replace(game, hands=[each for each in (stored, log) if each]))
    place = {"number": index + 1, "index": index, "basis": basis, "is_new": stored is None}
    return (
        _recorder_context(start, is_blank=log is None, in_game=True, has_stakes=uses_side_stakes(club, record)) | place
    )


def _recorder_context(
    start: engine.Record, *, is_blank: bool, in_game: bool, has_stakes: bool = False
) -> dict[str, Any]:
    return {
        "setting": {
            "start": engine.to_builtins(start),
            "is_blank": is_blank,
            "in_game": in_game,
            "has_stakes": has_stakes,
        },
        "layout": engine.layout_of(start.variant),
        "seats": start.seating.seats,
        "actions": [(action, action_name(action)) for action in get_args(Action)],
    }
