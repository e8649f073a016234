"""What the engine answers: a hand's score, and a game's verdict. Format version 1."""

from typing import Literal, TypeAlias, get_args

from msgspec import Struct
from msgspec.structs import replace

from games.engine.record import EVIDENCE, Evidence, MeldType
from games.engine.rules import Rules
from games.engine.texts import Message, dump, load

# Raised whenever some record would get another verdict, which tells archives to run an audit.
VERSION = "1.2.0"

Status: TypeAlias = Literal["illegal", "incomplete", "score_mismatch", "unverified", "verified"]
STATUSES: tuple[Status, ...] = get_args(Status)  # worst first

Shape: TypeAlias = Literal["standard", "seven_pairs", "thirteen_scattered", "all_honours"]
GroupType: TypeAlias = Literal["run", "triplet", "pair", "loose", MeldType]


class Item(Struct, gc=False, omit_defaults=True):
    """One thing that a hand scores for. A `declared` one is a club's own, taken on trust, and its `id` is its name."""

    id: str
    name: Message
    points: int
    reason: Message
    declared: bool = False


class Group(Struct, gc=False):
    """Real tiles, and what each stood for: null for a wild with no kind."""

    type: GroupType
    tiles: list[str]
    read_as: list[str | None]


class Reading(Struct, gc=False):
    """How a winning hand's tiles were grouped."""

    shape: Shape
    groups: list[Group]


class Refusal(Struct):
    """Why a hand does not win."""

    code: str
    rule: str
    message: Message


class Fault(Struct, omit_defaults=True):
    """The first rule that a hand breaks. `move` counts from 0. The answer to a text log also has the `line`."""

    code: str
    move: int | None
    rule: str
    message: Message
    line: int | None = None

    @classmethod
    def at(cls, move: int | None, refusal: Refusal) -> "Fault":
        return cls(refusal.code, move, refusal.rule, refusal.message)


NoteCode: TypeAlias = Literal[
    "unbalanced",
    "winner_pays",
    "abandoned",
    "deal_restated",
    "not_rescored",
    "below_minimum",
    "above_cap",
    "unpaid_kong",
]


class Note(Struct):
    """Something about a hand that a reader should be told, though it breaks no rule of play."""

    code: NoteCode
    message: Message

    @classmethod
    def of(cls, code: NoteCode, **params: object) -> "Note":
        return cls(code, Message(f"note.{code}", **params))


class Score(Struct, kw_only=True):
    """A hand's worth, or with `valid` false, why it does not win."""

    valid: bool
    points: int = 0
    wild: str
    items: list[Item] = []
    reading: Reading | None = None
    deltas: list[int] | None = None
    kong_deltas: list[int] | None = None
    error: Refusal | None = None


class PointsMismatch(Struct):
    claimed: int
    computed: int


class DeltasMismatch(Struct):
    claimed: list[int]
    computed: list[int]


class Mismatch(Struct, omit_defaults=True):
    """Each claimed figure that differs from the engine's."""

    points: PointsMismatch | None = None
    deltas: DeltasMismatch | None = None


class HandVerdict(Struct, kw_only=True):
    """`deltas` is what each seat gains or owes. It includes `dealer_bonus`, side stakes and `kong_deltas`.

    `imbalance` is the sum of reported deltas that should have come to zero.
    """

    status: Status
    evidence: Evidence
    dealer: int
    streak: int
    wild: str | None = None
    winner: int | None = None
    points: int | None = 0
    items: list[Item] = []
    reading: Reading | None = None
    dealer_bonus: int = 0
    kong_deltas: list[int] | None = None
    deltas: list[int]
    error: Fault | None = None
    mismatch: Mismatch | None = None
    imbalance: int | None = None
    notes: list[Note] = []

    def has_note(self, code: NoteCode) -> bool:
        return any(note.code == code for note in self.notes)

    @property
    def is_payment(self) -> bool:
        """A4: points moved between seats, but no hand was played."""
        return self.points is None and self.winner is None and not self.has_note("winner_pays")

    @property
    def is_abandoned(self) -> bool:
        return self.has_note("abandoned")

    @property
    def is_played(self) -> bool:
        """Whether it counts as a hand: a payment does not, nor an abandoned hand."""
        return not self.is_payment and not self.is_abandoned


class Verdict(Struct, kw_only=True):
    """A game has the worst `status` of its hands, and the weakest `evidence` of those that were played.

    `next_dealer` and `next_streak` hold for a further hand. `imbalance` is the sum of a record's own `totals`,
    if that is not zero.
    """

    format: int = 1
    engine: str = VERSION
    rules: Rules
    status: Status
    evidence: Evidence | None = None
    totals: list[int]
    imbalance: int | None = None
    hands: list[HandVerdict]
    next_dealer: int
    next_streak: int

    def __post_init__(self) -> None:
        # Worked out here so that verdicts stored by engine 1.0, which lack it, have it too.
        if self.evidence is None and self.hands:
            played = [hand for hand in self.hands if hand.is_played] or self.hands  # D8
            self.evidence = max((hand.evidence for hand in played), key=EVIDENCE.index)

    @property
    def is_abandoned(self) -> bool:
        """D7: with only abandoned hands, it counts as no game."""
        return bool(self.hands) and all(hand.is_abandoned for hand in self.hands)


_FALSE_WINS = (
    "not_self_drawn",
    "impossible_hand",
    "no_winning_shape",
    "bonus_tile_in_hand",
    "no_missing_suit",
    "wild_discard_restriction",
    "below_minimum",
)


def is_false_win(fault: Fault) -> bool:
    return fault.code in _FALSE_WINS


def same_outcome(one: Verdict, other: Verdict) -> bool:
    """Whether two verdicts agree in all but wording, engine version and the choice among equal readings."""
    return _facts(one) == _facts(other)


def _facts(verdict: Verdict) -> tuple[object, ...]:
    hands = [
        (
            replace(hand, items=[], reading=None, error=None, notes=[]),
            [note.code for note in hand.notes],
            {item.id: item.points for item in hand.items},
            hand.error and (hand.error.code, hand.error.move),
        )
        for hand in verdict.hands
    ]
    return replace(verdict, engine="", evidence=None, hands=[]), hands


def dump_verdict(verdict: Verdict) -> bytes:
    return dump(verdict)


def load_verdict(data: bytes) -> Verdict:
    return load(data, Verdict)
