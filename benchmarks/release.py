"""The latest release, from git, as a baseline. It and this checkout each run with only the libraries that they pin."""

import shutil
import subprocess
import sys
from hashlib import sha256
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parents[1]
RELEASE = "3ebe8eb"
# What is made here is kept for the next run.
_KEPT = CHECKOUT / ".venv"


def release_checkout() -> Path:
    folder = _KEPT / f"release-{RELEASE}"
    if not (folder / "requirements.txt").exists():
        archive = subprocess.run(["git", "archive", RELEASE], cwd=CHECKOUT, stdout=subprocess.PIPE)
        if archive.returncode:
            raise SystemExit(f"This benchmark needs a git clone that has commit {RELEASE}.")
        folder.mkdir(parents=True, exist_ok=True)
        subprocess.run(["tar", "-x", "-C", folder], input=archive.stdout, check=True)
    return folder


def python_of(checkout: Path) -> str:
    """Not the developers' environment, from which Celery and DRF would import some 10 MB of optional packages."""
    requirements = checkout / "requirements.txt"
    folder = _KEPT / f"pinned-{sha256(requirements.read_bytes()).hexdigest()[:8]}"
    python = str(folder / "bin/python")
    if not (installed := folder / "installed").exists():
        shutil.rmtree(folder, ignore_errors=True)
        subprocess.run([sys.executable, "-m", "venv", folder], check=True)
        # The release's list lacks `packaging`, which Kombu's Redis transport imports.
        subprocess.run([python, "-m", "pip", "install", "--quiet", "-r", requirements, "packaging"], check=True)
        installed.touch()
    return python
