from types import SimpleNamespace

import pytest

from replays.standings import upkeep
from tests.records import record
from tests.replays.standings.histories import upload
from tests.workers import wait_for


class Clock:
    """Plays changes and timers in order of their times, with no waiting."""

    def __init__(self):
        self.now, self.sent, self.changes, self.timers = 0.0, [], [], []

    def timer(self, seconds, function):
        return SimpleNamespace(start=lambda: self.timers.append((self.now + seconds, function)))

    def sleep(self, seconds):
        until = self.now + seconds
        while self.changes and self.changes[0] <= until:
            self.now = self.changes.pop(0)
            upkeep.nudge(1)
        self.now = until

    def play(self, changes):
        self.changes = changes
        while self.changes or self.timers:
            if self.timers:
                due, function = self.timers.pop()
                self.sleep(due - self.now)
                function()
            else:
                self.sleep(self.changes[0] - self.now)


@pytest.fixture
def clock(monkeypatch):
    wait_for(lambda: not upkeep._timers)
    clock = Clock()
    monkeypatch.setattr(upkeep, "_changed_at", {})
    monkeypatch.setattr(upkeep, "time", SimpleNamespace(monotonic=lambda: clock.now, sleep=clock.sleep))
    monkeypatch.setattr(upkeep, "threading", SimpleNamespace(Timer=clock.timer))
    monkeypatch.setattr(upkeep, "send", lambda *message: clock.sent.append((clock.now, message)))
    return clock


@pytest.mark.parametrize(
    ("changes", "messages"),
    [
        ([0, 0.125], [0.25]),
        ([0, 2], [0.25, 2.25]),
        ([0, 0.5], [0.25, 1.5]),
        ([half / 2 for half in range(21)] + [20], [0.25, 11, 20.25]),
    ],
)
def test_a_burst_sends_a_message_at_its_start_and_its_end(clock, changes, messages):
    clock.play(changes)
    assert [moment for moment, _message in clock.sent] == messages


def test_uploads_send_one_message_for_their_club(transactional_db, club, clock):
    for number in range(5):
        upload(club, record(title=str(number)))
    clock.play([])
    assert [message for _moment, message in clock.sent] == [(upkeep.REFRESH_TASK, club.pk)]
