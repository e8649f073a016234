"""Writes any record as text that reads back as the same record (C8)."""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby
from typing import Any

import msgspec
from msgspec.structs import replace

from games.engine.judge import deal_due
from games.engine.notation import words
from games.engine.notation.values import DEALT_SIZES
from games.engine.reader.move_order import drawer_between, unseen_seats, with_unseen_draws
from games.engine.record import Claim, Hand, KongPayment, Move, Record, Showdown
from games.engine.rules import ITEM_IDS
from games.engine.seating import FOUR_SEATS, Seating
from games.engine.texts import CATALOGUE, short_notation
from games.engine.tiles import UNSEEN

_NEEDS_QUOTES = re.compile(r'["#＃]')
_SEPARATES_NAMES = re.compile("[,，、､]|。$")
_TIME = re.compile(words.TIME_PATTERN)
_RULES_A_LINE = 3


def write_text(record: Record, language: str = "en", hand: int | None = None) -> str:
    """A checked record. With `hand`, only the hand of that index, as a game that starts there."""
    writer = _Writer(language, record.seating if record.totals is None else FOUR_SEATS)
    if hand is not None:
        due = deal_due(record, hand)
        record = replace(record, hands=[record.hands[hand]], external_id=None, metadata=None)
        record.first_dealer, record.first_streak = due
    lines = list(writer.header(record))
    for number, played in enumerate(record.hands, (hand or 0) + 1):
        lines += ["", writer.word(words.HAND_START).format(number), *writer.hand(played)]
    return "\n".join(lines) + "\n"


def write_hand_text(hand: Hand, language: str = "en", seating: Seating = FOUR_SEATS) -> str:
    """A checked hand, finished or not, with none of a game's fields."""
    return "\n".join(_Writer(language, seating).hand(hand)) + "\n"


class _Writer:
    def __init__(self, language: str, seating: Seating) -> None:
        self.seating = seating
        self.chinese = language.startswith("zh")

    def word(self, spellings: words.Spellings) -> str:
        return spellings[self.chinese]

    def header(self, record: Record) -> Iterator[str]:
        yield from self._fields(
            players=self._listed([_text(name, is_name=True) for name in record.players]),
            played_at=record.played_at,
            title=None if record.title is None else _text(record.title),
            external_id=record.external_id and _text(record.external_id),
        )
        rules = [f"{key}={_setting(value)}" for key, value in record.rules.items()]
        for start in range(0, len(rules), _RULES_A_LINE):
            yield from self._fields(rules=" ".join(rules[start : start + _RULES_A_LINE]))
        yield from self._fields(
            totals=_figures(record.totals),
            first_dealer=self._seat(record.first_dealer or None),
            first_streak=record.first_streak or None,
            metadata=_json(record.metadata),
        )

    def hand(self, hand: Hand) -> Iterator[str]:
        yield from self._fields(
            dealer=self._seat(hand.dealer),
            streak=hand.streak,
            dice=hand.dice and ", ".join(" ".join(map(str, throw)) for throw in hand.dice),
            wall=self._tiles(hand.wall),
            indicator=self._tile(hand.indicator),
            wild=self._tile(hand.wild),
            side_stakes=hand.side_stakes and " ".join(map(str, hand.side_stakes)),
        )
        for seat, held in enumerate(hand.deal or ()):
            if held != [UNSEEN] * DEALT_SIZES[0]:
                yield f"{self._seat(seat)}: {self._tiles(held)}"
        if hand.moves:
            yield from self._log(hand, hand.moves)
        if hand.showdown:
            yield from self._showdown(hand.showdown)
        yield from self._fields(
            winner=self._seat(hand.winner),
            exhausted=self._answer(hand.exhausted or None),
            abandoned=self._answer(hand.abandoned or None),
            shown=self._tiles(hand.shown),
            declared=self._listed([_item_name(name) for name in hand.declared]),
            horses=self._tiles(hand.horses),
            kong_payments=self._listed([self._kong_payment(payment) for payment in hand.kong_payments]),
        )
        if hand.claim:
            yield from self._claim(hand.claim)
        yield from self._fields(metadata=_json(hand.metadata))

    def _log(self, hand: Hand, moves: list[Move]) -> Iterator[str]:
        seats = unseen_seats(hand) if hand.deal else self.seating.seats
        written = _without_implied_draws(moves, seats, self.seating) if hand.deal else moves
        if with_unseen_draws(written, seats, self.seating) != moves:  # a draw that was due is missing, and must stay so
            yield from self._fields(implied_draws=self._answer(False))
            written = moves
        for turn in _turns(written):
            time = _video_time(turn[0])
            actions = [self._action(move, with_metadata=not time) for move in turn]
            yield " ".join([str(self._seat(turn[0].seat)), *actions, *([f"@{time}"] if time else [])])

    def _action(self, move: Move, *, with_metadata: bool) -> str:
        metadata = _json(move.metadata) if with_metadata else None
        return " ".join(filter(None, [self.word(words.ACTIONS[move.type]), self._tile(move.tile), metadata]))

    def _showdown(self, shown: Showdown) -> Iterator[str]:
        melds = [f"{self.word(words.MELDS[meld.type])} {self._tile(meld.tile)}" for meld in shown.melds]
        return self._fields(
            indicator=self._tile(shown.indicator),
            wild=self._tile(shown.wild),
            winner=self._seat(shown.seat),
            shown=self._tiles(shown.tiles),
            melds=self._listed(melds),
            winning_tile=self._tile(shown.winning_tile),
            bonus_tiles=shown.bonus_tiles or None,
            chain=shown.chain or None,
            wild_run=shown.wild_run or None,
            heavenly=self._answer(shown.heavenly or None),
            horses=self._tiles(shown.horses),
        )

    def _claim(self, claim: Claim) -> Iterator[str]:
        if all(item in ITEM_IDS for item in claim.items or ()):
            names = {item: CATALOGUE[f"item.{item}"][1] if self.chinese else item for item in claim.items or ()}
            items = " ".join(f"{names[item]}={points}" for item, points in (claim.items or {}).items())
        else:  # a club's own item may have any name
            items = str(_json(claim.items))
        return self._fields(
            claim=self.word(words.NONE) if claim == Claim() else claim.points,
            deltas=_figures(claim.deltas),
            items=None if claim.items is None else items or self.word(words.NONE),
        )

    def _kong_payment(self, payment: KongPayment) -> str:
        paid_by = "" if payment.payer is None else f" {self.word(words.PAID_BY)} {self._seat(payment.payer)}"
        return f"{self._seat(payment.seat)}{paid_by}"

    def _fields(self, **values: object) -> Iterator[str]:
        return (f"{self.word(words.FIELDS[name])}: {value}" for name, value in values.items() if value is not None)

    def _listed(self, entries: list[str]) -> str | None:
        return ("、" if self.chinese else ", ").join(entries) or None

    def _seat(self, seat: int | None) -> str | None:
        return None if seat is None else self.word(words.SEAT_WORDS[self.seating.wind(seat)])

    def _answer(self, answer: bool | None) -> str | None:
        return None if answer is None else self.word(words.ANSWERS[answer])

    def _tile(self, tile: str | None) -> str | None:
        return tile.translate(words.CHINESE_TILES) if tile and self.chinese else tile

    def _tiles(self, tiles: Sequence[str] | None) -> str | None:
        if tiles is None:
            return None
        runs = groupby(tiles, key=UNSEEN.__eq__)
        spelled = " ".join("".join(run) if unseen else short_notation(run) for unseen, run in runs)
        return self._tile(spelled) or self.word(words.NONE)


def _without_implied_draws(moves: list[Move], seats: Sequence[int], seating: Seating) -> list[Move]:
    written: list[Move] = []
    for move, following in zip(moves, [*moves[1:], None], strict=True):
        # A time on the next line would go to the draw, and a log's last draw is clearer written out.
        is_plain = move == Move("draw", move.seat, UNSEEN) and following is not None and following.metadata is None
        due = drawer_between(written[-1], following, seating) if written else None
        if not (is_plain and move.seat in seats and due == move.seat):
            written.append(move)
    return written


def _turns(moves: list[Move]) -> list[list[Move]]:
    """The moves of each line. Only a line's first move has metadata."""
    turns: list[list[Move]] = []
    for move in moves:
        last = turns[-1][-1] if turns else None
        if last is None or last.seat != move.seat or last.type == "discard" or move.metadata is not None:
            turns.append([])
        turns[-1].append(move)
    return turns


def _video_time(move: Move) -> str | None:
    """The time, if the move's metadata holds nothing else."""
    metadata = move.metadata or {}
    time = metadata.get(words.VIDEO_TIME)
    return time if len(metadata) == 1 and isinstance(time, str) and _TIME.fullmatch(time) else None


def _text(text: str, *, is_name: bool = False) -> str:
    """As it is, or in quotes where that would be read as something else."""
    is_padded = len(words.fold(text).strip()) != len(text)
    is_plain = text and not is_padded and not _NEEDS_QUOTES.search(text)
    return text if is_plain and not (is_name and _SEPARATES_NAMES.search(text)) else str(_json(text))


def _item_name(name: str) -> str:
    return name if name.isalpha() and words.fold(name) not in words.NONE else str(_json(name))


def _setting(value: Any) -> str:
    return value if isinstance(value, str) else msgspec.json.encode(value).decode()


def _json(value: Mapping[str, Any] | str | None) -> str | None:
    return None if value is None else msgspec.json.encode(value).decode()


def _figures(figures: list[int] | None) -> str | None:
    return None if figures is None else " ".join(f"{figure:+}" if figure else "0" for figure in figures)
