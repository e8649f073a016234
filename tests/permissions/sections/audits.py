from games import engine
from games.archive.submit import submit
from games.models import Role
from replays.audits.schedule import start_audit
from replays.audits.scope import AuditScope
from replays.jobs.runner import run_here
from tests.permissions.table import Row
from tests.records import record
from tests.replays.audits.helpers import judged_by_an_older_engine

AUDITS = "clubs/{slug}/audits/"
AUDIT = AUDITS + "{audit_id}/"

ROWS = [
    Row("GET", AUDITS, Role.VIEWER),
    Row("POST", AUDITS, Role.REFEREE, body={}, status=202),
    Row("GET", AUDITS + "schedule/", Role.VIEWER),
    Row("PUT", AUDITS + "schedule/", Role.OWNER, body={"enabled": True}),
    Row("GET", AUDIT, Role.VIEWER),
    Row("POST", AUDIT + "cancel/", Role.REFEREE),
    Row("POST", AUDIT + "adopt/", Role.OWNER, status=409),
    Row("POST", AUDIT + "apply/", Role.REFEREE),
    Row("GET", AUDIT + "findings/", Role.VIEWER),
    Row("POST", AUDIT + "findings/{finding_id}/apply/", Role.REFEREE),
]


def populate(world):
    game = submit(world.club, engine.read_record(record(title="Audited")), world.actor).game
    judged_by_an_older_engine(game)
    audit = run_here(start_audit(world.club, world.actor, AuditScope(), here=True))
    world.ids |= {"audit_id": audit.public_id, "finding_id": audit.findings.get(game=game).public_id}
