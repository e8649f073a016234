"""A result as a card that fits a phone's screen, and as text for a group chat."""

from dataclasses import dataclass

from django.utils.formats import date_format
from django.utils.functional import cached_property
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from games.archive.results import Result, Total, result_of
from games.models import Game, Meet
from replays.web.words import variant_name

# The most players that each layout fits on a screen of 375 by 667. A larger meet's card shows its leaders.
_LAYOUTS = {"roomy": 8, "compact": 16, "double": 32}
_MOST_PLAYERS = max(_LAYOUTS.values())


@dataclass(frozen=True)
class Card:
    """`url` is the share link, if there is one."""

    subject: Game | Meet
    url: str = ""

    @cached_property
    def result(self) -> Result:
        return result_of(self.subject)

    @property
    def is_meet(self) -> bool:
        return isinstance(self.subject, Meet)

    @property
    def title(self) -> str:
        if isinstance(self.subject, Meet):
            return self.subject.name
        return self.subject.title or _("Game of %(day)s") % {"day": date_format(self.subject.day)}

    @property
    def summary(self) -> str:
        games, hands = len(self.result.games), self.result.hand_count
        parts = [" – ".join(map(date_format, self.result.days)), *map(variant_name, self.result.variants)]
        if self.is_meet:
            parts.append(ngettext("%(count)s game", "%(count)s games", games) % {"count": games})
        elif hands:
            parts.append(ngettext("%(count)s hand", "%(count)s hands", hands) % {"count": hands})
        return " · ".join(filter(None, parts))

    @property
    def notes(self) -> list[str]:
        notes = [_("Penalties and bonuses are included.")] if self.result.has_adjustments else []
        if count := self.result.open_games:
            note = ngettext(
                "%(count)s game is still being played, so these totals may change.",
                "%(count)s games are still being played, so these totals may change.",
                count,
            )
            notes.append(note % {"count": count})
        return notes

    @property
    def layout(self) -> str:
        return next(name for name, most in _LAYOUTS.items() if len(self.leaders) <= most)

    @property
    def leaders(self) -> list[Total]:
        return self.result.totals[:_MOST_PLAYERS]

    @property
    def others(self) -> list[Total]:
        return self.result.totals[_MOST_PLAYERS:]

    @property
    def text(self) -> str:
        """One short line a player, since chats use proportional type and would not keep columns."""
        rows = [
            f"{total.rank}. {total.label} {total.points:{'+' if total.points else ''}}" for total in self.result.totals
        ]
        return "\n".join(filter(None, [self.title, self.summary, *rows, *self.notes, self.url]))
