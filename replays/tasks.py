"""The Celery tasks and their schedule. Task names are a public interface."""

from celery import shared_task, signals
from django.conf import settings
from django.dispatch import receiver
from django.utils import timezone

from games.transfer.backups import daily_backup_is_due, make_daily_backup
from replays.audits.schedule import start_due_audits
from replays.imports.staging import drop_abandoned_uploads
from replays.jobs import health
from replays.jobs.broker import prepare_broker, send
from replays.jobs.runner import WORK_TASK, giving_way, sweep, sweep_is_due, work_on, worker_is_stopping
from replays.jobs.schedule import periodic
from replays.standings.signals import REFRESH_TASK
from replays.standings.upkeep import clubs_behind, refresh
from replays.webhooks.delivery import has_work, start_deliveries


@signals.worker_init.connect
def on_start(**_: object) -> None:
    prepare_broker()


@signals.worker_ready.connect
def on_ready(**_: object) -> None:
    health.beat()


@signals.worker_shutting_down.connect
def on_stop(**_: object) -> None:
    worker_is_stopping.set()


@shared_task(name=WORK_TASK)
def work_on_job(job_id: int, ticket: str) -> None:
    work_on(job_id, ticket)


@periodic("replays.sweep_jobs", seconds=settings.JOB_SWEEP_SECONDS, when=sweep_is_due)
def sweep_jobs() -> None:
    health.beat()
    sweep()


@shared_task(name=REFRESH_TASK)
def refresh_standings(club_id: int) -> None:
    refresh(club_id)


@periodic("replays.sweep_standings", seconds=settings.JOB_SWEEP_SECONDS, when=lambda: clubs_behind().exists())
def sweep_standings() -> None:
    for club_id in clubs_behind().values_list("pk", flat=True):
        send(REFRESH_TASK, club_id)


@periodic("replays.deliver_webhooks", seconds=1, when=has_work)
def deliver_webhooks() -> None:
    start_deliveries()


@receiver(giving_way)
def refresh_standings_meanwhile(**_: object) -> None:
    for club_id in clubs_behind().values_list("pk", flat=True):
        refresh(club_id)


@periodic("replays.start_nightly_audits", seconds=60)
def start_nightly_audits() -> None:
    start_due_audits(timezone.now())


@periodic("replays.sweep_uploads", seconds=600)
def sweep_uploads() -> None:
    drop_abandoned_uploads()


@periodic("replays.back_up", seconds=900, when=daily_backup_is_due)
def back_up() -> None:
    make_daily_backup()
