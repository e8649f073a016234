"""Telling the workers that a club has changed, without a message for every change."""

import threading
import time

from replays.services.queue import send

REFRESH_TASK = "replays.refresh_standings"
# Changes to one club send one message in this time.
GATHER_SECONDS = 0.25
# If more follow, the next message waits for a lull this long, and meanwhile the sweep has them counted. A step
# rewrites a player's totals once however many games it counts, so few large steps cost far less than many small ones.
LULL_SECONDS = 1.0

_timers: dict[int, threading.Timer] = {}
_changed_at: dict[int, float] = {}


def nudge(club_id: int, **_: object) -> None:
    """Receives `club_changed`. If the process ends first or the broker is down, the sweep finds the club."""
    now = time.monotonic()
    in_burst = club_id in _changed_at and now - _changed_at[club_id] < LULL_SECONDS
    _changed_at[club_id] = now
    if club_id not in _timers:
        timer = _timer(club_id, LULL_SECONDS if in_burst else GATHER_SECONDS, until_lull=in_burst)
        if _timers.setdefault(club_id, timer) is timer:
            timer.start()


def _timer(club_id: int, seconds: float, *, until_lull: bool) -> threading.Timer:
    def deliver() -> None:
        while until_lull and (left := _changed_at[club_id] + LULL_SECONDS - time.monotonic()) > 0:
            time.sleep(left)
        del _timers[club_id]
        send(REFRESH_TASK, club_id)

    timer = threading.Timer(seconds, deliver)
    timer.daemon = True
    return timer
