"""The latest release, from git and with the libraries that it pinned, as a baseline."""

import shutil
import subprocess
import sys
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parents[1]
RELEASE = "3ebe8eb"


def release_checkout() -> Path:
    """Made once, and kept in this checkout's environment."""
    folder = CHECKOUT / ".venv" / f"release-{RELEASE}"
    if not (installed := folder / "installed").exists():
        archive = subprocess.run(["git", "archive", RELEASE], cwd=CHECKOUT, stdout=subprocess.PIPE)
        if archive.returncode:
            raise SystemExit(f"This benchmark needs a git clone that has commit {RELEASE}.")
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir(parents=True)
        subprocess.run(["tar", "-x", "-C", folder], input=archive.stdout, check=True)
        subprocess.run([sys.executable, "-m", "venv", folder / ".venv"], check=True)
        # Its list lacks `packaging`, which Kombu's Redis transport imports.
        install = ["-m", "pip", "install", "--quiet", "--requirement", "requirements.txt", "packaging"]
        subprocess.run([python_of(folder), *install], cwd=folder, check=True)
        installed.touch()
    return folder


def python_of(checkout: Path) -> str:
    return sys.executable if checkout == CHECKOUT else str(checkout / ".venv/bin/python")
