"""Passing a sealed game to another opener, since its own may be revoked, gone or unknown."""

from django.db import transaction
from django.utils.translation import gettext as _
from msgspec.structs import replace

from games.archive.storage import lock_game, require_state, save_game
from games.clubs.access import Actor, actor_in
from games.clubs.credentials import live
from games.common.problems import BadRequest, Conflict
from games.common.text import clean_text
from games.models import Club, Draft, Game, GameEvent, Role


def possible_openers(club: Club) -> dict[str, Actor]:
    """The members and live tokens that can record, by their ids."""
    members, tokens = club.memberships.select_related("user"), live(club.tokens.select_related("membership__user"))
    found = {member.public_id: Actor(Role(member.role), member.user.name, member.user) for member in members}
    found |= {token.public_id: actor_in(club, None, token) for token in tokens}
    return {key: actor for key, actor in found.items() if actor.can(Role.RECORDER)}


def opener_label(opener: Actor) -> str:
    return _("Token “%(name)s”") % {"name": opener.token.name} if opener.token else opener.name


@transaction.atomic
def pass_game(game: Game, opener_id: str, actor: Actor, *, reason: str = "", version: int | None = None) -> None:
    """The new opener can read the hand in progress, so the history says who that is."""
    actor.require(Role.OWNER)
    reason = clean_text(reason, "/reason", required=False)
    lock_game(game, version)
    require_state(game, Game.State.OPEN)
    draft = Draft.objects.get(game=game)
    if not draft.sealed_by:
        raise Conflict("not_sealed", _("This game is not sealed, so any recorder can carry it on."))
    if (opener := possible_openers(game.club).get(opener_id)) is None:
        raise BadRequest("invalid_opener", _("Choose a live token, or a member, with at least the recorder's role."))
    draft.sealed_by, draft.live_data = opener.credential, draft.live and replace(draft.live, dealt_by="").pack()
    draft.save(update_fields=["sealed_by", "live_data"])
    said = " · ".join(filter(None, [opener_label(opener), reason]))
    game.events.create(kind=GameEvent.Kind.SEAL_PASSED, reason=said, author=actor.name)
    save_game(game, "seal_passed", actor.name)
