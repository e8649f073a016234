"""What a club should hold, worked out from the rules and the manual. It imports nothing of the product."""

from collections import Counter
from dataclasses import dataclass, field, replace
from datetime import date

OWN_ITEM, OWN_POINTS, STAKE = "乌龟钻洞", 10, 2
KONG_POINTS = {"zongyang": 2, "hongzhong": 1}


@dataclass(frozen=True)
class Hand:
    """As the table gave it: a win, a payment, an abandoned hand, or else an exhausted one.

    A win with the winner's tiles has its `showdown`, and a `log` has all that its record needs.
    """

    serial: int
    winner: int | None = None
    payment: tuple[int, ...] = ()
    is_abandoned: bool = False
    points: int = 0
    dealer: int | None = None
    streak: int | None = None
    side_stakes: tuple[int, ...] = ()
    # Each kong's seat, and who pays for it if not all do.
    kongs: tuple[tuple[int, int | None], ...] = ()
    showdown: dict | None = None
    log: dict | None = field(default=None, repr=False)
    has_own_item: bool = False

    @property
    def json(self):
        if self.payment:
            body = {"claim": {"deltas": list(self.payment)}}
        elif self.log or self.is_abandoned:
            body = self.log or {}
        elif self.showdown:
            body = {"showdown": self.showdown | {"seat": self.winner}}
        elif self.winner is not None:
            body = {"winner": self.winner, "claim": {"points": self.points}}
        else:
            body = {"exhausted": True}
        kongs = [{"seat": seat} | ({} if payer is None else {"from": payer}) for seat, payer in self.kongs]
        extras = {
            "abandoned": self.is_abandoned,
            "side_stakes": list(self.side_stakes),
            "kong_payments": not self.log and kongs,
            "declared": [OWN_ITEM] * self.has_own_item,
            "metadata": {"serial": self.serial},
        }
        deal = {name: value for name in ("dealer", "streak") if (value := getattr(self, name)) is not None}
        return body | deal | {name: value for name, value in extras.items() if value}

    def pays(self, dealer, streak, sheet, base, stake):
        """S1, S2, A4 and D3 to D7."""
        if self.payment or self.is_abandoned:
            return self.payment or [0] * sheet.size
        debts = [
            (loser, seat, KONG_POINTS[sheet.variant])
            for seat, payer in self.kongs
            for loser in range(sheet.size)
            if payer in (None, loser)
        ]
        if self.winner is not None:
            sides, bonus = self.side_stakes or [0] * sheet.size, max(2 * streak - 1, 0)
            each = self.points + OWN_POINTS * self.has_own_item + base + sides[self.winner]
            debts += [
                (loser, self.winner, each + side + bonus * (dealer in (loser, self.winner)))
                for loser, side in enumerate(sides)
            ]
        return [
            stake * sum(points * ((seat == to) - (seat == loser)) for loser, to, points in debts)
            for seat in range(sheet.size)
        ]

    def passes(self, dealer, streak, sheet):
        """S3, Z6, A4 and D7."""
        if self.payment or self.is_abandoned:
            return dealer, streak
        if sheet.variant == "hongzhong":
            return dealer if self.winner is None else self.winner, 0
        return (dealer, streak + 1) if self.winner in (None, dealer) else ((dealer + 1) % sheet.size, 0)

    def moved(self, order):
        def seat(old):
            return None if old is None else order.index(old)

        payment, stakes = (each and tuple(each[old] for old in order) for each in (self.payment, self.side_stakes))
        seats = {"winner": seat(self.winner), "dealer": seat(self.dealer)}
        kongs = tuple((seat(own), seat(payer)) for own, payer in self.kongs)
        return replace(self, payment=payment, side_stakes=stakes, kongs=kongs, **seats)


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
    variant: str
    rows: tuple[Row, ...] = ()
    first: tuple[int, int] = (0, 0)
    # Each seat's number when the game was opened, which its results and penalties take along.
    chairs: tuple[int, ...] = (0, 1, 2, 3)

    @property
    def size(self):
        return len(self.players)

    @property
    def deals(self):
        """Each hand's dealer and streak (A5), and then the next hand's."""
        deals = [self.first]
        for row in self.rows:
            deals[-1] = row.kept or (deals[-1] if row.hand.streak is None else (row.hand.dealer, row.hand.streak))
            deals.append(row.hand.passes(*deals[-1], self))
        return deals

    def totals(self, prices):
        paid = [row.hand.pays(*deal, self, *prices) for row, deal in zip(self.rows, self.deals, strict=False)]
        return [sum(deltas[seat] for deltas in paid) for seat in range(self.size)]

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
        if is_whole or hand.payment or hand.streak is not None:
            return self.spliced(place, 1, Row(old.key, hand)).dealt(self, place, keep_deals)
        if old.hand.streak is not None:
            hand = replace(hand, dealer=old.hand.dealer, streak=old.hand.streak)
        return self.spliced(place, 1, Row(old.key, hand, old.kept)).dealt(self, place + 1, keep_deals)

    def reseated(self, order, keep_deals):
        """The players in another order, each with their results. The first deal goes with its player too."""
        seats = [order.index(seat) for seat in range(self.size)]
        rows = [Row(r.key, r.hand.moved(order), r.kept and (seats[r.kept[0]], r.kept[1])) for r in self.rows]
        players, chairs = (tuple(each[seat] for seat in order) for each in (self.players, self.chairs))
        moved = Sheet(players, self.day, self.variant, tuple(rows), (seats[self.first[0]], self.first[1]), chairs)
        played = [(seats[dealer], streak) for dealer, streak in self.deals]
        return moved.dealt(self, 0, keep_deals, played, is_restart=moved.first != self.first)

    def restarted(self, first, keep_deals=False):
        return replace(self, first=first).dealt(self, 0, keep_deals, is_restart=True)

    def dealt(self, before, start, keep_deals, deals=None, *, is_restart=False):
        """From `start` on, hands take the deal that follows, unless they name their dealer or all are to be kept."""
        played = dict(zip((row.key for row in before.rows), deals or before.deals, strict=False))
        sheet = self
        for place, row in list(enumerate(self.rows))[start:]:
            if row.key in played and row.hand.streak is None and not row.hand.payment:
                was, due = played[row.key], replace(sheet, rows=sheet.rows[:place]).deals[-1]
                takes_streak = is_restart and not row.kept and was[0] == due[0]
                stays = keep_deals or (row.hand.dealer is not None and not takes_streak)
                sheet = sheet.spliced(place, 1, replace(row, kept=was if stays and was != due else None))
        return sheet


@dataclass(eq=False)
class Game:
    club: "Club" = field(repr=False)
    id: str
    sheet: Sheet
    # Its base points and stake.
    prices: tuple[int, int]
    is_finished: bool
    is_void: bool = False
    takes_late_hands: bool = False
    next: "Game | None" = None
    # The deal that `next` was last given, if that is not the one which is due.
    handed_on: tuple[int, int] | None = None
    # Each change that can be undone, with the sheet and `handed_on` before it.
    history: list[tuple[Sheet, "Ruling | None", tuple[int, int] | None]] = field(default_factory=list)
    # The entry for the last change, if the game before the swap made it.
    last_swap: tuple | None = None

    @property
    def state(self):
        return "void" if self.is_void else "finished" if self.is_finished else "open"

    def due(self, sheet):
        """The next game's first deal. At a table of another size it goes to the first in turn who stays."""
        (dealer, streak), stay = sheet.deals[-1], list(map(self.club.person, self.next.sheet.players))
        if len(stay) == sheet.size:
            return dealer, streak
        in_turn = list(map(self.club.person, sheet.players[dealer:] + sheet.players[:dealer]))
        return next(((stay.index(name), streak * (name == in_turn[0])) for name in in_turn if name in stay), (0, 0))

    @property
    def is_followed(self):
        """Whether a game after a swap has the deal that this one handed on, and not one of its own."""
        return self.next and self.next.sheet.first == (self.handed_on or self.due(self.sheet))

    def change(self, sheet, keep_deals=False, ruling=None, *, is_swap=False):
        if sheet == self.sheet:
            return
        self.history.append((self.sheet, ruling, self.handed_on))
        self.last_swap, handed_on = self.history[-1] if is_swap else None, None
        if self.next:
            is_dealt_again = (sheet.rows, self.due(sheet)) != (self.sheet.rows, self.due(self.sheet))
            if keep_deals or not (is_dealt_again and self.is_followed):
                handed_on = self.handed_on or self.due(self.sheet)
        self.become(sheet, handed_on)

    def undo(self):
        sheet, ruling, handed_on = self.history.pop()
        if ruling:
            ruling.correction = None
            self.club.rulings += reversed(ruling.replaced)
            self.club.penalties += [each.penalty for each in ruling.replaced if each.penalty]
        self.last_swap = None
        self.become(sheet, handed_on, is_undo=True)

    def become(self, sheet, handed_on, *, is_undo=False):
        later, follows = self.next, self.is_followed
        due = later and self.due(sheet)
        self.sheet, self.handed_on, handed_on = sheet, None if handed_on == due else handed_on, handed_on or due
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
    """With no `game`, it has been detached, and has the `player`, `day` and `variant` that it had then."""

    points: int
    game: Game | None
    chair: int
    player: str = ""
    day: date | None = None
    variant: str = ""

    @property
    def place(self):
        if self.game is None:
            return self.player, self.day, self.variant
        sheet = self.game.sheet
        return sheet.players[sheet.chairs.index(self.chair)], sheet.day, sheet.variant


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
    # The rulings that it replaced, which undoing it brings back.
    replaced: list["Ruling"] = field(default_factory=list)


@dataclass
class Club:
    games: list[Game] = field(default_factory=list)
    penalties: list[Penalty] = field(default_factory=list)
    disputes: list[Dispute] = field(default_factory=list)
    rulings: list[Ruling] = field(default_factory=list)
    merged: dict[str, str] = field(default_factory=dict)
    # Each season is a month, and has its own base points and stake for Zongyang.
    seasons: dict[int, tuple[int, int]] = field(default_factory=dict)

    def person(self, name):
        return self.person(self.merged[name]) if name in self.merged else name

    def can_sit(self, names):
        return len(set(map(self.person, names))) == len(names)

    def prices(self, sheet):
        return self.seasons.get(sheet.day.month if sheet.variant == "zongyang" else None, (0, STAKE))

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

    def leaderboard(self, variant, month=None):
        """Each player's points, games and hands, by name and figure. A figure of 0 is left out."""
        figures = Counter()
        for game in self.games:
            sheet, hands = game.sheet, [row.hand for row in game.sheet.rows if not row.hand.is_abandoned]
            if (game.state, sheet.variant) == ("finished", variant) and month in (None, sheet.day.month) and hands:
                for name, total in zip(map(self.person, sheet.players), sheet.totals(game.prices), strict=True):
                    played = sum(not hand.payment for hand in hands)
                    figures.update({(name, "net_points"): total, (name, "games"): 1, (name, "hands"): played})
        for penalty in self.penalties:
            name, day, its_variant = penalty.place
            if not (penalty.game and penalty.game.is_void) and month in (None, day.month) and its_variant == variant:
                figures[self.person(name), "net_points"] += penalty.points
        return {key: figure for key, figure in figures.items() if figure}
