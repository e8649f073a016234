"""Asking the workers to refresh a club's standings. Imported at start-up, so it imports little."""

from replays.jobs.broker import enqueue

REFRESH_TASK = "replays.refresh_standings"


def request_refresh(club_id: int, **_: object) -> None:
    """Receives `club_changed`. If the message is lost, the periodic sweep finds the club."""
    enqueue(REFRESH_TASK, club_id)
