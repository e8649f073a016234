"""One dispute as it stands, on the screen and on paper."""

from functools import cache, cached_property
from typing import Any

from games import engine
from games.models import Club, Dispute, Role
from games.services.contents import content_of
from games.services.disputes.assessments import Assessment
from games.services.disputes.finding import find_dispute
from games.services.disputes.history import assessment_in, current_assessment, history_of, ruling_in
from replays.pages.base import ClubPage
from replays.pages.disputes.exhibits import exhibit_of


class DisputePage(ClubPage):
    role = Role.VIEWER
    section = "disputes"
    dispute: Dispute

    def find_club(self) -> Club:
        self.dispute = find_dispute(self.kwargs["dispute_id"])
        return self.dispute.club

    @cached_property
    def record(self) -> engine.Record:
        return content_of(self.dispute.game, self.assessment.revision).record

    @cached_property
    def assessment(self) -> Assessment:
        return current_assessment(self.dispute)

    def history(self) -> list[dict[str, Any]]:
        """Each event has the record of its own revision, since a correction can change who sat where."""
        record_at = cache(lambda number: content_of(self.dispute.game, number).record)
        entries = []
        for event in history_of(self.dispute).filter(version__lte=self.dispute.version):
            found, ruling = assessment_in(event), ruling_in(event)
            held = found or ruling
            record = record_at(held.revision) if held else None
            entries.append({"event": event, "assessment": found, "ruling": ruling, "record": record})
        return entries

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        dispute, found = self.dispute, self.assessment
        history = self.history()
        rulings = [entry for entry in history if entry["ruling"]]
        return super().get_context_data(
            dispute=dispute,
            game=dispute.game,
            assessment=found,
            exhibit=exhibit_of(self.record, found.hand, found.move),
            record=self.record,
            names=self.record.players,
            history=history,
            decision=rulings[-1] if dispute.state == Dispute.State.RULED else None,
            ruled_before=bool(rulings),
            **kwargs,
        )


class PrintedVerdict(DisputePage):
    template_name = "disputes/verdict.html"
