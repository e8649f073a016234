"""A move log being entered: what each tap does to it.

The page keeps only the list of taps, and sends all of it each time. A tap gets its meaning here, from the taps before
it, so it means the same however late it arrives, and undoing one is dropping it.
"""

from collections.abc import Sequence
from typing import Annotated, Any, Literal

from django.utils.translation import gettext as _
from msgspec import Meta, Struct
from msgspec.structs import replace

from games import engine
from games.common.limits import record_limits
from replays.web.recorder.logs import Refused, blank_hand, is_one_log, patched, places_between, position_of, turned
from replays.web.words import explained

UNSEEN = engine.UNSEEN
Action = Literal["draw", "discard", "pung", "kong", "bonus", "win", "chow"]
# What the next tile is for. In "move" it completes `Recording.intent`, and in "kong" it is a seat's own kong.
Stage = Literal["indicator", "wild", "deal", "play", "kong", "move", "winning_tile", "shown"]


class Tap(Struct, forbid_unknown_fields=True):
    """`do` names a method of `Recording`, which reads whichever of the other fields it needs."""

    do: Literal[
        "pick", "take_out", "ask_indicator", "ask_deal", "set_dealer", "set_streak", "resume", "claim", "declare",
        "ask_move", "set_seat", "set_action", "change", "insert", "remove", "ask_shown", "keep", "read", "repair",
        "ask_wild", "adopt", "clear", "abandon", "grant", "set_stake",
    ]  # fmt: skip
    tile: str = UNSEEN
    seat: Annotated[int, Meta(ge=0, le=3)] | None = None
    action: Action = "discard"
    number: Annotated[int, Meta(ge=0)] = 0
    text: str = ""
    patch: list[dict[str, Any]] = []


class Recording:
    """`start` is a checked record of one logged hand. In a game's draft, the players, rules and deal due are fixed."""

    def __init__(self, start: engine.Record, *, is_blank: bool, in_game: bool) -> None:
        self._start, self.in_game, self.seating = start, in_game, start.seating
        self.layout = engine.layout_of(start.variant, start.rules)
        self._load(start.hands[0], is_blank=is_blank)

    def _load(self, hand: engine.Hand, *, is_blank: bool = False) -> None:
        self._hand = hand
        self.moves = list(hand.moves or ())
        self.deal = [list(held) for held in hand.deal or ()]  # empty if the wall is recorded
        self.horses = list(hand.horses or ())
        self.dealer = self._bare_position().verdict.dealer
        self.lacks_indicator = is_blank and not self.layout.fixed_wild
        self.stage: Stage = "indicator" if self.lacks_indicator else "deal" if is_blank else "play"
        self.seat = self.dealer  # whose tiles are being entered
        self.laid_down: list[str] = []
        self.intent = engine.Move("discard", self.dealer)
        self.cursor: int | None = None  # moves are entered before this one, or else at the end
        self.is_changing = False  # the move at the cursor is being changed
        self.kept: int | None = None  # the illegal move that was confirmed

    def apply(self, taps: Sequence[Tap]) -> dict[int, str]:
        """Returns why each refused tap was refused, by its index."""
        refusals = {}
        for index, tap in enumerate(taps):
            try:
                self._require(tap.seat is None or tap.seat in self.seating.seats)
                getattr(self, tap.do)(tap)
            except Refused as refusal:
                refusals[index] = str(refusal)
            except engine.Unreadable as error:
                refusals[index] = explained(error)
        return refusals

    def record(self, moves: Sequence[engine.Move] | None = None) -> engine.Record:
        """Not checked: an edit can leave a win whose tiles nobody saw."""
        moves = list(self.moves if moves is None else moves)
        is_won = any(move.type == "win" for move in moves)
        hand = replace(
            self._hand,
            deal=[list(held) for held in self.deal] or None,
            moves=moves,
            shown=self._hand.shown if is_won else None,
            horses=(self.horses or None) if is_won else None,
            declared=self._hand.declared if is_won else [],
            abandoned=self._hand.abandoned and not is_won,
        )
        return replace(self._start, hands=[hand])

    @property
    def played(self) -> list[engine.Move]:
        return self.moves[: self.cursor]

    @property
    def due(self) -> engine.Move | None:
        """The next move that takes a tap. An unseen seat's draw takes none."""
        return engine.due_move(self.played + self._unseen_draws(), self.dealer, self.seating)

    @property
    def takes_horses(self) -> bool:
        return self.stage == "play" and self.due is None and self.layout.has_horses and bool(self.deal)

    @property
    def tray(self) -> list[str] | None:
        """The tiles being entered as a group, with a `?` for each empty place."""
        if self.stage == "deal":
            return self.deal[self.seat]
        return self.laid_down if self.stage == "shown" else self.horses if self.takes_horses else None

    def is_seen(self, seat: int) -> bool:
        return not self.deal or any(tile != UNSEEN for tile in self.deal[seat])

    # Tiles

    def pick(self, tap: Tap) -> None:
        tile = tap.tile
        is_draw = self.intent.type == "draw" if self.stage == "move" else self.stage == "play" and self._draw_is_due()
        if tile not in self.layout.wilds and not (tile == UNSEEN and is_draw and self.deal):
            raise Refused(_("Choose a tile here. Only a draw can be marked as unseen."))
        match self.stage:
            case "indicator" | "wild":  # D2
                self._hand = replace(self._hand, **{"indicator": None, "wild": None, self.stage: tile})
                self.lacks_indicator = False
                self.stage = "deal"
            case "deal":
                _fill(self.deal[self.seat], tile)
            case "shown":
                _fill(self.laid_down, tile)
                self._finish_win()
            case "winning_tile":
                self._name_winning_tile(tile)
            case "kong":
                self._declare_with("kong", tile)
            case "move":
                if self.intent.type == "win":
                    raise Refused(_("A win takes no tile. Choose another action first."))
                self._put(replace(self.intent, tile=tile))
            case "play" if self.takes_horses:
                self.horses.append(tile)
            case "play":
                if tile != UNSEEN:
                    self._add(*self._unseen_draws())
                self._add(replace(self._require_due(), tile=tile))

    def take_out(self, tap: Tap) -> None:
        tray = self.tray
        if tray is None or tap.tile not in tray:
            raise Refused(_("That tile is no longer there."))
        tray.remove(tap.tile)
        if tray is not self.horses:
            tray.append(UNSEEN)

    # The deal

    def ask_indicator(self, tap: Tap) -> None:
        self._require(bool(self.deal) and not self.layout.fixed_wild)
        self._go_to("indicator")

    def ask_wild(self, tap: Tap) -> None:
        self.ask_indicator(tap)
        self.stage = "wild"

    def ask_deal(self, tap: Tap) -> None:
        self._require(bool(self.deal))
        self._go_to("deal")
        self.seat = self.seat if tap.seat is None else tap.seat

    def set_dealer(self, tap: Tap) -> None:
        self._require(bool(self.deal) and not self.in_game)
        held = self.deal[self.dealer]
        held.remove(UNSEEN if UNSEEN in held else held[-1])
        self.dealer = tap.seat or 0
        self.deal[self.dealer].append(UNSEEN)
        self._hand = replace(self._hand, dealer=None)
        self._start = replace(self._start, first_dealer=self.dealer)

    def set_streak(self, tap: Tap) -> None:
        self._require(self.layout.counts_streak and not self.in_game and tap.number <= record_limits().rule_value)
        self._hand = replace(self._hand, streak=None)
        self._start = replace(self._start, first_streak=tap.number)

    # The play

    def resume(self, tap: Tap) -> None:
        """Goes on from the end of the log."""
        if self.lacks_indicator:
            raise Refused(_("Choose the indicator first."))
        self._go_to("play")

    def claim(self, tap: Tap) -> None:
        played = self.played
        if self.stage != "play" or tap.action not in ("pung", "kong") or not played or played[-1].type != "discard":
            raise Refused(_("There is no discard to claim."))
        self._add(engine.Move(tap.action, tap.seat or 0, played[-1].tile))

    def declare(self, tap: Tap) -> None:
        """A bonus tile, own kong or win, by the seat whose turn it is unless a bonus names another."""
        self._require(self.stage == "play" and tap.action in ("bonus", "kong", "win"))
        seat = (self.due or self._require_due()).seat
        if tap.action == "kong":
            self.stage = "kong"
        elif tap.action == "bonus":
            bonus_tile = self._bare_position().bonus_tile
            self._require(bonus_tile is not None)
            self._declare_with("bonus", bonus_tile, tap.seat)
        else:
            self.seat = seat
            if seat != self._require_due().seat:
                self._add(*self._unseen_draws())  # another seat's replacement, before the dealer wins
            if self._draw_is_due() or self._drew_unseen(seat):
                self.stage = "winning_tile"
            else:
                self._begin_win()

    def keep(self, tap: Tap) -> None:
        self.kept = tap.number

    # What the table agreed

    def abandon(self, tap: Tap) -> None:
        """Stops the hand where it is, or lets it go on again."""
        self._hand = replace(self._hand, abandoned=not self._hand.abandoned)

    def grant(self, tap: Tap) -> None:
        """Gives the winner one of the club's own items, or takes it away."""
        self._require(tap.text in self.layout.own_items)
        granted = set(self._hand.declared) ^ {tap.text}
        self._hand = replace(self._hand, declared=[item for item in self.layout.own_items if item in granted])

    def set_stake(self, tap: Tap) -> None:
        self._require(tap.number <= engine.MOST_SIDE_STAKE)
        stakes = list(self._hand.side_stakes or self.seating.zeros())
        stakes[tap.seat or 0] = tap.number
        self._hand = replace(self._hand, side_stakes=stakes if any(stakes) else None)

    # Any move, anywhere

    def ask_move(self, tap: Tap) -> None:
        self._require(self.stage == "play")
        self.stage, self.intent = "move", self.due or engine.Move("discard", self.played[-1].seat)

    def change(self, tap: Tap) -> None:
        self._require(tap.number < len(self.moves))
        self.stage, self.cursor, self.is_changing, self.intent = "move", tap.number, True, self.moves[tap.number]

    def set_seat(self, tap: Tap) -> None:
        self._revise(replace(self.intent, seat=tap.seat or 0))

    def set_action(self, tap: Tap) -> None:
        keeps_tile = tap.action != "win" and self.intent.tile != UNSEEN
        self._revise(replace(self.intent, type=tap.action, tile=self.intent.tile if keeps_tile else None))

    def insert(self, tap: Tap) -> None:
        self._require(self.is_changing)
        self.stage, self.is_changing = "play", False

    def remove(self, tap: Tap) -> None:
        self._require(self.is_changing)
        del self.moves[len(self.played)]
        self._go_to("play")

    def ask_shown(self, tap: Tap) -> None:
        self._require(bool(self._hand.shown and self.moves) and self.moves[-1].type == "win")
        self._go_to("shown")
        self.cursor, self.is_changing = len(self.moves) - 1, True
        self.seat, self.laid_down = self.moves[-1].seat, list(self._hand.shown or ())

    # The whole log

    def read(self, tap: Tap) -> None:
        if not self.in_game:
            self._start = self._checked(engine.read_record(tap.text.encode(), record_limits()))
            self.seating, self.layout = self._start.seating, engine.layout_of(self._start.variant, self._start.rules)
            return self._load(self._start.hands[0])
        start, text, limits = self._start, tap.text.encode(), record_limits()
        places = places_between(engine.players_in_text(text, limits, start.players), start.players) or 0
        due = self.seating.after(start.first_dealer, -places)
        hand, _lines = engine.read_hand_text(
            text, limits, rules=start.rules, players=start.players, seating=self.seating, dealer=due
        )
        engine.check_record(self._checked(replace(start, hands=[hand])))
        streak = self._hand.streak if hand.streak is None else hand.streak  # A5: not the log's to change
        self._load(replace(turned(hand, places, self.seating), streak=streak))

    def adopt(self, tap: Tap) -> None:
        """Takes a log made outside the game. Unless it names the players, its East may only mean "the dealer"."""
        self._require(self.in_game)
        earlier, own = self._checked(engine.read_record(tap.text.encode(), record_limits())), self._hand
        if earlier.seating != self.seating:
            raise Refused(_("That log has another number of players than this game."))
        hand, dealer = earlier.hands[0], position_of(earlier).verdict.dealer
        places = places_between(earlier.players, self._start.players)
        if places is None:
            places = self.dealer if dealer == 0 and hand.wall is None else 0
        hand = turned(
            replace(hand, dealer=dealer if hand.wall or own.streak is not None else None), places, self.seating
        )
        hand = replace(hand, streak=own.streak, claim=own.claim or hand.claim, metadata=own.metadata)
        engine.check_record(replace(self._start, hands=[hand]))
        self._load(replace(hand, side_stakes=hand.side_stakes or own.side_stakes))

    def repair(self, tap: Tap) -> None:
        try:
            hand = patched(engine.to_builtins(self.record().hands[0]), tap.patch)
            repaired = engine.read_hand(hand, self._start.rules, record_limits(), self.seating)
        except (LookupError, TypeError, ValueError, engine.Unreadable):
            repaired = None
        if repaired is None or repaired.moves is None:
            raise Refused(_("The log has changed since that repair was suggested."))
        self._load(repaired)

    def clear(self, tap: Tap) -> None:
        kept = {name: getattr(self._hand, name) for name in ("claim", "streak", "side_stakes", "metadata")}
        dealer = self._start.first_dealer if self._hand.streak is None else self.dealer
        self._load(
            replace(blank_hand(self.layout.variant, dealer, self.seating), **kept if self.in_game else {}),
            is_blank=True,
        )

    def _checked(self, record: engine.Record) -> engine.Record:
        if not is_one_log(record) or record.variant != self._start.variant:
            raise Refused(_("The text must be the move log of one hand, in the kind of mahjong being recorded."))
        return record

    def _go_to(self, stage: Stage) -> None:
        self.stage, self.cursor, self.is_changing = stage, None, False

    def _add(self, *moves: engine.Move) -> None:
        if len(self.moves) + len(moves) > record_limits().moves:
            raise Refused(_("The log cannot hold any more moves."))
        place = len(self.played)
        self.moves[place:place] = moves
        if self.cursor is not None:
            self.cursor += len(moves)

    def _put(self, move: engine.Move) -> None:
        """Replaces the move being changed, or adds one."""
        if self.is_changing:
            self.moves[len(self.played)] = move
            self._go_to("play")
        else:
            self._add(move)
            self.stage = "play"

    def _revise(self, intent: engine.Move) -> None:
        self._require(self.stage == "move")
        self.intent = intent
        if intent.type == "win":
            self.seat = intent.seat
            self._begin_win()
        elif self.is_changing and intent.tile:
            self.moves[len(self.played)] = intent

    def _declare_with(self, action: Action, tile: str | None, seat: int | None = None) -> None:
        self._add(*self._unseen_draws())
        due = self._require_due()
        if due.type == "draw" and seat is None:
            # The draw was skipped, so the tile declared is the one drawn.
            self._add(replace(due, tile=tile))
        self._put(engine.Move(action, due.seat if seat is None else seat, tile))

    def _name_winning_tile(self, tile: str) -> None:
        if self._drew_unseen(self.seat):
            self.moves[len(self.played) - 1] = replace(self.played[-1], tile=tile)
        else:
            self._add(replace(self._require_due(), tile=tile))
        self._begin_win()

    def _begin_win(self) -> None:
        held = engine.tiles_held(self.deal[self.seat], self.played, self.seat) if self.deal else []
        self.stage, self.laid_down = "shown", held if UNSEEN in held else []
        self._finish_win()

    def _finish_win(self) -> None:
        if UNSEEN not in self.laid_down:
            metadata = self.moves[len(self.played)].metadata if self.is_changing else None
            self._put(engine.Move("win", self.seat, metadata=metadata))
            self._hand = replace(self._hand, shown=self.laid_down or None)

    def _unseen_draws(self) -> list[engine.Move]:
        due = engine.due_move(self.played, self.dealer, self.seating)
        return [replace(due, tile=UNSEEN)] if due and due.type == "draw" and not self.is_seen(due.seat) else []

    def _draw_is_due(self) -> bool:
        due = engine.due_move(self.played, self.dealer, self.seating)
        return due is not None and due.type == "draw"

    def _drew_unseen(self, seat: int) -> bool:
        return any((move.type, move.seat, move.tile) == ("draw", seat, UNSEEN) for move in self.played[-1:])

    def _bare_position(self) -> engine.Position:
        return position_of(self.record([]))

    def _require_due(self) -> engine.Move:
        due = engine.due_move(self.played, self.dealer, self.seating)
        if due is None:
            raise Refused(_("The hand is over. To change it, undo or choose a move."))
        return due

    def _require(self, condition: bool) -> None:
        if not condition:
            raise Refused(_("That cannot be done at this point."))


def _fill(tray: list[str], tile: str) -> None:
    if UNSEEN not in tray:
        raise Refused(_("This hand is full. Tap one of its tiles to take it out."))
    tray[tray.index(UNSEEN)] = tile
