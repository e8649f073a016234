from django.utils import timezone

from replays.services.audits.nightly import start_due_audits
from replays.tasks.periodic import periodic


@periodic("replays.start_nightly_audits", seconds=60)
def start_nightly_audits() -> None:
    start_due_audits(timezone.now())
