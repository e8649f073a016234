import gzip
import sys
from argparse import ArgumentParser
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any, get_args

from django.core.management import CommandError
from rich.console import Console
from rich.progress import Progress

from games.clubs.access import Actor
from games.management.base import ServiceCommand, club_named
from games.transfer.downloads import MEDIA_TYPES, Format, export_chunks
from games.transfer.sheets import SheetKind


class Command(ServiceCommand):
    help = "Export a club as JSON Lines that can be imported again, or its games or hands as a spreadsheet."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("slug", help="the club")
        parser.add_argument("file", nargs="?", default="-", help="a name ending in .gz is compressed (default: stdout)")
        parser.add_argument("--format", choices=MEDIA_TYPES, help="default: as the file's name says, else jsonl")
        parser.add_argument("--table", choices=get_args(SheetKind), help="for csv and xlsx (default: games)")

    def handle(self, *args: Any, slug: str, file: str, **options: Any) -> None:
        club = club_named(slug)
        form: Format = options["format"] or _format_named(file)
        console = Console(stderr=True)
        with Progress(console=console, disable=not console.is_terminal, redirect_stdout=False) as bar:
            line = bar.add_task("Exporting", total=club.games.count())
            chunks = export_chunks(club, Actor.operator(), form, options["table"], partial(bar.advance, line))
            try:
                if file == "-":
                    sys.stdout.buffer.writelines(chunks)
                else:
                    _write(Path(file), chunks)
            except OSError as error:
                raise CommandError(f"Cannot write {file}: {error.strerror}") from error


def _format_named(file: str) -> Format:
    return next((form for form in MEDIA_TYPES if file.lower().removesuffix(".gz").endswith(f".{form}")), "jsonl")


def _write(target: Path, chunks: Iterator[bytes]) -> None:
    """An export that fails leaves the previous one in place."""
    is_device = target.exists() and not target.is_file()
    path = target if is_device else target.with_name(f"{target.name}.partial")
    try:
        with gzip.open(path, "wb", compresslevel=4) if target.suffix == ".gz" else path.open("wb") as stream:
            stream.writelines(chunks)
        if not is_device:
            path.replace(target)
    finally:
        if not is_device:
            path.unlink(missing_ok=True)
