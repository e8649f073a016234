"""Replacing a person's names with a label, in text and in JSON. Needs no database."""

import re
import unicodedata
from collections.abc import Collection, Iterable, Mapping
from typing import Any

from django.conf import settings
from django.utils.functional import cached_property

from games.archive.players import name_key

# The members of stored JSON that hold what people wrote. Any other string is a code, a tile or an id, which a short
# name such as "E" must not change.
_WRITTEN = {"name", "aliases", "players", "external_id", "title", "reason", "cancel_reason", "statement", "text"}
_WRITTEN |= {"message", "detail", "heading", "player", "meaning", "label", "suggestion"}
_DIGESTS = {"digest", "previous_digest", "new_digest"}
# The longest title or external id that a record may have.
LONGEST_TITLE = 200


class Mask:
    def __init__(self, label: str, names: Iterable[str], others: Iterable[str] = ()) -> None:
        """`others` are other people's names, which stay whole even where they contain one of `names`."""
        self.label = label
        self.names = {name.strip() for name in names} - {"", label}
        self.others = {label, *others}

    def adding(self, names: Iterable[str], others: Iterable[str] = ()) -> "Mask":
        return Mask(self.label, [*self.names, *names], [*self.others, *others])

    @cached_property
    def _pattern(self) -> re.Pattern[str]:
        names = self.names | {unicodedata.normalize("NFKC", name) for name in self.names}
        keys = set(map(name_key, names))
        others = {name for name in self.others if name_key(name) not in keys}
        # At each place the longest name wins. Only one of `names` is caught in a group.
        ordered = sorted(names | others, key=lambda name: (-len(name), name))
        return re.compile("|".join(f"({_spelt(name)})" if name in names else _spelt(name) for name in ordered), re.I)

    def text(self, text: str, limit: int = 0) -> str:
        """Cut to `limit`, since the label may be longer than the name, and an export of it must be readable."""
        masked = self._pattern.sub(lambda found: self.label if found.lastindex else found[0], text)
        return masked[: max(limit or settings.MAX_TEXT_LENGTH, len(text))]

    def json(self, value: Any, ids: Collection[str] = (), digests: Mapping[str, str] | None = None) -> Any:
        """Masked, with no metadata, and with new `digests`. A player whose id is not in `ids` keeps their name."""

        def walk(value: Any, key: str) -> Any:
            match value:
                case str() if key in _DIGESTS:
                    return (digests or {}).get(value, value)
                case str() if key in _WRITTEN:
                    return self.text(value)
                case list():
                    return [walk(each, key) for each in value if not _changes_metadata(each)]
                case {"id": str(public_id), "name": _} if public_id not in ids:
                    return value
                case {"op": _, "path": str(path)}:
                    field = path.split("/")[1]
                    return value | {side: walk(value[side], field) for side in ("value", "old") if side in value}
                case dict():
                    return {name: walk(each, name) for name, each in value.items() if name != "metadata"}
            return value

        return walk(value, "")


def _spelt(name: str) -> str:
    """With any spacing, and not inside a longer word or number: "Bo" is not in "Both", but 张三 is in 张三说."""
    start, end = (sign.isascii() and sign.isalnum() for sign in (name[0], name[-1]))
    letters = r"[^\S\n]*".join(re.escape(sign) for sign in name if not sign.isspace())
    return ("(?<![a-z0-9])" if start else "") + letters + ("(?![a-z0-9])" if end else "")


def _changes_metadata(value: Any) -> bool:
    """Whether it is an operation of a JSON Patch on metadata."""
    return isinstance(value, dict) and "op" in value and "/metadata" in value.get("path", "")
