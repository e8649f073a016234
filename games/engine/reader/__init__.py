"""Turns JSON from users into checked values with canonical tiles, or refuses it with every fault."""

from collections.abc import Callable, Mapping
from typing import Any, TypeAlias, TypeVar

import msgspec

from games.engine.reader.faults import Faults, Unreadable
from games.engine.reader.hands import HandChecker
from games.engine.reader.structure import salvage
from games.engine.reader.syntax import json_bytes, kept_every_key, parse_json, with_whole_numbers
from games.engine.reader.table_fit import check_fits_table, check_request_fits_table, check_seat
from games.engine.reader.values import check_metadata, check_players, check_rules, check_text, iso_time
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
Source: TypeAlias = bytes | Mapping[str, Any]


def read_record(
    data: Source,
    limits: Limits = DEFAULT_LIMITS,
    *,
    fill_rules: Callable[[Record], Record] | None = None,
    may_be_open: bool = False,
) -> Record:
    faults = Faults()
    record = _decode_quickly(data, Record, limits, faults)
    record.format = 1
    check_players(record.players, limits, faults)
    check_text(record.title, "/title", faults)
    check_text(record.external_id, "/external_id", faults)
    if (typed := record.played_at) is not None:
        record.played_at = iso_time(typed)
        if record.played_at is None:
            faults.add("/played_at", "invalid_time", text=excerpt(typed))
    if record.metadata is not None:
        check_metadata(record.metadata, "/metadata", limits, faults)
    seats_fit = len(record.players) in TABLE_SIZES
    checker = _checker(record.rules, record.seating if seats_fit else FOUR_SEATS, limits, faults)
    if fill_rules and not faults:
        checker.variant = variant_for(fill_rules(record).rules, checker.variant.seating)
    checker.check_streak(record.first_streak, "/first_streak")
    if record.totals is None:
        _check_seats(record, faults)
    if record.totals is not None:
        _check_totals(record, record.totals, faults)
    elif not record.hands and not may_be_open:
        faults.add("/hands", "no_hands" if _keys_of(json_bytes(data, limits)).hands else "required.hands")
    elif len(record.hands) > limits.hands:
        faults.add("/hands", "too_many_hands", limit=limits.hands)
    else:
        for index, hand in enumerate(record.hands):
            checker.check_hand(hand, f"/hands/{index}")
    faults.raise_any()
    return record


def check_record(record: Record) -> None:
    """For a record put together from parts that were read apart. Raises unless they fit its seats and house rules."""
    faults = Faults()
    if record.totals is not None:
        _check_totals(record, record.totals, faults)
    elif _check_seats(record, faults):
        for index, hand in enumerate(record.hands):
            check_fits_table(hand, variant_of(record), f"/hands/{index}", faults)
    faults.raise_any()


def require_seat(seat: int | None, seating: Seating, pointer: str) -> None:
    faults = Faults()
    check_seat(seat, seating, pointer, faults)
    faults.raise_any()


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
    faults = Faults()
    hand = _decode_quickly(data, Hand, limits, faults)
    HandChecker(variant_for(rules, seating), limits, faults).check_hand(hand, "")
    faults.raise_any()
    return hand


def read_score_request(data: Source, limits: Limits = DEFAULT_LIMITS) -> ScoreRequest:
    return _read_request(data, ScoreRequest, limits)


def read_hints_request(data: Source, limits: Limits = DEFAULT_LIMITS) -> HintsRequest:
    return _read_request(data, HintsRequest, limits)


def read_explain_request(data: Source, limits: Limits = DEFAULT_LIMITS) -> ExplainRequest | Record:
    """One hand with its claim, or a whole record."""
    data = json_bytes(data, limits)
    keys = _keys_of(data)
    if keys.players or keys.hands or keys.totals:
        return read_record(data, limits)
    request = _read_request(data, ExplainRequest, limits)
    if request.claim.points is None and request.claim.deltas is None and not request.claim.items:
        raise Unreadable.because("required.figure").under("/claim")
    return request


def read_position_request(data: Source, limits: Limits = DEFAULT_LIMITS) -> PositionRequest:
    faults = Faults()
    request = _decode_quickly(data, PositionRequest, limits, faults)
    checker = _checker(request.rules, request.seating if request.seats else FOUR_SEATS, limits, faults)
    checker.check_streak(request.streak, "/streak")
    check_seat(request.dealer, checker.variant.seating, "/dealer", faults)
    if request.hand.deal is None and request.hand.wall is None:
        faults.add("/hand", "required.log")
    else:
        request.hand.moves = request.hand.moves or []
        checker.check_hand(request.hand, "/hand")
    faults.raise_any()
    return request


def read_rules(data: Source, variant: str = DEFAULT_VARIANT, limits: Limits = DEFAULT_LIMITS) -> dict[str, Any]:
    """Some of one variant's house rules, as a club or season states them."""
    faults = Faults()
    stated = read_as(data, dict[str, Any], limits)
    if stated.setdefault("variant", variant) != variant:
        faults.add("/variant", "not_in_variant", key=excerpt(str(stated["variant"])), variant=variant)
    else:
        check_rules(stated, "", limits, faults)
    faults.raise_any()
    del stated["variant"]
    return stated


def read_as(data: Source, kind: type[T], limits: Limits = DEFAULT_LIMITS) -> T:
    """Any type that msgspec can decode."""
    faults = Faults()
    value = _decode(json_bytes(data, limits), kind, limits, faults)
    faults.raise_any()
    return value


Request = TypeVar("Request", ScoreRequest, HintsRequest, ExplainRequest)


def _read_request(data: Source, kind: type[Request], limits: Limits) -> Request:
    faults = Faults()
    request = _decode_quickly(data, kind, limits, faults)
    checker = _checker(request.rules, request.seating if request.seats else FOUR_SEATS, limits, faults)
    checker.check_shown(request, "", has_won=isinstance(request, ScoreRequest))
    check_request_fits_table(request, checker.variant, faults)
    if isinstance(request, ScoreRequest):
        checker.check_payments(request)
    faults.raise_any()
    return request


def _checker(rules: dict[str, Any], seating: Seating, limits: Limits, faults: Faults) -> HandChecker:
    variant = check_rules(rules, "/rules", limits, faults)
    if variant is None:
        faults.refuse()  # nothing about a hand can be checked without its variant
    usable = {"variant": variant} if faults.any_under("/rules") else rules
    return HandChecker(variant_for(usable, seating), limits, faults)


class _RecordKeys(msgspec.Struct):
    players: msgspec.Raw = msgspec.Raw()
    hands: msgspec.Raw = msgspec.Raw()
    totals: msgspec.Raw = msgspec.Raw()


def _keys_of(data: bytes) -> _RecordKeys:
    try:
        return msgspec.json.decode(data, type=_RecordKeys)
    except (ValueError, RecursionError):
        return _RecordKeys()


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
