"""The entry point of both `manage.py` and the installed `zongyang` command."""

import gc
import os
import sys
from pathlib import Path

import django
from django.apps import apps
from django.core.exceptions import ImproperlyConfigured
from django.core.management import execute_from_command_line, get_commands, load_command_class

from games import engine

HELP, VERSION = {"help", "--help", "-h"}, {"version", "--version"}
# These only read their input, so they run anywhere and leave nothing behind.
ENGINE_COMMANDS = {"verify", "score", "hints", "explain", "review", "convert", "fitrules"}
OWN_APPS = ("config", "games", "replays")


def main() -> None:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "config.settings")
    # DRF imports this if it can, and with it 9 MB of psycopg even on SQLite. Nothing here uses it.
    sys.modules["django.contrib.postgres"] = None  # type: ignore[assignment]
    command, *arguments = sys.argv[1:] or ["help"]
    if command in ENGINE_COMMANDS | HELP | VERSION:
        os.environ["ZONGYANG_STATELESS"] = "true"
    try:
        if command in VERSION:
            print(_version())
        elif command in HELP and not arguments:
            sys.stdout.write(_overview(Path(sys.argv[0]).name))
        elif command in ENGINE_COMMANDS:
            _run_engine_command(command)
        else:
            execute_from_command_line(sys.argv)
    except ImproperlyConfigured as error:
        sys.exit(f"Configuration error: {error}")


def _run_engine_command(name: str) -> None:
    """Starting takes most of its time, so it loads no models."""
    apps.populate([])
    command = load_command_class("games", name)
    gc.freeze()  # Spares the collector a walk through every module as the process exits.
    command.run_from_argv(sys.argv)


def _version() -> str:
    from importlib import metadata  # Slow to import.

    try:
        release = metadata.version("zongyang-records")
    except metadata.PackageNotFoundError:
        release = "from source"
    return f"Zongyang Records {release} (engine {engine.VERSION})"


def _overview(program: str) -> str:
    """Django's own list buries these among three dozen others, and describes none."""
    django.setup()
    helps = {name: load_command_class(app, name).help for name, app in get_commands().items() if app in OWN_APPS}
    rows = "\n".join(f"  {name:<18}{text.split('. ')[0].rstrip('.')}" for name, text in sorted(helps.items()))
    more = f"`{program} help COMMAND` describes one, and `{program} help --commands` also lists Django's."
    return f"usage: {program} COMMAND [options]\n\n{rows}\n\n{more}\n"
