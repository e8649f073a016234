"""Short names for walls and deals, by which one that is used twice can be found."""

from collections.abc import Iterable, Iterator
from hashlib import blake2b

from games.engine.notation import parse_tiles
from games.engine.record import Record
from games.engine.tiles import Tile
from games.engine.variants import variant_for
from games.engine.verdict import Verdict


def deal_fingerprints(record: Record, verdict: Verdict) -> Iterator[tuple[int, bytes]]:
    """A hand's index with 16 bytes for its deal in any seating, and again for its wall however that was broken."""
    variant = variant_for(record.rules)
    for index, (hand, judged) in enumerate(zip(record.hands, verdict.hands, strict=True)):
        if hand.wall is not None:
            wall = parse_tiles(hand.wall)
            yield index, _fingerprint(bytes(wall))
            yield index, _of_deal(variant.deal_from_wall(hand, wall, judged.dealer).hands)
        elif hand.deal is not None:
            yield index, _of_deal(map(parse_tiles, hand.deal))


def _of_deal(hands: Iterable[list[Tile]]) -> bytes:
    return _fingerprint(b"\xff".join(sorted([bytes(sorted(held)) for held in hands])))


def _fingerprint(tiles: bytes) -> bytes:
    return blake2b(tiles, digest_size=16).digest()
