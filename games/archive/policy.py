"""A game's derived columns: its summary, and the day, season, rules and ranking that the club's settings give it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC, date, datetime, timedelta
from functools import lru_cache
from typing import Any, Self
from zoneinfo import ZoneInfo

import msgspec
from django.utils import timezone
from django.utils.translation import gettext as _

from games import engine
from games.common.limits import record_limits
from games.common.problems import BadRequest
from games.common.rows import Values
from games.models import Club, Game, Player, Season
from games.models.games import item_bit

PLACED_FIELDS = ("played_at", "day", "season_id", "ranked_rules", "standard_rules", "ranked")
# A stated streak raises payments and cannot be checked, so a game with a longer one is not ranked by default.
LONGEST_CARRIED_STREAK = 10
# Allows for a wrong clock or time zone, and for a table that is set up the day before.
MOST_DAYS_AHEAD = 2
_LONG_STREAK, _SIDE_STAKES = " first_streak", "side_stakes "


@dataclass(frozen=True)
class Policy:
    """A club's settings as they stood at `version`. Using one makes no query."""

    version: int
    zone: ZoneInfo
    house_rules: dict[str, dict[str, Any]]
    seasons: list[Season]
    max_side_stake: int

    @classmethod
    def of(cls, club: Club) -> Self:
        seasons = list(Season.objects.filter(club=club))
        return cls(club.settings_version, club.zone, club.house_rules, seasons, club.max_side_stake)

    @classmethod
    def remembered(cls, club: Club) -> "Policy":
        """For a club that was read outside a transaction. A club whose settings have never changed has version 0."""
        return _remembered(club, club.settings_version, club.created_at)

    @classmethod
    def current(cls, club: Club) -> Self:
        """With the settings read again, for a copy of the club that may be old."""
        club.refresh_from_db(fields=["settings_version", "time_zone", "house_rules", "max_side_stake"])
        return cls.of(club)

    def when(self, stated_time: str, arrived_at: datetime) -> tuple[datetime, date, Season | None]:
        moment = datetime.fromisoformat(stated_time) if stated_time else arrived_at
        if moment.tzinfo is None:
            moment = moment.replace(tzinfo=self.zone)
        day = moment.astimezone(self.zone).date()
        season = next((season for season in self.seasons if season.starts_on <= day <= season.ends_on), None)
        return moment.astimezone(UTC), day, season

    def check_date(self, record: engine.Record) -> None:
        """For a date that is new to the club. One in the future is a slip, and would stay on top of every list."""
        now = timezone.now()
        if self.when(stated_time(record), now)[0] > now + timedelta(days=MOST_DAYS_AHEAD):
            detail = _("%(date)s is more than %(days)d days from now. Check the date of the game.")
            figures = {"date": record.played_at, "days": MOST_DAYS_AHEAD}
            raise BadRequest("played_in_future", detail % figures, pointer="/played_at")

    def fill_rules(self, record: engine.Record, arrived_at: datetime) -> engine.Record:
        """Write every rule out: the record's own, else its season's, else the club's, else the default."""
        layers = self._layers(record.variant, stated_time(record), arrived_at)
        rules = _written_out(record.variant, msgspec.json.encode(record.rules), *layers)
        return msgspec.structs.replace(record, format=1, rules=msgspec.json.decode(rules))

    def rules_at(self, variant: str, stated_time: str, arrived_at: datetime) -> dict[str, Any]:
        """The rules in force then that are not the defaults."""
        layers = self._layers(variant, stated_time, arrived_at)
        return msgspec.json.decode(_combine(variant, *layers), type=dict[str, Any])

    def _layers(self, variant: str, stated_time: str, arrived_at: datetime) -> tuple[str, str]:
        """The club's rules and the season's, as text."""
        season = self.when(stated_time, arrived_at)[2] if self.seasons else None
        return _text(self.house_rules.get(variant, {})), _text(season.house_rules.get(variant, {}) if season else {})

    def standard_for(self, game: Game, club_rules: str | None = None) -> str:
        """The rules in force on the game's day, as an entry of `Game.ranked_rules`."""
        todays, seasons = self._layers(game.variant, game.stated_time, game.created_at)
        return f"{game.variant} {_combine(game.variant, club_rules or todays, seasons)}"

    def place(self, game: Game) -> None:
        """Set the game's PLACED_FIELDS from its summary."""
        game.played_at, game.day, game.season = self.when(game.stated_time, game.created_at)
        own, standard = f"{game.variant} {game.house_rules}", self.standard_for(game)
        if standard not in game.ranked_rules and (own == standard or not game.ranked_rules):
            game.ranked_rules = [*game.ranked_rules, standard]
        game.standard_rules = own in game.ranked_rules
        if not stakes_allowed(game) and game.largest_side_stake <= self.max_side_stake:
            game.ranked_rules = [*game.ranked_rules, f"{_SIDE_STAKES}{game.largest_side_stake}"]
        qualifies = game.standard_rules and stakes_allowed(game)
        game.ranked = qualifies if game.ranked_override is None else game.ranked_override


def stakes_allowed(game: Game) -> bool:
    allowed = (entry.removeprefix(_SIDE_STAKES) for entry in game.ranked_rules if entry.startswith(_SIDE_STAKES))
    return game.largest_side_stake <= max(map(int, allowed), default=0)


def rules_of(game: Game) -> dict[str, Any]:
    """Its house rules that are not the defaults, without reading its record."""
    return {"variant": game.variant, **msgspec.json.decode(game.house_rules.removesuffix(_LONG_STREAK))}


def read_hand(game: Game, data: bytes | Mapping[str, Any]) -> engine.Hand:
    """As JSON or text, checked against the game's seats and rules."""
    seats = min(len(game.totals), max(engine.TABLE_SIZES))  # A game of totals refuses the hand later.
    return engine.read_hand(data, rules_of(game), record_limits(), engine.Seating(seats))


@lru_cache(maxsize=64)
def _remembered(club: Club, _version: int, _created_at: datetime) -> Policy:
    return Policy.of(club)


def stated_time(record: engine.Record) -> str:
    return record.played_time.isoformat() if record.played_time else ""


def rules_text(record: engine.Record) -> str:
    """A text that two records share exactly when they are played under the same rules."""
    text = _combine(record.variant, _text(record.rules))
    return text if record.longest_stated_streak <= LONGEST_CARRIED_STREAK else text + _LONG_STREAK


@lru_cache(maxsize=256)
def _combine(variant: str, *layers: str) -> str:
    """The layers merged, without rules at their default, so that adding a rule changes no stored text."""
    defaults = msgspec.to_builtins(engine.resolve_rules({"variant": variant}))
    rules = msgspec.to_builtins(engine.resolve_rules({"variant": variant}, *map(msgspec.json.decode, layers)))
    return _text({name: value for name, value in rules.items() if _text(value) != _text(defaults[name])})


@lru_cache(maxsize=256)
def _written_out(variant: str, own: bytes, *layers: str) -> bytes:
    record = engine.Record(players=[], rules=msgspec.json.decode(own))
    return msgspec.json.encode(engine.with_rules(record, msgspec.json.decode(_combine(variant, *layers))).rules)


def _text(rules: object) -> str:
    return msgspec.json.encode(rules, order="sorted").decode()


def summarise(game: Game, record: engine.Record, verdict: engine.Verdict) -> None:
    """Set the columns by which games are listed and searched."""
    game.title = record.title or ""
    game.external_id = record.external_id or ""
    game.variant = record.variant
    game.stated_time = stated_time(record)
    game.house_rules = rules_text(record)
    game.status = verdict.status
    game.totals = list(verdict.totals)
    game.hand_count = len(verdict.hands)
    game.abandoned_hands = sum(hand.is_abandoned for hand in verdict.hands)
    game.largest_side_stake = record.largest_side_stake
    game.evidence = verdict.evidence or ""
    game.best_points = max((hand.points or 0 for hand in verdict.hands), default=0)
    game.item_mask = sum({item_bit(item.id) for hand in verdict.hands for item in hand.items if not item.declared})


def items_in(mask: int) -> list[str]:
    return [item for item, number in engine.ITEM_NUMBERS.items() if mask >> number & 1]


def seats_of(game: Game, players: Sequence[Player]) -> list[Values]:
    return [
        {"game": game, "seat": seat, "player_id": player.main_id, "bound_player": player, "played_at": game.played_at}
        for seat, player in enumerate(players)
    ]
