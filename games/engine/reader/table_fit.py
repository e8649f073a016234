"""Checks that a hand or a request names only the seats, items and payments that its table has."""

from collections.abc import Iterator, Sized

from games.engine.reader.faults import Faults, step
from games.engine.reader.structure import refuse_key
from games.engine.record import Claim, ExplainRequest, Hand, HintsRequest, KongPayment, ScoreRequest
from games.engine.rules import ITEM_IDS
from games.engine.seating import FOUR_SEATS, Seating
from games.engine.texts import excerpt
from games.engine.variants.base import Variant


def check_fits_table(hand: Hand, variant: Variant, pointer: str, faults: Faults) -> bool:
    """Returns whether the hand's seats are the table's, so that other checks may index by them."""
    seating, fits = variant.seating, True
    if seating != FOUR_SEATS:  # the types allow no seat beyond the fourth
        for path, seat in _seats(hand):
            fits &= check_seat(seat, seating, f"{pointer}/{path}", faults)
    fits &= _check_by_seat(hand.deal, seating, f"{pointer}/deal", faults)
    _check_by_seat(hand.side_stakes, seating, f"{pointer}/side_stakes", faults)
    _check_kong_payments(hand.kong_payments, variant, pointer, faults)
    _check_declared(hand.declared, variant, pointer, faults)
    if hand.claim:
        _check_claim(hand.claim, variant, f"{pointer}/claim", faults)
    return fits


def check_request_fits_table(request: HintsRequest, variant: Variant, faults: Faults) -> None:
    _check_declared(request.declared, variant, "", faults)
    if isinstance(request, ScoreRequest):
        check_seat(request.seat, variant.seating, "/seat", faults)
        check_seat(request.dealer, variant.seating, "/dealer", faults)
        _check_by_seat(request.side_stakes, variant.seating, "/side_stakes", faults)
        _check_kong_payments(request.kong_payments, variant, "", faults)
    if isinstance(request, ExplainRequest):
        _check_claim(request.claim, variant, "/claim", faults)


def check_seat(seat: int | None, seating: Seating, pointer: str, faults: Faults) -> bool:
    if seat is None or seat < seating.size:
        return True
    faults.add(pointer, "invalid_value.seat", count=seating.size, most=seating.size - 1, number=seat)
    return False


def _seats(hand: Hand) -> Iterator[tuple[str, int | None]]:
    yield "dealer", hand.dealer
    yield "winner", hand.winner
    if hand.showdown:
        yield "showdown/seat", hand.showdown.seat
    yield from ((f"moves/{index}/seat", move.seat) for index, move in enumerate(hand.moves or ()))


def _check_by_seat(entries: Sized | None, seating: Seating, pointer: str, faults: Faults) -> bool:
    if entries is None or len(entries) == seating.size:
        return True
    faults.add(pointer, "invalid_value.by_seat", expected=seating.size, count=len(entries))
    return False


def _check_claim(claim: Claim, variant: Variant, pointer: str, faults: Faults) -> None:
    _check_by_seat(claim.deltas, variant.seating, f"{pointer}/deltas", faults)
    for item in claim.items or ():
        if item not in ITEM_IDS and item not in variant.own_items:
            refuse_key(item, [*ITEM_IDS, *variant.own_items], f"{pointer}/items", faults)


def _check_kong_payments(payments: list[KongPayment], variant: Variant, pointer: str, faults: Faults) -> None:
    if payments and not variant.kong_points:
        faults.add(f"{pointer}/kong_payments", "not_in_variant.kongs")
    for index, payment in enumerate(payments):
        place = f"{pointer}/kong_payments/{index}"
        check_seat(payment.seat, variant.seating, f"{place}/seat", faults)
        check_seat(payment.payer, variant.seating, f"{place}/from", faults)
        if payment.payer == payment.seat:
            faults.add(f"{place}/from", "own_kong")


def _check_declared(names: list[str], variant: Variant, pointer: str, faults: Faults) -> None:
    """D3. In a variant that has no such field, the field itself is refused."""
    for index, name in enumerate(names if "declared" not in variant.foreign_fields else ()):
        place, known = step(f"{pointer}/declared", index), list(variant.own_items)
        if name not in known:
            faults.add(place, "unknown_item" if known else "unknown_item.none", text=excerpt(name), choices=known)
        elif name in names[:index]:
            faults.add(place, "duplicate_item", text=excerpt(name), choices=known)
