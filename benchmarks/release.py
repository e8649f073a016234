"""Release 1.0, from git, as a baseline. It runs on the libraries that are installed now."""

import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

CHECKOUT = Path(__file__).resolve().parents[1]
RELEASE_1_0 = "9993147"


@contextmanager
def release_checkout() -> Iterator[Path]:
    archive = subprocess.run(["git", "archive", RELEASE_1_0], cwd=CHECKOUT, stdout=subprocess.PIPE)
    if archive.returncode:
        raise SystemExit(f"This benchmark needs a git clone that has commit {RELEASE_1_0}.")
    with TemporaryDirectory() as folder:
        subprocess.run(["tar", "-x", "-C", folder], input=archive.stdout, check=True)
        yield Path(folder)
