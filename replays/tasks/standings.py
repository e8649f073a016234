from celery import shared_task
from django.conf import settings

from replays.services.queue import send
from replays.services.standings.nudges import REFRESH_TASK
from replays.services.standings.upkeep import clubs_behind, refresh
from replays.tasks.periodic import periodic


@shared_task(name=REFRESH_TASK)
def refresh_standings(club_id: int) -> None:
    refresh(club_id)


@periodic("replays.sweep_standings", seconds=settings.JOB_SWEEP_SECONDS)
def sweep_standings() -> None:
    for club_id in clubs_behind().values_list("pk", flat=True):
        send(REFRESH_TASK, club_id)
