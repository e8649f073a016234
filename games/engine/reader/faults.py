"""Why something could not be read. Unreadable is not illegal: illegal play gets a verdict."""

from typing import Any, NoReturn, Self

from msgspec import Struct
from msgspec.structs import replace

from games.engine.texts import Message

MOST_FAULTS = 500


class ReadFault(Struct, omit_defaults=True):
    """`pointer` is a JSON Pointer (RFC 6901) into what was sent. In text, `line` and `column` count from 1."""

    pointer: str
    code: str
    message: Message
    line: int | None = None
    column: int | None = None


class Unreadable(ValueError):
    """Input that is refused, with every fault found in it."""

    def __init__(self, faults: list[ReadFault]) -> None:
        super().__init__(faults)
        self.faults = faults

    def __str__(self) -> str:
        return "\n".join(f"{fault.pointer or '/'}: {fault.message}" for fault in self.faults)

    @classmethod
    def because(cls, wording: str, **params: Any) -> "Unreadable":
        """One fault, of the input as a whole."""
        return cls([_fault("", Message(wording, **params))])

    def under(self, prefix: str) -> "Unreadable":
        return Unreadable([replace(fault, pointer=prefix + fault.pointer) for fault in self.faults])


class Faults:
    """Collects faults, and refuses with all of them at the end of its `with` block."""

    def __init__(self) -> None:
        self._found: list[ReadFault] = []
        self._patched: set[str] = set()
        self._around_patched: set[str] = set()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, error_type: type | None, *_: object) -> None:
        if self._found and not error_type:
            self.refuse()

    def __bool__(self) -> bool:
        return bool(self._found)

    def add(self, pointer: str, wording: str, **params: Any) -> None:
        self.add_message(pointer, Message(wording, **params))

    def add_message(self, pointer: str, message: Message) -> None:
        if pointer in self._around_patched or not self._patched.isdisjoint(_lineage(pointer)):
            return
        self._found.append(_fault(pointer, message))
        if len(self._found) == MOST_FAULTS:
            self._found.append(_fault("", Message("too_many_faults", limit=MOST_FAULTS)))
            self.refuse()

    def any_under(self, pointer: str) -> bool:
        return any(pointer in _lineage(fault.pointer) for fault in self._found)

    def mute_found(self) -> None:
        """Ignores further faults in and around the values found so far, which are now placeholders."""
        self._patched = {fault.pointer for fault in self._found}
        self._around_patched = {outer for pointer in self._patched for outer in _lineage(pointer)}

    def refuse(self) -> NoReturn:
        raise Unreadable(self._found)


def step(pointer: str, key: str | int) -> str:
    return f"{pointer}/{str(key)[:200].replace('~', '~0').replace('/', '~1')}"


def fault_code(message: Message) -> str:
    return "unknown_tile" if message.code.startswith("tile.") else message.code.partition(".")[0]


def _fault(pointer: str, message: Message) -> ReadFault:
    return ReadFault(pointer, fault_code(message), message)


def _lineage(pointer: str) -> list[str]:
    steps = pointer.split("/")
    return ["/".join(steps[:end]) for end in range(1, len(steps) + 1)]
