"""Making players and naming them. No record is rewritten: a revision holds its players by id."""

import re
import unicodedata
from collections.abc import Sequence
from hashlib import sha256

from django.db import transaction
from django.utils.translation import gettext as _

from games.models import Change, Club, Player, PlayerName
from games.problems import BadRequest
from games.services.changes import lock_club, log_changes
from games.text import clean_name

MAX_ALIASES = 50
# Zero-width and direction marks and emoji selectors, which come along when a name is copied from a chat.
_INVISIBLE = re.compile(r"[\u00ad\u200b-\u200f\u202a-\u202e\u2060-\u2069\ufe0e\ufe0f\ufeff]")


def name_key(name: str) -> str:
    """The same for a name in any width, case or spacing. Hashed, since one character can unfold into eighteen."""
    folded = unicodedata.normalize("NFKC", unicodedata.normalize("NFKC", _INVISIBLE.sub("", name)).casefold())
    return sha256(" ".join(folded.split()).encode()).hexdigest()


def find_player(club: Club, public_id: str, pointer: str = "/player") -> Player:
    if player := Player.objects.filter(club=club, public_id=public_id).first():
        return player
    raise BadRequest("unknown_player", _("The club has no player with this id."), pointer=pointer)


@transaction.atomic
def create_player(club: Club, name: str, author: str, aliases: Sequence[str] = ()) -> Player:
    """Make a player, also when another has the name."""
    player = Player(club=club, name=clean_name(name, "/name"))
    names = names_of(player, _clean_aliases(aliases))
    lock_club(club)
    player.save()
    PlayerName.objects.bulk_create(names)
    log_changes(club, [player_change(player, "created", author)])
    return player


@transaction.atomic
def update_player(
    player: Player, author: str, *, name: str | None = None, aliases: Sequence[str] | None = None
) -> Player:
    """`aliases` replaces the list. Without it the old name becomes an alias, so that old score sheets still match."""
    lock_club(player.club)
    player.refresh_from_db(fields=["name"])
    if aliases is None:
        aliases = list(PlayerName.objects.filter(player=player).order_by("pk").values_list("name", flat=True))
    else:
        aliases = _clean_aliases(aliases)
    if name is not None:
        player.name = clean_name(name, "/name")
        player.save(update_fields=["name"])
    PlayerName.objects.filter(player=player).delete()
    PlayerName.objects.bulk_create(names_of(player, aliases))
    log_changes(player.club, [player_change(player, "updated", author)])
    return player


def names_of(player: Player, aliases: Sequence[str] = ()) -> list[PlayerName]:
    """Unsaved rows, one for each spelling that differs."""
    spellings: dict[str, str] = {}
    for name in (player.name, *aliases):
        spellings.setdefault(name_key(name), name)
    return [
        PlayerName(club_id=player.club_id, player=player, name=name, key=key, is_alias=place > 0)
        for place, (key, name) in enumerate(spellings.items())
    ]


def player_change(player: Player, action: str, author: str) -> Change:
    return Change(kind=Change.Kind.PLAYER, action=action, subject=player.public_id, author=author)


def _clean_aliases(aliases: Sequence[str]) -> list[str]:
    if len(aliases) > MAX_ALIASES:
        detail = _("A player can be given at most %(limit)d aliases.") % {"limit": MAX_ALIASES}
        raise BadRequest("too_many", detail, pointer="/aliases")
    return [clean_name(alias, f"/aliases/{place}") for place, alias in enumerate(aliases)]
