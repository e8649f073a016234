from msgspec import Struct


class Limits(Struct, frozen=True, kw_only=True):
    """How much a reader accepts."""

    record_bytes: int = 8 * 1024 * 1024
    hands: int = 256
    moves: int = 500
    depth: int = 32
    metadata_bytes: int = 16 * 1024
    name_length: int = 100
    rule_value: int = 10_000


DEFAULT_LIMITS = Limits()
