"""Reads a record or a hand from text or from JSON, and names the lines of whatever is wrong with it."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import partial
from typing import Any, TypeVar

from msgspec import Struct
from msgspec.structs import replace

from games.engine import reader
from games.engine.analysis.explanations import HandExplanation, RecordExplanation
from games.engine.analysis.repairs import Repair
from games.engine.notation.drafts import GameLines, label, read_lines
from games.engine.notation.hands import HandBuilder
from games.engine.notation.lines import TextPlace, is_text
from games.engine.reader.faults import MOST_FAULTS, ReadFault, Unreadable
from games.engine.record import DEFAULT_LIMITS, ExplainRequest, Hand, Limits, Record
from games.engine.rules import DEFAULT_VARIANT
from games.engine.seating import FOUR_SEATS, Seating
from games.engine.texts import Message
from games.engine.variants import variant_for
from games.engine.verdict import Fault, HandVerdict, Verdict

Judgement = TypeVar("Judgement", Verdict, RecordExplanation)

# The JSON reader's messages that would puzzle someone who wrote text.
_REWORDED = {
    "required": "required.line",
    "required.shown": "required.shown_line",
    "required.winning_draw": "required.winning_draw_line",
    "required.winner": "required.winner_line",
    "no_evidence": "no_evidence.text",
    "tile.unseen": "tile.unseen_line",
}


class Log(Struct):
    """A record, and where its hands were written. One that came as JSON has no lines."""

    record: Record
    hands: Sequence[HandBuilder] = ()

    def with_lines(self, answer: Judgement) -> Judgement:
        """C7: the record's verdict or explanation, in which each illegal move names its line."""
        if not self.hands:
            return answer
        return replace(answer, hands=[_with_lines(*pair) for pair in zip(answer.hands, self.hands, strict=True)])


def read_log(
    data: reader.Source,
    limits: Limits = DEFAULT_LIMITS,
    *,
    fill_rules: reader.FillRules | None = None,
    may_be_open: bool = False,
) -> Log:
    """One game, as JSON or as text. With `may_be_open` it need have no hands yet.

    `fill_rules` adds the house rules that the game will be played under, on which its own items, its kong
    payments and, in text, the dealer due depend. The record is returned without them.
    """
    if not (isinstance(data, bytes) and is_text(data)):
        return Log(reader.read_record(data, limits, fill_rules, may_be_open))
    draft = read_lines(data, limits)
    if "players" not in draft.fields:
        raise _refusal(draft.places.get("players", draft.start), "/players", "required.players")
    header = draft.fields | ({"rules": draft.rules} if draft.rules else {})
    with _naming_lines(partial(_place_of, draft, [])):
        game = reader.read_record(header, limits, may_be_open=True)
    if not draft.hands:
        if may_be_open or game.totals is not None:
            return Log(game)
        raise _refusal(draft.places["players"], "/hands", "no_hands.text")
    hands = _build_hands(draft, (fill_rules(game) if fill_rules else game).rules, game.first_dealer)
    with _naming_lines(partial(_place_of, draft, hands)):
        return Log(reader.read_record(header | {"hands": [hand.plain for hand in hands]}, limits, fill_rules), hands)


def read_record(
    data: reader.Source,
    limits: Limits = DEFAULT_LIMITS,
    *,
    fill_rules: reader.FillRules | None = None,
    may_be_open: bool = False,
) -> Record:
    return read_log(data, limits, fill_rules=fill_rules, may_be_open=may_be_open).record


def read_hand(
    data: reader.Source,
    rules: Mapping[str, Any] | str = DEFAULT_VARIANT,
    limits: Limits = DEFAULT_LIMITS,
    seating: Seating = FOUR_SEATS,
) -> Hand:
    """One hand, as JSON or as text, for a game with these seats and checked `rules`, or a variant's defaults."""
    rules = {"variant": rules} if isinstance(rules, str) else rules
    if isinstance(data, bytes) and is_text(data):
        return read_hand_text(data, limits, rules=rules, seating=seating)[0]
    return reader.read_hand(data, rules, limits, seating)


def read_explain_request(data: reader.Source, limits: Limits = DEFAULT_LIMITS) -> ExplainRequest | Record:
    """One hand with its claim, or a whole record. Text is always a record."""
    if isinstance(data, bytes) and is_text(data):
        return read_record(data, limits)
    return reader.read_explain_request(data, limits)


def players_in_text(data: bytes, limits: Limits = DEFAULT_LIMITS, players: Sequence[str] = ()) -> list[str]:
    """The names on the text's own line of players, if it has one. Otherwise its moves may use the names `players`."""
    return list(read_lines(data, limits, players).fields.get("players", ()))


def read_hand_text(
    data: bytes,
    limits: Limits = DEFAULT_LIMITS,
    *,
    rules: Mapping[str, Any] | None = None,
    players: Sequence[str] = (),
    seating: Seating = FOUR_SEATS,
    dealer: int | None = None,
) -> tuple[Hand, list[int]]:
    """One hand under checked `rules`, finished or not, and the line of each move. `dealer` is the one due.

    Of a game's own fields, only the players and the first dealer are used.
    """
    draft = read_lines(data, limits, players, seating)
    if len(draft.hands) != 1:
        raise _refusal(draft.hands[1].start if draft.hands else draft.start, "", "not_one_hand")
    variant = variant_for(rules or {}, draft.names.seating)
    built = HandBuilder(draft.hands[0], variant, draft.fields.get("first_dealer", dealer), "")
    if built.faults:
        raise Unreadable(built.faults)
    with _naming_lines(built.place_of):
        hand = reader.read_hand(built.plain, rules or {}, limits, variant.seating)
    return hand, [built.place_of_move(index).line for index in range(len(built.moves))]


def _build_hands(draft: GameLines, rules: Mapping[str, Any], due: int) -> list[HandBuilder]:
    variant, hands = variant_for(rules, draft.names.seating), []
    faults: list[ReadFault] = []
    for index, drafted in enumerate(draft.hands):
        hands.append(hand := HandBuilder(drafted, variant, due, f"/hands/{index}"))
        faults += hand.faults
        if len(faults) >= MOST_FAULTS:
            break
        due = due if hand.dealer is None else hand.dealer
        if hand.moves_the_deal:
            due, _ = variant.next_deal(due, 0, hand.winner)
    if faults:
        raise Unreadable(faults[:MOST_FAULTS])
    return hands


@contextmanager
def _naming_lines(place_of: Callable[[str], TextPlace]) -> Iterator[None]:
    try:
        yield
    except Unreadable as error:
        raise Unreadable([_placed(fault, place_of(fault.pointer)) for fault in error.faults]) from None


def _place_of(draft: GameLines, hands: list[HandBuilder], pointer: str) -> TextPlace:
    path = pointer.split("/")[1:]
    if path[:1] == ["hands"] and path[1:] and hands:
        return hands[int(path[1])].place_of("/".join(["", *path[2:]]))
    written = (draft.places.get("/".join(path[:end])) for end in range(len(path), 0, -1))
    return next((place for place in written if place), draft.start)


def _placed(fault: ReadFault, place: TextPlace) -> ReadFault:
    params = dict(fault.message.params)
    if not fault.pointer.startswith("/rules") and fault.code in ("required", "mixed_evidence", "not_in_variant"):
        params |= {name: label(params[name]) for name in ("key", "other_key") if name in params}
    message = Message(_REWORDED.get(fault.message.code, fault.message.code), **params)
    if fault.pointer == "/players" and fault.code == "invalid_value":
        message = Message("invalid_value.names")
    return place.fault(fault.pointer, message, fault.code)


def _refusal(place: TextPlace, pointer: str, wording: str) -> Unreadable:
    return Unreadable([place.fault(pointer, Message(wording))])


def _with_lines(answer: HandVerdict | HandExplanation, hand: HandBuilder) -> HandVerdict | HandExplanation:
    if isinstance(answer, HandVerdict):
        return replace(answer, error=_fault_with_line(answer.error, hand)) if answer.error else answer
    if answer.obstacle is None:
        return answer
    obstacle = _fault_with_line(answer.obstacle, hand)
    repairs = [_repair_with_line(repair, hand) for repair in answer.repairs]
    return replace(answer, obstacle=obstacle, message=_at_line(answer.message, obstacle.line), repairs=repairs)


def _repair_with_line(repair: Repair, hand: HandBuilder) -> Repair:
    line = hand.place_of(repair.patch[0].path if repair.move is None else f"/moves/{repair.move}").line
    return replace(repair, line=line, message=_at_line(repair.message, line))


def _fault_with_line(fault: Fault, hand: HandBuilder) -> Fault:
    if fault.move is not None:
        place = hand.place_of_move(fault.move)
    else:
        place = hand.place_of("/dealer" if fault.code == "wrong_dealer" else "" if hand.moves else "/shown")
    return replace(fault, line=place.line, message=_at_line(fault.message, place.line))


def _at_line(message: Message, line: int | None) -> Message:
    return Message("at_line", line=line, parts=[message])
