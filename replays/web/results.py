"""A result as a card that fits a phone's screen, and the links that show it outside the club."""

from dataclasses import dataclass
from datetime import timedelta
from functools import wraps
from typing import Annotated, Any

from django.http import HttpResponse, HttpResponseBase
from django.shortcuts import redirect
from django.urls import reverse
from django.utils import timezone
from django.utils.cache import patch_cache_control
from django.utils.formats import date_format
from django.utils.functional import cached_property
from django.utils.translation import gettext as _
from django.utils.translation import ngettext
from django.views.decorators.gzip import gzip_page
from msgspec import Meta, Struct

from games import engine
from games.api.framework.requests import read_query
from games.archive.contents import Content, content_of
from games.archive.players import labels_of
from games.archive.results import ORDER, Result, Total, games_in_result, result_of
from games.archive.sharing import LINK_DAYS, find_link, link_to, revoke_link, share, shared_games
from games.archive.storage import require_state
from games.clubs.rates import throttle
from games.common.problems import NotFound
from games.models import Game, Meet, Role, ShareLink
from replays.web.base import ANYONE, PUBLIC, View, Visit, damage_reported, find, page
from replays.web.table.replay import Viewer
from replays.web.words import variant_name

# The most players that each layout fits on a screen of 375 by 667. A larger meet's card shows its leaders.
_LAYOUTS = {"roomy": 8, "compact": 16, "double": 32}
_MOST_PLAYERS = max(_LAYOUTS.values())
# About as many as one message in a chat can hold.
_MOST_LINES = 200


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
        games, hands = sum(not game.is_abandoned for game, _players in self.result.games), self.result.hand_count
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
        totals = self.result.totals[:_MOST_LINES]
        rows = [f"{total.rank}. {total.label} {total.points:{'+' if total.points else ''}}" for total in totals]
        if (count := len(self.result.totals)) > len(totals):
            rows.append(_("The first %(shown)s of %(all)s players.") % {"shown": len(totals), "all": count})
        return "\n".join(filter(None, [self.title, self.summary, *rows, *self.notes, self.url]))


class LinkDays(Struct):
    # 0 is for ever.
    days: Annotated[int, Meta(ge=0, le=3650)] = LINK_DAYS


@page(get=PUBLIC, post=Role.RECORDER)
def game_card(visit: Visit, game: Game) -> HttpResponse:
    if visit.is_post:
        return _change_link(visit, game)
    require_state(game, Game.State.FINISHED)
    return _show_card(visit, game)


@page(get=PUBLIC, post=Role.RECORDER)
def meet_card(visit: Visit, meet_id: str) -> HttpResponse:
    meet = find(visit.club.meets.all(), meet_id)
    return _change_link(visit, meet) if visit.is_post else _show_card(visit, meet, meet=meet)


def _show_card(visit: Visit, subject: Game | Meet, **context: Any) -> HttpResponse:
    link = link_to(subject) if visit.actor.is_member else None
    context |= visit.link_to(reverse("shared", args=[link.secret])) if link else {}
    card = Card(subject, context.get("link", ""))
    return visit.show("results/page.html", card=card, others=visit.numbered(card.others), share_link=link, **context)


def _change_link(visit: Visit, subject: Game | Meet) -> HttpResponse:
    if "revoke" not in visit.POST:
        days = read_query(visit.POST, LinkDays).days
        share(subject, visit.actor, timezone.now() + timedelta(days) if days else None)
        return redirect(f"{visit.request.path}#link")
    revoke_link(subject, visit.actor)
    where = ["share-links", visit.club.slug] if visit.POST["revoke"] == "listed" else []
    return visit.done(_("The link is revoked. It no longer opens anything."), *where)


@page(get=Role.VIEWER)
def share_links(visit: Visit) -> HttpResponse:
    """Everything that the club shows to outsiders by link."""
    return visit.show("results/links.html", page=visit.paged(visit.club.share_links.select_related("game", "meet")))


def _shared_page(function: View) -> View:
    """What a link opens. It asks nobody's role, so its template is given no club and no actor."""

    @page(get=ANYONE, costly=["review"])
    @wraps(function)
    def view(visit: Visit, **address: Any) -> HttpResponseBase:
        visit.context |= address
        with damage_reported():
            response = function(visit, find_link(address.pop("secret")), **address)
        # No copy may outlive the link.
        patch_cache_control(response, private=True, no_store=True)
        response["X-Robots-Tag"] = "noindex, nofollow"
        return response

    return view


@_shared_page
def shared_result(visit: Visit, link: ShareLink, game_id: str = "") -> HttpResponse:
    """The link's own result, or that of one game of its meet."""
    url = visit.request.build_absolute_uri(visit.request.path)
    if link.meet and not game_id:
        return _show_shared_meet(visit, Card(link.meet, url))
    content = _shared_content(link, game_id)
    return visit.show(
        "results/shared.html",
        card=Card(content.game, url),
        shared_id=content.game.public_id,
        hands=content.verdict.hands,
        names=labels_of(content.players),
        meet_name=link.meet and link.meet.name,
    )


def _show_shared_meet(visit: Visit, card: Card) -> HttpResponse:
    found = visit.paged(games_in_result(card.subject), ORDER)
    wanted = set(found.rows)
    games = [(number, game, players) for number, (game, players) in enumerate(card.result.games, 1) if game in wanted]
    return visit.show("results/shared.html", card=card, others=visit.numbered(card.others), games=games, page=found)


@gzip_page
@_shared_page
def shared_replay(visit: Visit, link: ShareLink, game_id: str, number: int) -> HttpResponse:
    content = _shared_content(link, game_id)
    viewer = Viewer(visit, engine.without_metadata(content.shown_record), number)
    return viewer.show_stored(
        "results/replay.html", content, reverse("shared-hints", args=[link.secret, game_id, number])
    )


@_shared_page
def shared_hints(visit: Visit, link: ShareLink, game_id: str, number: int) -> HttpResponse:
    throttle(visit.request, "open")
    return Viewer(visit, engine.without_metadata(_shared_content(link, game_id).shown_record), number).show_hints()


def _shared_content(link: ShareLink, game_id: str) -> Content:
    """The current revision. Earlier ones would show what was corrected."""
    games = shared_games(link)
    if game := (games.filter(public_id=game_id) if game_id else games).first():
        return content_of(game)
    raise NotFound()
