"""The highest change number that each club has used, kept in files outside the database.

Restoring a backup sets a club's numbering back, but not its mark, so the numbers that were lost are not used again.
This protects clients that keep only a number. Those that also send the change's id need no mark.
"""

import logging
import os
from pathlib import Path

from django.conf import settings

from games.models import Club

logger = logging.getLogger(__name__)


def read_mark(club: Club) -> int:
    try:
        return int(_path(club).read_bytes())
    except (OSError, ValueError):
        return 0


def write_mark(club: Club, number: int) -> None:
    """Call only once that number is committed. One write of a fixed width, so no reader sees part of it."""
    path = _path(club)
    try:
        path.parent.mkdir(exist_ok=True)
        with open(os.open(path, os.O_WRONLY | os.O_CREAT, 0o600), "wb") as file:
            file.write(b"%020d" % number)
    except OSError as error:
        logger.warning("Could not write %s: %s", path, error)


def _path(club: Club) -> Path:
    # After a restore, a new club can get the primary key of one that was lost.
    return Path(settings.DATA_DIR, "change-marks", f"{club.pk}-{club.created_at.timestamp():.6f}")
