"""The environment, and the directory that holds whatever the service keeps on this machine."""

import os
import secrets
import tempfile
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar

import environ
from django.core.exceptions import ImproperlyConfigured

Number = TypeVar("Number", int, float)


class Environment(environ.Env):  # type: ignore[misc]
    def get_value(self, var: str, *args: Any, **options: Any) -> Any:
        try:
            value = super().get_value(var, *args, **options)
        except ValueError as error:
            raise self.refusal(var, "a number") from error
        if isinstance(value, int | float) and value < 0:
            raise self.refusal(var, "0 or more")
        if isinstance(value, list):
            return [item.strip() for item in value if item.strip()]
        return value

    def positive(self, var: str, default: Number) -> Number:
        value: Number = self.get_value(var, cast=type(default), default=default)
        if not value > 0:
            raise self.refusal(var, "more than 0")
        return value

    def refusal(self, var: str, expected: str) -> ImproperlyConfigured:
        return ImproperlyConfigured(f"{var} must be {expected}, not “{self.ENVIRON[var]}”.")


env = Environment()

BASE_DIR = Path(__file__).resolve().parents[2]

# Set by config.cli for the commands that must leave nothing on disk.
STATELESS: bool = env.bool("ZONGYANG_STATELESS", default=False)


def _default_data_dir() -> Path:
    if (BASE_DIR / "manage.py").exists():
        return BASE_DIR / "data"
    # An installed copy must find the same archive from any working directory, and keep it through an upgrade.
    return Path(env.str("XDG_DATA_HOME", default="") or "~/.local/share") / "zongyang"


DATA_DIR = Path(env.str("ZONGYANG_DATA_DIR", default="") or _default_data_dir()).expanduser().resolve()


def make_data_dir() -> None:
    if STATELESS:
        return
    try:
        DATA_DIR.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise ImproperlyConfigured(f"Cannot create {DATA_DIR} ({error.strerror}). Set ZONGYANG_DATA_DIR.") from error


def stored_secret_key(path: Path) -> str:
    """Read the key, making it on first use. Processes that start together all end up with the same one."""
    if not path.exists():
        with tempfile.NamedTemporaryFile("w", dir=path.parent) as draft:
            draft.write(secrets.token_urlsafe(50))
            draft.flush()
            os.fsync(draft.fileno())
            # A link appears whole or not at all, and never replaces the winner's file.
            with suppress(FileExistsError):
                os.link(draft.name, path)
    return path.read_text().strip()
