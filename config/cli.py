"""The entry point of both `manage.py` and the installed `zongyang` command."""

import os
import sys

from django.core.exceptions import ImproperlyConfigured
from django.core.management import execute_from_command_line

# These only read their input, so they run anywhere and leave nothing behind.
STATELESS_COMMANDS = {"verify", "score", "hints", "explain", "help", "--help", "-h", "version", "--version"}


def main() -> None:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "config.settings")
    if len(sys.argv) < 2 or sys.argv[1] in STATELESS_COMMANDS:
        os.environ["ZONGYANG_STATELESS"] = "true"
    try:
        execute_from_command_line(sys.argv)
    except ImproperlyConfigured as error:
        sys.exit(f"Configuration error: {error}")
