import errno
import sys
from argparse import ArgumentParser
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandError, call_command
from django.db import OperationalError, connections

from config.serving import network, supervisor
from config.serving.supervisor import supervise
from config.serving.welcome import welcome
from replays.demo.club import offer_demo
from replays.first_run import pending_secret
from replays.jobs.broker import prepare_broker


class Command(BaseCommand):
    help = "Migrate, then run the web server, the workers and the scheduler until stopped."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--host", default="127.0.0.1", help="0.0.0.0 serves the local network (default: loopback)")
        parser.add_argument("--port", type=int, default=8000, help="0 takes any free port (default: 8000)")
        parser.add_argument("--no-demo", action="store_true", help="do not load the demo club")

    def handle(self, *args: Any, host: str, port: int, no_demo: bool, **options: Any) -> None:
        address, port = _free_address(host, port)
        try:
            call_command("migrate", interactive=False, verbosity=0)
        except OperationalError as error:
            raise CommandError(f"The database cannot be used: {error}") from error
        prepare_broker()
        if not no_demo:
            offer_demo()
        greeting = welcome(address, port, pending_secret(), in_colour=sys.stdout.isatty())
        connections.close_all()
        workers = [supervisor.worker(number + 1) for number in range(settings.SERVE_WORKERS)]
        supervise(
            [supervisor.web_server(address, port), *workers, supervisor.scheduler()],
            is_ready=lambda: network.is_listening(address, port),
            on_ready=lambda: print(greeting, flush=True),
        )


def _free_address(host: str, port: int) -> tuple[str, int]:
    if not 0 <= port <= 65535:
        raise CommandError(f"--port must be from 0 to 65535, not {port}.")
    try:
        return network.check_free(host, port)
    except (OSError, UnicodeError) as error:
        if isinstance(error, OSError) and error.errno == errno.EADDRINUSE:
            raise CommandError(
                f"Port {port} on {host} is already in use. Stop what is using it, or choose another with --port."
            ) from error
        raise CommandError(f"Cannot listen on {host}, port {port}: {error}") from error
