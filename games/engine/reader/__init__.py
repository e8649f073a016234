"""Turns JSON from users into checked values with canonical tiles, or refuses it with every fault."""

from collections.abc import Callable, Mapping
from typing import Any, TypeAlias, TypeVar

import msgspec

from games.engine.reader.faults import Faults, Unreadable
from games.engine.reader.hands import HandChecker
from games.engine.reader.structure import salvage
from games.engine.reader.syntax import json_bytes, kept_every_key, parse_json, with_whole_numbers
from games.engine.reader.values import check_details, check_rules, check_seat
from games.engine.record import (
    DEFAULT_LIMITS,
    ExplainRequest,
    Hand,
    HintsRequest,
    Limits,
    PositionRequest,
    Record,
    ScoreRequest,
)
from games.engine.rules import DEFAULT_VARIANT
from games.engine.seating import FOUR_SEATS, TABLE_SIZES, Seating
from games.engine.texts import excerpt
from games.engine.variants import variant_for, variant_of

T = TypeVar("T")
Request = TypeVar("Request", bound=HintsRequest)
Source: TypeAlias = bytes | Mapping[str, Any]
FillRules: TypeAlias = Callable[[Record], Record]


def read_record(data: Source, limits: Limits, fill_rules: FillRules | None = None, may_be_open: bool = False) -> Record:
    with Faults() as faults:
        record = _decode_quickly(data, Record, limits, faults)
        record.format = 1
        check_details(record, limits, faults)
        checker = _checker(record.rules, len(record.players), limits, faults)
        if fill_rules and not faults:
            checker.variant = variant_for(fill_rules(record).rules, checker.seating)
        checker.check_streak(record.first_streak, "/first_streak")
        if record.totals is not None:
            _check_totals(record, record.totals, faults)
            return record
        _check_seats(record, faults)
        if not record.hands and not may_be_open:
            faults.add("/hands", "no_hands" if "hands" in _keys_of(json_bytes(data, limits)) else "required.hands")
        elif len(record.hands) > limits.hands:
            faults.add("/hands", "too_many_hands", limit=limits.hands)
        else:
            for index, hand in enumerate(record.hands):
                checker.check_hand(hand, f"/hands/{index}")
    return record


def check_record(record: Record) -> None:
    """For a record put together from parts that were read apart. Raises unless they fit its seats and house rules."""
    with Faults() as faults:
        if record.totals is not None:
            _check_totals(record, record.totals, faults)
        elif _check_seats(record, faults):
            for index, hand in enumerate(record.hands):
                HandChecker(variant_of(record), DEFAULT_LIMITS, faults).check_fits_table(hand, f"/hands/{index}")


def require_seat(seat: int | None, seating: Seating, pointer: str) -> None:
    with Faults() as faults:
        check_seat(seat, seating, pointer, faults)


def _check_seats(record: Record, faults: Faults) -> bool:
    if len(record.players) in TABLE_SIZES:
        return check_seat(record.first_dealer, record.seating, "/first_dealer", faults)
    faults.add("/players", "invalid_value.players", count=len(record.players))
    return False


def _check_totals(record: Record, totals: list[int], faults: Faults) -> None:
    if record.hands:
        faults.add("/totals", "mixed_evidence.totals")
    elif record.players and len(totals) != len(record.players):
        faults.add("/totals", "wrong_count.totals", count=len(totals), expected=len(record.players))


def read_hand(data: Source, rules: Mapping[str, Any], limits: Limits, seating: Seating) -> Hand:
    with Faults() as faults:
        hand = _decode_quickly(data, Hand, limits, faults)
        HandChecker(variant_for(rules, seating), limits, faults).check_hand(hand, "")
    return hand


def read_score_request(data: Source, limits: Limits = DEFAULT_LIMITS) -> ScoreRequest:
    return _read_request(data, ScoreRequest, limits)


def read_hints_request(data: Source, limits: Limits = DEFAULT_LIMITS) -> HintsRequest:
    return _read_request(data, HintsRequest, limits)


def read_explain_request(data: Source, limits: Limits = DEFAULT_LIMITS) -> ExplainRequest | Record:
    """One hand with its claim, or a whole record."""
    data = json_bytes(data, limits)
    if _keys_of(data) & {"players", "hands", "totals"}:
        return read_record(data, limits)
    request = _read_request(data, ExplainRequest, limits)
    if request.claim.points is None and request.claim.deltas is None and not request.claim.items:
        raise Unreadable.because("required.figure").under("/claim")
    return request


def read_position_request(data: Source, limits: Limits = DEFAULT_LIMITS) -> PositionRequest:
    with Faults() as faults:
        request = _decode_quickly(data, PositionRequest, limits, faults)
        checker = _checker(request.rules, request.seats, limits, faults)
        checker.check_streak(request.streak, "/streak")
        checker.check_seat(request.dealer, "/dealer")
        if request.hand.deal is None and request.hand.wall is None:
            faults.add("/hand", "required.log")
        else:
            request.hand.moves = request.hand.moves or []
            checker.check_hand(request.hand, "/hand")
    return request


def read_rules(data: Source, variant: str = DEFAULT_VARIANT, limits: Limits = DEFAULT_LIMITS) -> dict[str, Any]:
    """Some of one variant's house rules, as a club or season states them."""
    with Faults() as faults:
        stated = read_as(data, dict[str, Any], limits)
        if stated.setdefault("variant", variant) != variant:
            faults.add("/variant", "not_in_variant", key=excerpt(str(stated["variant"])), variant=variant)
        else:
            check_rules(stated, "", limits, faults)
    del stated["variant"]
    return stated


def read_as(data: Source, kind: type[T], limits: Limits = DEFAULT_LIMITS) -> T:
    """Any type that msgspec can decode."""
    with Faults() as faults:
        return _decode(json_bytes(data, limits), kind, limits, faults)


def _read_request(data: Source, kind: type[Request], limits: Limits) -> Request:
    with Faults() as faults:
        request = _decode_quickly(data, kind, limits, faults)
        _checker(request.rules, request.seats, limits, faults).check_request(request)
    return request


def _checker(rules: dict[str, Any], seats: int, limits: Limits, faults: Faults) -> HandChecker:
    """Faulty rules or seats give way to the usual ones, so that the other faults can still be found."""
    usable = check_rules(rules, "/rules", limits, faults)
    return HandChecker(variant_for(usable, Seating(seats) if seats in TABLE_SIZES else FOUR_SEATS), limits, faults)


def _keys_of(data: bytes) -> set[str]:
    try:
        return set(msgspec.json.decode(data, type=dict[str, msgspec.Raw]))
    except (ValueError, RecursionError):
        return set()


def _decode_quickly(source: Source, kind: type[T], limits: Limits, faults: Faults) -> T:
    """Parses well-formed input only once. The type's own checks must bound its nesting."""
    data = json_bytes(source, limits)
    try:
        value = msgspec.json.decode(data, type=kind)
        if kept_every_key(data, value):
            return value
    except (ValueError, RecursionError):
        pass
    return _decode(data, kind, limits, faults)


def _decode(data: bytes, kind: type[T], limits: Limits, faults: Faults) -> T:
    plain = parse_json(data, limits, faults)
    try:
        value = msgspec.json.decode(data, type=kind)
    except msgspec.ValidationError as error:
        has_floats = "got `float`" in str(error)
        value = salvage(with_whole_numbers(plain) if has_floats else plain, kind, "", faults)
        if not faults and not has_floats:  # a constraint that only msgspec knows of
            faults.add("", "invalid_json.value", detail=excerpt(str(error), 200))
        faults.mute_found()
    return value
