"""A checksum on each line, and one digest over them all. Both depend on the JSON's values, not on its layout."""

from collections.abc import Iterable, Iterator
from hashlib import sha256
from typing import Any

import msgspec
import rfc8785

from games.envelope.lines import End, Line

_members = msgspec.json.Decoder(dict[str, msgspec.Raw]).decode
_list_of_members = msgspec.json.Decoder(list[dict[str, msgspec.Raw]]).decode
_sorted_json = msgspec.json.Encoder(order="sorted").encode


class Tally:
    """The lines so far."""

    def __init__(self) -> None:
        self._lines = 0
        self._hash = sha256()

    def add(self, checksum: str) -> None:
        self._lines += 1
        self._hash.update(checksum.encode())

    def end(self) -> End:
        return End(self._lines, self._hash.hexdigest())


def write_envelope(lines: Iterable[Line]) -> Iterator[bytes]:
    tally = Tally()
    for line in lines:
        body = msgspec.json.encode(line)
        checksum = checksum_of(body)
        tally.add(checksum)
        yield b'%b,"checksum":"%b"}\n' % (body[:-1], checksum.encode())
    yield msgspec.json.encode(tally.end()) + b"\n"


def checksum_of(line: bytes) -> str:
    """The SHA-256 of the line as RFC 8785 JSON, without its checksum or the records that have digests of their own."""
    members = _members(line)
    members.pop("checksum", None)
    game = members.pop("game", None)
    covered = _decoded(members) | ({"game": _without_records(game)} if game else {})
    written = _sorted_json(covered)
    # As for a record: only metadata can hold the fractions and keys on which the fast encoder departs from the RFC.
    return sha256(rfc8785.dumps(covered) if b'"metadata":' in written else written).hexdigest()


def _without_records(game: msgspec.Raw) -> dict[str, Any]:
    members = _members(game)
    revisions = _list_of_members(members.pop("revisions", b"[]"))
    for revision in revisions:
        revision.pop("record", None)
    return _decoded(members) | {"revisions": [_decoded(revision) for revision in revisions]}


def _decoded(members: dict[str, msgspec.Raw]) -> dict[str, Any]:
    return {name: msgspec.json.decode(value) for name, value in members.items()}
