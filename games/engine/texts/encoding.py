"""Answers as JSON: in words for a reader, or language-neutral for storage."""

from typing import Any, TypeVar

import msgspec

from games.engine.texts import Message

T = TypeVar("T")


def to_json(value: object, language: str = "en") -> bytes:
    return msgspec.json.encode(value, enc_hook=lambda message: _message(message).text(language))


def to_builtins(value: object, language: str = "en") -> Any:
    return msgspec.json.decode(to_json(value, language))


def dump(value: object) -> bytes:
    """JSON in which each message stays `{"code", "params"}`. Equal values give equal bytes."""
    return msgspec.json.encode(value, enc_hook=_store_message, order="deterministic")


def load(data: bytes, kind: type[T]) -> T:
    """The reverse of `dump`."""
    return msgspec.json.decode(data, type=kind, dec_hook=_load_message)


def schema_hook(kind: type) -> dict[str, Any]:
    if kind is not Message:
        raise NotImplementedError
    return {"type": "string", "description": "Text in the language of the request."}


def _message(value: object) -> Message:
    if not isinstance(value, Message):
        raise NotImplementedError(f"Cannot write a {type(value).__name__} as JSON")
    return value


def _store_message(value: object) -> dict[str, Any]:
    message = _message(value)
    return {"code": message.code, "params": message.params} if message.params else {"code": message.code}


class _StoredMessage(msgspec.Struct):
    code: str
    params: dict[str, Any] = {}


def _load_message(kind: type, value: object) -> Message:
    stored = msgspec.convert(value, _StoredMessage)
    if "parts" in stored.params:
        stored.params["parts"] = [_load_message(kind, part) for part in stored.params["parts"]]
    return Message(stored.code, **stored.params)
