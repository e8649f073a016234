"""Jobs that survive lost messages, doubled messages and killed workers. See docs/jobs.md."""

from replays.services.jobs.kinds import JobFailed, JobKind
from replays.services.jobs.lifecycle import cancel_job, start_job
from replays.services.jobs.running import run_here, wait_for_workers
from replays.services.jobs.step import Interrupted, Step

__all__ = ["Interrupted", "JobFailed", "JobKind", "Step", "cancel_job", "run_here", "start_job", "wait_for_workers"]
