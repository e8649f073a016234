"""What one line says (C1): a field, the start of a hand, a seat's tiles, or a seat's actions."""

import re
from collections.abc import Callable, Iterator
from difflib import get_close_matches
from functools import partial
from typing import Any, NamedTuple, TypeAlias

from msgspec import Raw, Struct

from games.engine.notation.lines import SEAT_PATTERN, LineFault, SeatNames
from games.engine.notation.values import READERS, FieldValue, dealt_tiles, json_at, one_tile
from games.engine.notation.words import (
    ACTIONS,
    CHINESE_TILES,
    FIELDS,
    RECORD_FIELDS,
    SEAT_WORDS,
    TIME_PATTERN,
    any_of,
    fold,
    meanings,
    underscored,
)
from games.engine.record import MoveType
from games.engine.texts import excerpt
from games.engine.tiles import NAMES, UNSEEN

FIELD_NAMED, _ACTIONS = meanings(FIELDS), meanings(ACTIONS)
# These outrank a player who has the same name. The others give way to that player's tiles or actions.
_RESERVED = (*RECORD_FIELDS, "indicator", "dealer", "shown", "claim", "melds", "horses")
_MOST_STEPS = 300  # on one line: more than a whole hand has
_STAND_ALONE = ("exhausted", "abandoned", "heavenly")

HAND_START_PATTERN = (
    r"(?:第 *[0-9零〇一二两三四五六七八九十百]+ *[局把盘手]|(?:hand|round|局)(?![a-z]) *(?:no\.? *)?[0-9]*)"
)
ACTION_PATTERN = any_of(_ACTIONS)
_GAP = r"[ ,;、。.!>→]*+"
_SPACED_TILE = "[0-9一二三四五六七八九] +[万萬筒饼餅条條索mps](?![a-z])"
_TILE = rf"{_SPACED_TILE}|(?:(?!{ACTION_PATTERN}|{SEAT_PATTERN})[^ ,;、。.!>→@{{])*+"
_STEP = re.compile(rf"(?P<word>{ACTION_PATTERN})[ :]*+(?P<tile>{_TILE}){_GAP}")
_TIME = re.compile(rf"@ *({TIME_PATTERN})(?![0-9:]){_GAP}")
_AFTER_SEAT = re.compile(r" *+(?P<colon>:?)[ ,、]*+")
_FIELD = re.compile(rf"(?P<label>{any_of(FIELD_NAMED)}) *+(?P<colon>[:=]?)")
_HAND_START = re.compile(rf"[-=*_~ ]*+{HAND_START_PATTERN}[-=*_~ :,.、。]*+")
_ANY_ACTION = re.compile(rf"(?<![a-z])(?=[a-z]){ACTION_PATTERN}|(?=[^a-z]){ACTION_PATTERN}")
_USUAL_TILES = {fold(spelling): name for name in NAMES for spelling in (name, name.translate(CHINESE_TILES))}
_WORD = re.compile(r"[^ ]*")


class FieldLine(NamedTuple):
    name: str
    value: Any  # None where it was left blank
    at: int


class DealLine(NamedTuple):
    seat: int
    tiles: list[str] | None
    at: int


class WrittenAction(Struct, gc=False):
    """An action as it was written. It may leave its tile out, and be several moves."""

    type: MoveType
    word: str
    seat: int
    tile: str | None
    at: int
    tile_at: int
    time: str | None = None
    metadata: Raw | None = None


class HandStart(NamedTuple):
    time: str | None
    rest: "Statement | None"


Statement: TypeAlias = FieldLine | DealLine | HandStart | list[WrittenAction]


def read_statement(line: str, names: SeatNames) -> Statement:
    """Raises `LineFault`."""
    folded = fold(line).rstrip()
    parser = _Line(line[: len(folded)], folded, names)
    if mover := names.mover(folded):
        try:
            return parser.steps(*mover, None)
        except LineFault:
            pass  # another reading may fit
    return parser.statement(len(folded) - len(folded.lstrip()))


class _Line(Struct, gc=False):
    text: str
    folded: str
    names: SeatNames

    def statement(self, at: int, *, may_start_hand: bool = True) -> Statement:
        """A name can look like any other word, so each reading is tried. The one that gets furthest gives the fault."""
        faults = []
        for reading in self._readings(at, may_start_hand):
            try:
                return reading()
            except LineFault as fault:
                faults.append(fault)
        raise max(faults, key=lambda fault: fault.at) if faults else self._unknown(at)

    def _readings(self, at: int, may_start_hand: bool) -> Iterator[Callable[[], Statement]]:
        label = _FIELD.match(self.folded, at)
        if label and label["colon"] and FIELD_NAMED[underscored(label["label"])] in _RESERVED:
            yield partial(self._field, label)
            return
        time = None
        if self.folded.startswith("@", at) and (found := _TIME.match(self.folded, at)):
            time, at = found[1], found.end()
        for seat, end in self.names.starting(self.text, self.folded, at):
            yield partial(self._seat_line, seat, end, time)
        if label and (label["colon"] or not _ANY_ACTION.search(self.folded, label.end())):
            yield partial(self._field, label)
        if may_start_hand and (start := _HAND_START.match(self.folded, at)):
            yield partial(self._hand_start, start.end(), time)

    def _value(self, at: int) -> FieldValue:
        return FieldValue(self.text, self.folded, 0, self.names).part(at)

    def _field(self, label: re.Match[str]) -> FieldLine:
        name, value = FIELD_NAMED[underscored(label["label"])], self._value(label.end())
        if value.text:
            return FieldLine(name, READERS[name](value), value.at)
        if name in _STAND_ALONE and not label["colon"]:
            return FieldLine(name, True, label.start())
        return FieldLine(name, None, label.start())

    def _hand_start(self, at: int, time: str | None) -> HandStart:
        if found := _TIME.match(self.folded, at):
            time, at = found[1], found.end()
        return HandStart(time, self.statement(at, may_start_hand=False) if at < len(self.folded) else None)

    def _seat_line(self, seat: int, end: int, time: str | None) -> DealLine | list[WrittenAction]:
        gap = _AFTER_SEAT.match(self.folded, end)
        assert gap
        at = gap.end()
        if _STEP.match(self.folded, at) or self.folded.startswith("@", at) or time:
            return self.steps(seat, at, time)
        if gap["colon"]:
            return DealLine(seat, dealt_tiles(self._value(at)), at)
        try:
            if at < len(self.folded):
                return DealLine(seat, dealt_tiles(self._value(at)), at)
        except LineFault as fault:
            if fault.message.code.startswith("wrong_count") and fault.message.params["count"] > 4:
                raise
        raise self._not_an_action(at)

    def steps(self, seat: int, at: int, time: str | None) -> list[WrittenAction]:
        folded = self.folded
        steps: list[WrittenAction] = []
        first = 0  # of the present seat's steps
        while at < len(folded):
            if found := _STEP.match(folded, at):
                if len(steps) == _MOST_STEPS:
                    raise LineFault(at, "invalid_line.actions", limit=_MOST_STEPS)
                steps.append(_step(found, seat))
                at = found.end()
            elif folded[at] == "@":
                if time or not (found := _TIME.match(folded, at)):
                    raise LineFault(at, "invalid_line.second_time" if time else "invalid_value.video_time")
                time, at = found[1], found.end()
            elif len(steps) == first:
                break
            elif folded[at] == "{" and steps[-1].metadata is None:
                steps[-1].metadata, at = json_at(self.text, at)
                at = len(folded) - len(folded[at:].lstrip(" ,;"))
            else:
                steps[first].time, time, first = time, None, len(steps)
                seat, at = self._next_seat(at)
        if len(steps) == first:
            raise self._not_an_action(at)
        steps[first].time = time
        return steps

    def _next_seat(self, at: int) -> tuple[int, int]:
        """Another seat's turn may follow on the same line."""
        for seat, end in self.names.starting(self.text, self.folded, at):
            if (gap := _AFTER_SEAT.match(self.folded, end)) and _STEP.match(self.folded, gap.end()):
                return seat, gap.end()
        raise self._not_an_action(at)

    def _word(self, at: int) -> str:
        found = _WORD.match(self.folded, at)
        return excerpt(self.text[at : found.end() if found else at])

    def _not_an_action(self, at: int) -> LineFault:
        if at == len(self.folded):
            return LineFault(at, "unknown_action.none")
        return LineFault(at, "unknown_action", text=self._word(at))

    def _unknown(self, at: int) -> LineFault:
        label, colon, _ = self.folded[at:].partition("@")[0].partition(":")
        action = _ANY_ACTION.search(self.folded, at, at + len(label))
        if colon and not action:
            known = [*FIELD_NAMED, *meanings(SEAT_WORDS), *map(fold, self.names.players)]
            typed = excerpt(self.text[at : at + len(label)].strip())
            if nearest := get_close_matches(label.strip()[:60], known, n=1, cutoff=0.5):
                return LineFault(at, "unknown_field.nearest", text=typed, nearest=excerpt(nearest[0]))
            return LineFault(at, "unknown_field", text=typed)
        if action and action.start() > at:
            return self.names.unknown(self.text[at : action.start()].strip(), at)
        return LineFault(at, "invalid_line.no_seat" if action else "invalid_line")


def _step(found: re.Match[str], seat: int) -> WrittenAction:
    (word, spelling), tile_at = found.groups(), found.start("tile")
    action, tile = _ACTIONS[word], _USUAL_TILES.get(spelling)
    if spelling and tile is None:
        tile = one_tile(spelling, tile_at)
    if tile == UNSEEN and action != "draw":
        raise LineFault(tile_at, "tile.unseen_line")
    if tile is None and action == "discard":
        raise LineFault(tile_at, "required.tile.discard")
    return WrittenAction(action, word, seat, tile, found.start(), tile_at)
