"""What a club should hold, worked out from the rules and the manual. It imports nothing of the product."""

from collections import Counter
from dataclasses import dataclass, field, replace
from datetime import date


@dataclass(frozen=True)
class Hand:
    """As the table gave it: a win, a payment by the seat `payer`, or else an exhausted hand."""

    serial: int
    winner: int | None = None
    payer: int | None = None
    points: int = 0
    dealer: int | None = None
    streak: int | None = None

    @property
    def json(self):
        if self.payer is not None:
            body = {"claim": {"deltas": self.pays(0, 0, 0)}}
        elif self.winner is not None:
            body = {"winner": self.winner, "claim": {"points": self.points}}
        else:
            body = {"exhausted": True}
        deal = {name: value for name in ("dealer", "streak") if (value := getattr(self, name)) is not None}
        return body | deal | {"metadata": {"serial": self.serial}}

    def pays(self, dealer, streak, base):
        """S1, S2 and A4."""
        if self.payer is not None:
            return [-3 * self.points if seat == self.payer else self.points for seat in range(4)]
        if self.winner is None:
            return [0] * 4
        bonus = max(2 * streak - 1, 0)
        owed = [self.points + base + (bonus if dealer in (seat, self.winner) else 0) for seat in range(4)]
        return [sum(owed) - owed[seat] if seat == self.winner else -owed[seat] for seat in range(4)]

    def passes(self, dealer, streak):
        """S3 and A4."""
        if self.payer is not None:
            return dealer, streak
        return (dealer, streak + 1) if self.winner in (None, dealer) else ((dealer + 1) % 4, 0)

    def moved(self, seats):
        named = {name: getattr(self, name) for name in ("winner", "payer", "dealer")}
        return replace(self, **{name: seats[seat] for name, seat in named.items() if seat is not None})


@dataclass(frozen=True)
class Row:
    """A place on the sheet. It keeps its `key` whatever is written in it. `kept` is a deal that an edit kept."""

    key: int
    hand: Hand
    kept: tuple[int, int] | None = None


@dataclass(frozen=True)
class Sheet:
    players: tuple[str, ...]
    day: date
    rows: tuple[Row, ...] = ()
    first: tuple[int, int] = (0, 0)
    # Each seat's number when the game was opened, which its results and penalties take along.
    chairs: tuple[int, ...] = (0, 1, 2, 3)

    @property
    def deals(self):
        """Each hand's dealer and streak (A5), and then the next hand's."""
        deals = [self.first]
        for row in self.rows:
            deals[-1] = row.kept or (deals[-1] if row.hand.streak is None else (row.hand.dealer, row.hand.streak))
            deals.append(row.hand.passes(*deals[-1]))
        return deals

    def totals(self, base):
        paid = [row.hand.pays(*deal, base) for row, deal in zip(self.rows, self.deals, strict=False)]
        return [sum(deltas[seat] for deltas in paid) for seat in range(4)]

    def place_of(self, key):
        return next((place for place, row in enumerate(self.rows) if row.key == key), None)

    def spliced(self, place, count, *rows):
        return replace(self, rows=(*self.rows[:place], *rows, *self.rows[place + count :]))

    def edited(self, action, place, hand, keep_deals=False, *, is_whole=False):
        """A replaced hand keeps its deal, unless it comes in a whole record, which says all there is to say."""
        if action == "insert":
            return self.spliced(place, 0, Row(hand.serial, hand)).dealt(self, place, keep_deals)
        if action == "remove":
            return self.spliced(place, 1).dealt(self, place, keep_deals)
        old = self.rows[place]
        if is_whole or hand.payer is not None or hand.streak is not None:
            return self.spliced(place, 1, Row(old.key, hand)).dealt(self, place, keep_deals)
        if old.hand.streak is not None:
            hand = replace(hand, dealer=old.hand.dealer, streak=old.hand.streak)
        return self.spliced(place, 1, Row(old.key, hand, old.kept)).dealt(self, place + 1, keep_deals)

    def reseated(self, order, keep_deals):
        """The players in another order, each with their results. The first deal goes with its player too."""
        seats = [order.index(seat) for seat in range(4)]
        rows = [Row(r.key, r.hand.moved(seats), r.kept and (seats[r.kept[0]], r.kept[1])) for r in self.rows]
        players, chairs = (tuple(each[seat] for seat in order) for each in (self.players, self.chairs))
        moved = Sheet(players, self.day, tuple(rows), (seats[self.first[0]], self.first[1]), chairs)
        played = [(seats[dealer], streak) for dealer, streak in self.deals]
        return moved.dealt(self, 0, keep_deals, played, is_restart=moved.first != self.first)

    def restarted(self, first, keep_deals=False):
        return replace(self, first=first).dealt(self, 0, keep_deals, is_restart=True)

    def dealt(self, before, start, keep_deals, deals=None, *, is_restart=False):
        """From `start` on, hands take the deal that follows, unless they name their dealer or all are to be kept."""
        played = dict(zip((row.key for row in before.rows), deals or before.deals, strict=False))
        sheet = self
        for place, row in list(enumerate(self.rows))[start:]:
            if row.key in played and row.hand.streak is None and row.hand.payer is None:
                was, due = played[row.key], replace(sheet, rows=sheet.rows[:place]).deals[-1]
                takes_streak = is_restart and not row.kept and was[0] == due[0]
                stays = keep_deals or (row.hand.dealer is not None and not takes_streak)
                sheet = sheet.spliced(place, 1, replace(row, kept=was if stays and was != due else None))
        return sheet


@dataclass(eq=False)
class Game:
    id: str
    sheet: Sheet
    base: int
    is_finished: bool
    is_void: bool = False
    takes_late_hands: bool = False
    next: "Game | None" = None
    # The deal that `next` was last given.
    handed_on: tuple[int, int] | None = None
    # Each change that can be undone, with the sheet and `handed_on` before it.
    history: list[tuple[Sheet, "Ruling | None", tuple[int, int] | None]] = field(default_factory=list)
    # The entry for the last change, if the game before the swap made it.
    last_swap: tuple | None = None

    @property
    def state(self):
        return "void" if self.is_void else "finished" if self.is_finished else "open"

    @property
    def is_followed(self):
        """Whether a game after a swap has the deal that this one handed on, and not one of its own."""
        return self.next and self.next.sheet.first == self.handed_on

    def change(self, sheet, keep_deals=False, ruling=None, *, is_swap=False):
        if sheet != self.sheet:
            self.history.append((self.sheet, ruling, self.handed_on))
            self.last_swap = self.history[-1] if is_swap else None
            is_dealt_again = (sheet.rows, sheet.first) != (self.sheet.rows, self.sheet.first) and not keep_deals
            self.become(sheet, sheet.deals[-1] if is_dealt_again and self.is_followed else self.handed_on)

    def undo(self):
        sheet, ruling, handed_on = self.history.pop()
        if ruling:
            ruling.correction = None
        self.last_swap = None
        self.become(sheet, handed_on, is_undo=True)

    def become(self, sheet, handed_on, *, is_undo=False):
        later, follows = self.next, self.is_followed
        self.sheet, self.handed_on = sheet, handed_on
        if not follows or later.sheet.first == handed_on:
            return
        if is_undo and later.last_swap and later.last_swap[0].first == handed_on:
            sheet, _ruling, handed_on = later.last_swap
            later.history.append(last := (later.sheet, None, later.handed_on))
            later.last_swap = last
            later.become(sheet, handed_on, is_undo=True)
        else:
            later.change(later.sheet.restarted(handed_on), is_swap=True)


@dataclass(eq=False)
class Penalty:
    """With no `game`, it has been detached, and has the `player` and `day` that it had then."""

    points: int
    game: Game | None
    chair: int
    player: str = ""
    day: date | None = None

    @property
    def place(self):
        if self.game is None:
            return self.player, self.day
        sheet = self.game.sheet
        return sheet.players[sheet.chairs.index(self.chair)], sheet.day


@dataclass(eq=False)
class Dispute:
    id: str
    game: Game
    key: int
    is_open: bool = True


@dataclass(eq=False)
class Ruling:
    """`correction` is a row's key, and its hand before and after. A late hand has none before."""

    dispute: Dispute
    penalty: Penalty | None = None
    correction: tuple[int, Hand | None, Hand] | None = None


@dataclass
class Club:
    games: list[Game] = field(default_factory=list)
    penalties: list[Penalty] = field(default_factory=list)
    disputes: list[Dispute] = field(default_factory=list)
    rulings: list[Ruling] = field(default_factory=list)
    merged: dict[str, str] = field(default_factory=dict)
    # Each season is a month, and has its own base points.
    seasons: dict[int, int] = field(default_factory=dict)

    def person(self, name):
        return self.person(self.merged[name]) if name in self.merged else name

    def can_sit(self, names):
        return len(set(map(self.person, names))) == 4

    def in_force(self, dispute):
        """The rulings on the dispute's hand that still have an effect, and the sheet without their corrections."""
        sheet, found = dispute.game.sheet, []
        for ruling in reversed(self.rulings):
            if (ruling.dispute.game, ruling.dispute.key) != (dispute.game, dispute.key):
                continue
            if ruling.penalty in self.penalties:
                found.append(ruling)
            elif ruling.correction:
                key, before, after = ruling.correction
                if (place := sheet.place_of(key)) is not None and sheet.rows[place].hand == after:
                    sheet = sheet.spliced(place, 1, *([Row(key, before)] if before else []))
                    found.append(ruling)
        return found, sheet

    def leaderboard(self, month=None):
        points = Counter()
        for game in self.games:
            if game.state == "finished" and month in (None, game.sheet.day.month):
                for name, total in zip(game.sheet.players, game.sheet.totals(game.base), strict=True):
                    points[self.person(name)] += total
        for penalty in self.penalties:
            name, day = penalty.place
            if not (penalty.game and penalty.game.is_void) and month in (None, day.month):
                points[self.person(name)] += penalty.points
        return {name: total for name, total in points.items() if total}
