"""Committed walls (E4): a hash that is published when a hand starts, and whose salt is shown when it ends."""

import secrets
from collections.abc import Sequence
from typing import Annotated, Literal

import msgspec
from msgspec import Meta, Struct
from msgspec.structs import replace

from games import engine
from games.archive.contents import Content
from games.models import Game

Hex = Annotated[str, Meta(pattern=r"^[0-9a-f]{64}\Z")]


class Commitment(Struct, kw_only=True):
    """`commitment` is the SHA-256 of `{"salt", "wall"}`, with the hand's `dice` or `wild`, as RFC 8785 JSON.

    Once the hand is over it has `held`, unless its wall was `replaced`, the hand `removed` or the game `voided` first.
    """

    hand: Annotated[int | None, Meta(description="Counts from 0. Null if the hand was removed.")]
    hand_id: int
    commitment: Hex
    salt: Annotated[Hex | None, Meta(description="Null until the hand ends.")]
    state: Literal["playing", "held", "replaced", "removed", "voided"]

    @property
    def is_settled(self) -> bool:
        """A void game can be restored, and its hand played on."""
        return self.salt is not None and self.state != "voided"

    def fits(self, hand: engine.Hand) -> bool:
        return self.salt is not None and engine.wall_commitment(hand, self.salt) == self.commitment


def commitments_of(game: Game) -> list[Commitment]:
    """Oldest first, as any reader may see them."""
    stored = _stored(game)
    if game.state == Game.State.VOID:
        return [replace(each, state="voided") if each.state == "playing" else each for each in stored]
    playing = {each.hand_id for each in stored if each.state == "playing"}
    return [replace(each, salt=None) if each.hand_id in playing else each for each in stored]


def follow_walls(content: Content, *, is_live: bool) -> None:
    """Check each commitment against new content, and commit to a wall that is in play. The caller saves the game."""
    game, hands, ids = content.game, content.record.hands, content.hand_ids
    followed = []
    for each in _stored(game):
        # A hand that is taken back and dealt again from the same wall has kept its word.
        if each.hand_id not in ids and hands and each.fits(hands[-1]):
            each.hand_id = ids[-1]
        each.hand = ids.index(each.hand_id) if each.hand_id in ids else None
        if each.hand is None or not each.fits(hands[each.hand]):
            each.state = "removed" if each.hand is None else "replaced"
        else:
            each.state = "playing" if is_live and each.hand_id == ids[-1] else "held"
        followed.append(each)
    if is_live and hands[-1].wall is not None and not any(each.state == "playing" for each in followed):
        salt = secrets.token_hex(32)
        digest = engine.wall_commitment(hands[-1], salt)
        followed.append(Commitment(hand=len(hands) - 1, hand_id=ids[-1], commitment=digest, salt=salt, state="playing"))
    game.commitments = msgspec.to_builtins(followed)


def is_truthful(commitment: Commitment, hands: Sequence[engine.Hand]) -> bool:
    """For one that came in a file: whether the game's hands bear out its state."""
    if commitment.hand is None or commitment.hand not in range(len(hands)):
        return commitment.hand is None and commitment.state == "removed"
    if not commitment.is_settled:
        return commitment.state in ("playing", "replaced", "voided")
    return commitment.state == ("held" if commitment.fits(hands[commitment.hand]) else "replaced")


def _stored(game: Game) -> list[Commitment]:
    return msgspec.convert(game.commitments, list[Commitment])
