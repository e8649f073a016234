from datetime import UTC, datetime, timedelta

import pytest
from django.utils import timezone

from replays.audits.schedule import audits_of, set_schedule, start_due_audits
from replays.jobs.runner import run_here
from tests.records import answer

NOON = datetime(2026, 3, 7, 12, tzinfo=UTC)


@pytest.fixture
def schedule(actor, monkeypatch):
    def schedule(club, hour, enabled=True):
        with monkeypatch.context() as patch:
            patch.setattr(timezone, "now", lambda: NOON)
            set_schedule(club, actor, enabled=enabled, hour=hour)

    return schedule


def starts(club, hours):
    """The times, in UTC, at which audits start as the hours pass."""
    times = []
    for hour in hours:
        now = NOON + timedelta(hours=hour)
        start_due_audits(now)
        start_due_audits(now)
        times += [f"{now:%d %H}" for job in audits_of(club).filter(finished_at=None) if run_here(job)]
    return times


def test_a_club_is_audited_once_a_night_by_its_own_clock(club, schedule):
    schedule(club, 3)
    assert starts(club, range(48)) == ["07 19", "08 19"]


def test_an_hour_that_summer_time_skips_still_gets_its_audit(club, schedule):
    club.time_zone = "America/New_York"
    club.save(update_fields=["time_zone"])
    schedule(club, 2)
    assert starts(club, range(48)) == ["08 07", "09 06"]


def test_missed_nights_are_made_up_once_and_old_audits_are_dropped(club, schedule, audit, settings):
    settings.NIGHTLY_AUDITS_KEPT = 2
    by_hand = audit()
    schedule(club, 3)
    assert len(starts(club, [100, 101, 200, 300])) == 3
    assert [job == by_hand for job in audits_of(club).order_by("pk")] == [True, False, False]


def test_a_schedule_that_is_off_starts_nothing(club, schedule):
    schedule(club, 3, enabled=False)
    assert starts(club, [24]) == []


def test_the_schedule_is_set_over_the_api(owner):
    url = "/api/v1/clubs/riverside/audits/schedule/"
    assert answer(owner.get(url), 200) == {"enabled": False, "hour": 3}
    answer(owner.put(url, {"enabled": True, "hour": 24}), 400)
    answer(owner.put(url, {"enabled": True, "hour": 4}), 200)
    assert answer(owner.get(url), 200) == {"enabled": True, "hour": 4}
