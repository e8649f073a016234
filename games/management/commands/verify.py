"""Case files need Django's models, which take longer to load than a game takes to verify, so they load on demand."""

from collections.abc import Iterable
from io import BufferedReader
from typing import TYPE_CHECKING

from django.apps import apps
from django.conf import settings

from games import engine
from games.common.files import is_envelope
from games.common.unpacking import HEAD_BYTES
from games.management.entries import EntryCommand

if TYPE_CHECKING:
    from games.transfer.case_files import Case


class Command(EntryCommand):
    help = (
        "Replay games and check each win and its score, or check a case file or an export. "
        "Exits 0 if all are verified or intact, 1 if not, 2 if any is unreadable."
    )

    def split(self, stream: BufferedReader, encoding: str) -> Iterable[tuple[int, "bytes | engine.Unreadable | Case"]]:
        if not is_envelope(stream.peek(HEAD_BYTES)[:HEAD_BYTES]):
            return super().split(stream, encoding)
        if not apps.is_installed("games"):
            apps.set_installed_apps(settings.INSTALLED_APPS)
        from games.management.cases import read_case

        return [(1, read_case(stream, self.limits, encoding))]

    def answer(self, data: "bytes | Case") -> bool:
        if not isinstance(data, bytes):
            from games.management.cases import show_case

            self.show(data, lambda report: show_case(report, data))
            return data.status == "intact"
        log = engine.read_log(data, self.limits)
        verdict = log.with_lines(engine.verify(log.record))
        self.show(verdict, lambda report: report.verdict(log.record, verdict))
        return verdict.status == "verified"
