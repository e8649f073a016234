import errno
import socket
from argparse import ArgumentParser
from contextlib import suppress
from typing import Any

from django.core.management import BaseCommand, CommandError

from config.serving import network
from config.serving.service import run_service


class Command(BaseCommand):
    help = "Migrate, then run the web server, the workers and the scheduler until stopped."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--host", default="127.0.0.1", help="0.0.0.0 serves the local network (default: loopback)")
        parser.add_argument("--port", type=int, default=8000, help="0 takes any free port (default: 8000)")
        parser.add_argument("--no-demo", action="store_true", help="do not load the demo club")

    def handle(self, *args: Any, host: str, port: int, no_demo: bool, **options: Any) -> None:
        with _listen(host, port) as listener, suppress(KeyboardInterrupt):
            run_service(listener, with_demo=not no_demo)


def _listen(host: str, port: int) -> socket.socket:
    if not 0 <= port <= 65535:
        raise CommandError(f"--port must be from 0 to 65535, not {port}.")
    try:
        return network.listen(host, port)
    except (OSError, UnicodeError) as error:
        if isinstance(error, OSError) and error.errno == errno.EADDRINUSE:
            raise CommandError(
                f"Port {port} on {host} is already in use. Stop what is using it, or choose another with --port."
            ) from error
        raise CommandError(f"Cannot listen on {host}, port {port}: {error}") from error
