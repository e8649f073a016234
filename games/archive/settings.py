"""Changing a club's settings, and bringing its games into line with them."""

import json
import secrets
from collections import defaultdict

from django.db import transaction
from django.db.models import OuterRef, Subquery

from games.archive.adjustments import follow_games
from games.archive.policy import PLACED_FIELDS, Policy
from games.clubs.access import Actor
from games.clubs.changes import lock_club, log_change
from games.clubs.directory import HouseRules, amend_house_rules, clean_evidence, clean_zone
from games.common.text import clean_name
from games.models import Change, Club, Game, Role, Seat

CHUNK = 900
_READ_BY_POLICY = ("variant", "stated_time", "created_at", "house_rules", "largest_side_stake", "ranked_override")


@transaction.atomic
def update_club(
    club: Club,
    actor: Actor,
    *,
    name: str | None = None,
    time_zone: str | None = None,
    is_public: bool | None = None,
    house_rules: HouseRules | None = None,
    min_evidence: str | None = None,
    max_side_stake: int | None = None,
) -> Club:
    actor.require(Role.OWNER)
    lock_club(club)
    club.refresh_from_db()
    wanted = {
        "name": None if name is None else clean_name(name, "/name"),
        "time_zone": None if time_zone is None else clean_zone(time_zone),
        "is_public": is_public,
        "house_rules": amend_house_rules(club.house_rules, house_rules or {}),
        "min_evidence": None if min_evidence is None else clean_evidence(min_evidence),
        "max_side_stake": max_side_stake,
    }
    changed = [field for field, value in wanted.items() if value is not None and value != getattr(club, field)]
    for field in changed:
        setattr(club, field, wanted[field])
    club.save(update_fields=changed)
    if {"time_zone", "house_rules", "min_evidence", "max_side_stake"}.intersection(changed):
        apply_settings(club, Change.Kind.CLUB, "updated", author=actor.name)
    elif changed:
        log_change(club, Change.Kind.CLUB, "updated", author=actor.name)
    return club


@transaction.atomic
def apply_settings(club: Club, kind: str, action: str, subject: str = "", *, author: str) -> None:
    """Call in the transaction that saved the change. No record is touched: only where and whether each game counts."""
    # Random, not a counter: a counter would reuse the number of a change that was rolled back.
    Club.objects.filter(pk=club.pk).update(settings_version=secrets.randbits(31))
    policy = Policy.current(club)
    games = Game.objects.filter(club=club)
    ids = list(games.order_by("pk").values_list("pk", flat=True))
    for start in range(0, len(ids), CHUNK):
        chunk = Game.objects.filter(pk__in=ids[start : start + CHUNK]).only(*_READ_BY_POLICY, *PLACED_FIELDS)
        _place_again(list(chunk), policy)
    log_change(club, kind, action, subject, author=author)


def _place_again(games: list[Game], policy: Policy) -> None:
    retimed: list[Game] = []
    regrouped: defaultdict[str, list[int]] = defaultdict(list)
    for game in games:
        time, placement = (game.played_at, game.day), _placement(game)
        policy.place(game)
        if (game.played_at, game.day) != time:
            retimed.append(game)
        if _placement(game) != placement:
            regrouped[_placement(game)].append(game.pk)
    # Few placements differ, so this is a handful of UPDATEs where bulk_update would build a CASE each.
    for placement, ids in regrouped.items():
        Game.objects.filter(pk__in=ids).update(**json.loads(placement))
    if retimed:
        Game.objects.bulk_update(retimed, ["played_at", "day"], batch_size=100)
        time_of_game = Subquery(Game.objects.filter(pk=OuterRef("game_id")).values("played_at"))
        Seat.objects.filter(game__in=retimed).update(played_at=time_of_game)
        follow_games(retimed)


def _placement(game: Game) -> str:
    return json.dumps({name: getattr(game, name) for name in PLACED_FIELDS if name not in ("played_at", "day")})
