import threading
from contextlib import suppress

from django.db import Error, connection
from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress

from replays.jobs.runner import cancel_job, run_here, wait_for_workers
from replays.models.jobs import Job

REFRESH_SECONDS = 0.25


def run_with_progress_bar(job: Job, description: str) -> Job:
    """Run the job in this process, or wait for the workers if it is theirs. Ctrl-C cancels it.

    The bar is on standard error, if that is a terminal.
    """
    console = Console(stderr=True)
    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    with Progress(*columns, console=console, disable=not console.is_terminal) as bar:
        line = bar.add_task(description, total=job.total)
        finished = threading.Event()

        def follow() -> None:
            while console.is_terminal and not finished.wait(REFRESH_SECONDS):
                with suppress(Error):
                    progress, total = Job.objects.values_list("progress", "total").get(pk=job.pk)
                    bar.update(line, completed=progress, total=total)
            connection.close()

        follower = threading.Thread(target=follow, daemon=True)
        follower.start()
        try:
            if job.runs_in_command:
                run_here(job)
            else:
                wait_for_workers(job)
        except KeyboardInterrupt:
            cancel_job(job)
        finally:
            finished.set()
            follower.join()
        bar.update(line, completed=job.progress, total=job.total)
    return job
