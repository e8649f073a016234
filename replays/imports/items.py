"""An imported file as a stream of items, each read and replayed so that storing it is quick."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import IO

from django.utils.translation import gettext as _

from games import engine
from games.archive.policy import Policy
from games.archive.submission import Prepared, prepare, read_submission
from games.common.files import read_entries
from games.common.limits import record_limits
from games.common.problems import BadRequest, Problem
from games.common.unpacking import PADDING, Part, Survey, Surveyor, parts_of
from games.transfer import envelope
from games.transfer.envelope import EnvelopeReader, damaged_game, is_envelope
from games.transfer.game_restore import ReadyGame, make_ready
from games.transfer.outcomes import Outcome

Work = (
    Prepared
    | ReadyGame
    | envelope.Header
    | envelope.SeasonLine
    | envelope.PlayersLine
    | envelope.AdjustmentLine
    | Outcome
)
CurrentPolicy = Callable[[], Policy]

_JSON_NAME = re.compile(r"\.(json|jsonl|ndjson)(\.gz)?$", re.IGNORECASE)
_JSON_START = re.compile(rb"(\x841\x953)?\s*(\[\s*)?\{")  # perhaps after the byte-order mark of GB18030


@dataclass(slots=True)
class Item:
    """`make` does the slow work, which an import that resumes can skip."""

    file: str
    line: int | None
    type: str
    size: int
    make: Callable[[], Work]
    # In an envelope, the players that its ids refer to.
    players: envelope.PlayersLine | None = None

    def work(self) -> Work:
        try:
            return self.make()
        except (Problem, engine.Unreadable) as refusal:
            return Outcome.of(refusal)


def read_items(file: IO[bytes], policy: CurrentPolicy, encoding: str) -> Iterator[Item]:
    surveyor = Surveyor()
    for part in parts_of(file):
        try:
            survey = surveyor.survey(part)
        except BadRequest as problem:
            yield _settled(part, Outcome.of(problem))
            continue
        if is_envelope(survey.head):
            yield from _envelope_items(part, encoding)
        elif not part.name or _JSON_NAME.search(part.name) or _JSON_START.match(survey.head.translate(None, PADDING)):
            yield from _record_items(part, survey, policy, encoding)
        else:
            yield _settled(part, Outcome("skipped", code="not_json", detail=_("This file is not JSON.")))


def _record_items(part: Part, survey: Survey, policy: CurrentPolicy, encoding: str) -> Iterator[Item]:
    place = -1
    with part.open() as stream:
        for place, (line, data) in enumerate(read_entries(stream, record_limits(), encoding)):
            if isinstance(data, bytes):
                key = f"{survey.sha256}:{part.name}:{place}"
                yield Item(part.name, line, "record", len(data), partial(_prepare, data, key, policy))
            else:
                yield _settled(part, Outcome.of(data), line, "record")
    if place < 0:
        yield _settled(part, Outcome("refused", code="empty_file", detail=_("The file holds no records.")))


def _prepare(data: bytes, key: str, policy: CurrentPolicy) -> Prepared:
    record, player_ids = read_submission(data)
    if not record.hands:
        raise engine.Unreadable.because("no_hands").under("/hands")
    return prepare(record, policy(), player_ids=player_ids, import_key=key)


def _envelope_items(part: Part, encoding: str) -> Iterator[Item]:
    reader = EnvelopeReader()
    with part.open() as stream:
        for number, data in read_entries(stream, envelope.line_limits(record_limits()), encoding):
            try:
                if not isinstance(data, bytes):
                    raise data
                line = reader.read(data)
            except (Problem, engine.Unreadable) as refusal:
                yield _settled(part, Outcome.of(refusal), number, "line")
                if reader.header is None:
                    return  # Nothing says how to read the rest.
                continue
            if not isinstance(line, envelope.End):
                yield Item(part.name, number, envelope.type_of(line), len(data), partial(_ready, line), reader.players)
    try:
        reader.finish()
    except Problem as problem:
        yield _settled(part, Outcome.of(problem))


def _ready(
    line: envelope.Header
    | envelope.SeasonLine
    | envelope.PlayersLine
    | envelope.GameLine
    | envelope.DamagedLine
    | envelope.AdjustmentLine,
) -> Work:
    if isinstance(line, envelope.DamagedLine):
        raise damaged_game(line)
    return make_ready(line) if isinstance(line, envelope.GameLine) else line


def _settled(part: Part, outcome: Outcome, line: int | None = None, kind: str = "file") -> Item:
    return Item(part.name, line, kind, 0, lambda: outcome)
