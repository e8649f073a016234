"""What a client sends: a game record, or one hand to score. Its limits, its one written form and its digest."""

import hashlib
from collections.abc import Callable, Mapping
from datetime import datetime
from typing import Annotated, Any, Literal, TypeAlias, get_args

import msgspec
import rfc8785
from msgspec import Meta, Struct, field
from msgspec.structs import replace

from games.engine.rules import DEFAULT_VARIANT, OMITTED_DEFAULTS, StatedRules, resolve_rules, write_out
from games.engine.seating import FOUR_SEATS, TABLE_SIZES, Seating
from games.engine.tiles import UNSEEN

Evidence: TypeAlias = Literal["wall", "moves", "observed", "showdown", "reported", "totals"]
EVIDENCE: tuple[Evidence, ...] = get_args(Evidence)  # strongest first

MoveType: TypeAlias = Literal["draw", "discard", "pung", "kong", "bonus", "win", "chow"]
MeldType: TypeAlias = Literal["pung", "added_kong", "claimed_kong", "concealed_kong"]

# Far above any score that house rules allow, and small enough for any client's integers.
_LARGEST_FIGURE = 1_000_000_000
_FEWEST_SEATS, _MOST_SEATS = min(TABLE_SIZES), max(TABLE_SIZES)

SeatNumber: TypeAlias = Annotated[
    int, Meta(ge=0, le=_MOST_SEATS - 1, description="0 East, 1 South, 2 West, 3 North. Of two players, 1 is West.")
]
Count: TypeAlias = Annotated[int, Meta(ge=0, le=_LARGEST_FIGURE)]
Delta: TypeAlias = Annotated[int, Meta(ge=-_LARGEST_FIGURE, le=_LARGEST_FIGURE)]
TileName: TypeAlias = Annotated[str, Meta(description="One tile, such as `5m`, `E` or `五万`.", examples=["5m"])]
TileNames: TypeAlias = Annotated[
    str | list[str], Meta(description="A list of tiles, or one string of them.", examples=["123m 55p EEE"])
]
_BY_SEAT = Meta(min_length=_FEWEST_SEATS, max_length=_MOST_SEATS, description="One for each seat.")
MOST_PLAYERS = 32
Seats: TypeAlias = Annotated[int, Meta(ge=_FEWEST_SEATS, le=_MOST_SEATS, description="How many play.")]
MOST_SIDE_STAKE = 10_000
SideStake: TypeAlias = Annotated[int, Meta(ge=0, le=MOST_SIDE_STAKE)]
SideStakes: TypeAlias = Annotated[list[SideStake], _BY_SEAT]
Declared: TypeAlias = Annotated[list[str], Meta(max_length=64, description="The `own_items` that the table granted.")]
Throw: TypeAlias = Annotated[list[Annotated[int, Meta(ge=1, le=6)]], Meta(min_length=2, max_length=2)]
Metadata: TypeAlias = Annotated[dict[str, Any], Meta(description="The client's own object, kept as it is.")]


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


class _Strict(Struct, forbid_unknown_fields=True, omit_defaults=True):
    pass


class Move(_Strict, gc=False):
    """One action at the table. All but `win` name a tile; a draw from a recorded wall need not.

    A draw that nobody saw has the tile `?`.
    """

    type: MoveType
    seat: SeatNumber
    tile: TileName | None = None
    metadata: Metadata | None = None


class Meld(_Strict):
    """A declared pung or kong."""

    type: MeldType
    tile: TileName


class Claim(_Strict, kw_only=True):
    """What the table said a hand was worth. `items` has points by item id, or by the name of a club's own."""

    points: Count | None = None
    deltas: Annotated[list[Delta], _BY_SEAT] | None = None
    items: dict[str, Count] | None = None


class KongPayment(_Strict):
    """A paid kong by `seat`, paid by the discarder `from`, or with no `from` by all."""

    seat: SeatNumber
    payer: SeatNumber | None = field(default=None, name="from")


KongPayments: TypeAlias = Annotated[list[KongPayment], Meta(max_length=16)]


class ShownHand(_Strict, kw_only=True):
    """One player's tiles and circumstances. The `wild` may be named in place of the `indicator`."""

    indicator: TileName | None = None
    wild: TileName | None = None
    tiles: TileNames
    melds: Annotated[list[Meld], Meta(max_length=34)] = []
    winning_tile: TileName | None = None
    bonus_tiles: Count = 0
    chain: Count = 0
    wild_run: Annotated[int, Meta(ge=0, le=4)] = 0
    heavenly: bool = False
    horses: TileNames | None = None

    @property
    def complete_as_dealt(self) -> bool:
        """A heavenly hand with no replacement has no winning tile."""
        return self.heavenly and not self.bonus_tiles and all(meld.type == "pung" for meld in self.melds)


class Showdown(ShownHand, kw_only=True):
    """The winner's tiles, as laid down."""

    seat: SeatNumber


class HintsRequest(ShownHand, kw_only=True):
    """A hand of 13 or 14 tiles, counting three for each meld."""

    rules: StatedRules = {}
    seats: Seats = FOUR_SEATS.size
    declared: Declared = []

    @property
    def seating(self) -> Seating:
        return Seating(self.seats)


class ScoreRequest(HintsRequest, kw_only=True):
    """A hand to score. With the winner's `seat`, the answer also has each seat's payment, any kongs' included."""

    seat: SeatNumber | None = None
    dealer: SeatNumber | None = None
    streak: Count = 0
    kong_payments: KongPayments = []
    side_stakes: SideStakes | None = None


class ExplainRequest(ScoreRequest, kw_only=True):
    """A hand, and what the table said it was worth."""

    claim: Claim


class Hand(_Strict, kw_only=True):
    """One deal, or a payment between seats. With `streak`, the table really dealt as stated, whatever was due."""

    dealer: SeatNumber | None = None
    streak: Count | None = None
    dice: Annotated[list[Throw], Meta(min_length=2, max_length=2)] | None = None
    wall: TileNames | None = None
    indicator: TileName | None = None
    wild: TileName | None = None
    deal: Annotated[list[TileNames], _BY_SEAT] | None = None
    moves: list[Move] | None = None
    shown: Annotated[TileNames, Meta(description="The winner's concealed tiles as laid down.")] | None = None
    horses: TileNames | None = None
    showdown: Showdown | None = None
    declared: Declared = []
    exhausted: bool = False
    abandoned: bool = False
    kong_payments: KongPayments = []
    side_stakes: SideStakes | None = None
    winner: SeatNumber | None = None
    claim: Claim | None = None
    metadata: Metadata | None = None

    @property
    def evidence(self) -> Evidence:
        if self.wall is not None:
            return "wall"
        if self.deal is not None:
            unseen = any(UNSEEN in held for held in self.deal) or UNSEEN in [move.tile for move in self.moves or ()]
            return "observed" if unseen else "moves"
        return "showdown" if self.showdown is not None or self.exhausted or self.abandoned else "reported"

    @property
    def is_payment(self) -> bool:
        """A4: only `claim.deltas`, such as a forfeit."""
        return not self.moves_the_deal and not self.abandoned

    @property
    def moves_the_deal(self) -> bool:
        """A payment or an abandoned hand leaves the dealer and streak as they were (A4, D7)."""
        has_result = self.winner is not None or self.showdown is not None or self.exhausted
        return (has_result or self.moves is not None) and not self.abandoned


class Record(_Strict, kw_only=True):
    """A game: 2 to 4 players in seat order and the hands they played, or 2 to 32 players and their `totals`."""

    format: Literal[1] | None = None
    played_at: (
        Annotated[str, Meta(description="A date, year first, and optionally a time. Kept as ISO 8601.")] | None
    ) = None
    title: Annotated[str, Meta(max_length=200)] | None = None
    external_id: Annotated[str, Meta(min_length=1, max_length=200)] | None = None
    players: Annotated[list[str], Meta(min_length=2, max_length=MOST_PLAYERS)]
    rules: StatedRules = {}
    first_dealer: SeatNumber = 0
    first_streak: Count = 0
    # Unlike `list`, this factory makes msgspec write an empty list out, which the digests of open games rely on.
    hands: list[Hand] = field(default_factory=lambda: [])
    totals: (
        Annotated[list[Delta], Meta(max_length=MOST_PLAYERS, description="In place of `hands`: one a player.")] | None
    ) = None
    metadata: Metadata | None = None

    @property
    def variant(self) -> str:
        return str(self.rules.get("variant", DEFAULT_VARIANT))

    @property
    def seating(self) -> Seating:
        return Seating(len(self.players))

    @property
    def longest_stated_streak(self) -> int:
        """The longest streak that the record states, which no earlier hand has to bear out."""
        return max([self.first_streak, *(hand.streak or 0 for hand in self.hands)])

    @property
    def largest_side_stake(self) -> int:
        return max((stake for hand in self.hands if not hand.abandoned for stake in hand.side_stakes or ()), default=0)

    @property
    def played_time(self) -> datetime | None:
        """Naive where the record names no zone."""
        return None if self.played_at is None else datetime.fromisoformat(self.played_at)


class PositionRequest(_Strict, kw_only=True):
    """A move log so far. `dealer` and `streak` are those due; by default the hand's own dealer, or East, at 0."""

    hand: Hand
    rules: StatedRules = {}
    dealer: SeatNumber | None = None
    streak: Count = 0
    seats: Seats = FOUR_SEATS.size

    @property
    def seating(self) -> Seating:
        return Seating(self.seats)


_encode = msgspec.json.Encoder(order="sorted").encode
_decode = msgspec.json.Decoder(Record).decode


def with_rules(record: Record, house_rules: Mapping[str, Any] | None = None) -> Record:
    """The record with every house rule written out: its own, else the house's, else the default.

    The result omits some defaults, so it must never be filled from another house's rules.
    """
    rules = resolve_rules(house_rules or {}, record.rules, {"variant": record.variant})
    return replace(record, format=1, rules=_without_omitted(write_out(rules)))


def canonical_json(record: Record) -> bytes:
    """RFC 8785 JSON of a record as `read_record` returns it."""
    record = replace(record, rules=_without_omitted(record.rules))
    # Sorted msgspec output is far faster, and is RFC 8785 unless there is a float or a key beyond U+FFFF.
    if any(sign > "\uffff" for name in record.rules.get("own_items", ()) for sign in name):
        return rfc8785.dumps(msgspec.to_builtins(record))
    written = _encode(record)
    if b'"metadata":' not in written:
        return written
    return _encode(_map_metadata(record, lambda metadata: msgspec.Raw(rfc8785.dumps(metadata))))


def digest(record: Record) -> str:
    return hashlib.sha256(canonical_json(record)).hexdigest()


def load_record(canonical: bytes) -> Record:
    """A record from its canonical JSON, without the checks that it has already passed."""
    return _decode(canonical)


def without_metadata(record: Record) -> Record:
    return _map_metadata(record, lambda metadata: None)


def _without_omitted(rules: Mapping[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in rules.items() if (key, value) not in OMITTED_DEFAULTS.items()}


def _map_metadata(record: Record, change: Callable[[dict[str, Any]], object]) -> Record:
    def changed(owner: Any, **fields: object) -> Any:
        if owner.metadata is not None:
            fields["metadata"] = change(owner.metadata)
        return replace(owner, **fields) if fields else owner

    hands = [changed(hand, moves=hand.moves and [changed(move) for move in hand.moves]) for hand in record.hands]
    result: Record = changed(record, hands=hands)
    return result
