"""Hashes of walls and deals, for finding one that was used twice."""

from collections.abc import Iterable, Iterator
from hashlib import blake2b

from games.engine.record import Record
from games.engine.tiles import COPIES, NAMES, UNSEEN
from games.engine.variants import variant_of
from games.engine.verdict import Verdict

# A wall of positions in place of tiles. Dealing it shows which positions each seat takes.
_PLACES = list(range(COPIES * len(NAMES)))


def deal_fingerprints(record: Record, verdict: Verdict) -> Iterator[tuple[int, bytes]]:
    """Pairs of a hand's index and a 16-byte hash: one for its deal in any seating, and one for its wall if recorded.

    The record is as `read_record` returns it, so its tiles' names can be hashed as they stand.
    """
    variant = variant_of(record)
    # With less than half of a deal seen, two different deals in a large archive could look alike by chance.
    most_unseen = variant.seating.tiles_dealt // 2
    for index, (hand, judged) in enumerate(zip(record.hands, verdict.hands, strict=True)):
        if (wall := hand.wall) is not None:
            yield index, _fingerprint("".join(wall))
            dealt = variant.deal_from_wall(hand, _PLACES, judged.dealer).hands
            yield index, _of_deal([[wall[place] for place in places] for places in dealt])
        elif hand.deal is not None and sum(held.count(UNSEEN) for held in hand.deal) <= most_unseen:
            yield index, _of_deal(hand.deal)


def _of_deal(hands: Iterable[Iterable[str]]) -> bytes:
    return _fingerprint(" ".join(sorted(map("".join, map(sorted, hands)))))


def _fingerprint(tiles: str) -> bytes:
    return blake2b(tiles.encode(), digest_size=16).digest()
