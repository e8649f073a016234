import pytest

from games import engine
from games.archive.submit import submit
from games.clubs.access import Actor
from replays.audits.schedule import start_audit
from replays.audits.scope import AuditScope
from replays.jobs.runner import run_here


@pytest.fixture
def store(club):
    return lambda record: submit(club, engine.read_record(record), Actor.operator()).game


@pytest.fixture
def audit(club, settings):
    """audit(**scope) runs one to its end, in chunks of a game or two."""
    settings.AUDIT_CHUNK_HANDS = 2

    def run(**scope):
        job = run_here(start_audit(club, Actor.operator(), AuditScope(**scope), here=True))
        assert job.status == "done"
        return job

    return run
