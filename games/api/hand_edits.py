"""Putting an open game right: any hand, the seating, and hands that arrive late."""

from typing import Annotated, Literal, Self

from django.urls import reverse
from django.utils.translation import gettext as _
from msgspec import Meta, Struct
from rest_framework.response import Response

from games import engine
from games.api.framework import endpoint
from games.api.games import HAND_EXAMPLE, GameOut, GameView, present_game
from games.api.open_games import HandView
from games.archive import open_games
from games.archive.contents import content_of
from games.archive.effects import Effect
from games.archive.hand_edits import Action, HandEdit, Preview, Seating
from games.archive.submit import SeatIds
from games.common.limits import record_limits
from games.common.problems import PreconditionRequired
from games.disputes.late_hands import hand_in
from games.models import Dispute, Role

SEATING_EXAMPLE = {"players": ["Player B", "Player A", "Player C", "Player D"]}


class EditQuery(Struct):
    keep_deals: Annotated[bool, Meta(description="Later hands keep the dealer and streak that they had.")] = False


class EditIn(Struct, forbid_unknown_fields=True):
    action: Action = "replace"
    hand: Annotated[engine.Hand | None, Meta(description="Left out for `remove`.")] = None


class SeatingIn(Struct, forbid_unknown_fields=True):
    players: Annotated[list[str], Meta(min_length=4, max_length=4)]
    player_ids: SeatIds | None = None
    first_dealer: Annotated[int, Meta(ge=0, le=3, description="By default, the same seat as before.")] | None = None
    move_results: Annotated[bool, Meta(description="Each player's results follow them to their new seat.")] = False

    def seating(self) -> Seating:
        return Seating(self.players, self.player_ids, self.first_dealer, self.move_results)


class PreviewOut(Struct):
    """The verdict that the game would have, and how it differs from the present one."""

    verdict: engine.Verdict
    effect: Effect
    moves_deals: Annotated[bool, Meta(description="Whether `keep_deals` makes a difference to this edit.")]

    @classmethod
    def of(cls, preview: Preview) -> Self:
        return cls(preview.verdict, preview.effect, preview.moves_deals)


class LateHandsIn(Struct, forbid_unknown_fields=True):
    hands: Annotated[list[engine.Hand], Meta(min_length=1)]


class LateHandsOut(Struct):
    outcome: Literal["added", "referred"]
    game: GameOut
    dispute: Annotated[str | None, Meta(description="`referred`: the dispute that proposes the hands.")]


class EditView(HandView):
    def edit(self, action: Action, query: EditQuery, hand: engine.Hand | None = None) -> HandEdit:
        return HandEdit(action, self.kwargs["hand"], hand, query.keep_deals)

    def save(self, edit: HandEdit, status: int = 200) -> Response:
        return self.answer(open_games.edit_hand(self.game, edit, self.actor, version=self.version_seen), status)

    def checked(self, hand: engine.Hand, pointer: str) -> engine.Hand:
        """Reading a body checks only its types. This checks the tiles too, and spells them canonically."""
        try:
            return engine.read_hand(engine.dump(hand), self.game.variant, record_limits())
        except engine.Unreadable as error:
            raise error.under(pointer) from None

    def require_guard(self) -> None:
        if not self.is_guarded:
            detail = _("A retry would do this twice, so send the game's ETag in If-Match, or an Idempotency-Key.")
            raise PreconditionRequired("precondition_required", detail, etag=self.game.etag)


class HandDetail(EditView):
    @endpoint("replaceHand", role=Role.RECORDER, returns=GameOut, example=HAND_EXAMPLE)
    def put(self, body: engine.Hand, query: EditQuery) -> Response:
        """Replace any hand of an open game. Hands count from 0, and later ones are scored again."""
        return self.save(self.edit("replace", query, body))

    @endpoint("takeBackHand", role=Role.RECORDER, returns=GameOut)
    def delete(self) -> Response:
        """Take back the last hand of an open game. Hands count from 0."""
        index = self.kwargs["hand"]
        return self.answer(open_games.take_back_hand(self.game, self.actor, index=index, version=self.version_seen))


class InsertHand(EditView):
    @endpoint("insertHand", role=Role.RECORDER, status=201, returns=GameOut, problems=[428], example=HAND_EXAMPLE)
    def post(self, body: engine.Hand, query: EditQuery) -> Response:
        """Insert a hand into an open game, before this one. Needs `If-Match` or `Idempotency-Key`."""
        self.require_guard()
        return self.save(self.edit("insert", query, body), 201)


class RemoveHand(EditView):
    @endpoint("removeHand", role=Role.RECORDER, returns=GameOut, problems=[428])
    def post(self, query: EditQuery) -> Response:
        """Remove any hand of an open game. Needs `If-Match` or `Idempotency-Key`."""
        self.require_guard()
        return self.save(self.edit("remove", query))


class EditPreview(EditView):
    @endpoint(
        "previewHandEdit",
        role=Role.RECORDER,
        problems=[409],
        example={"action": "replace", "hand": HAND_EXAMPLE},
        writes=False,
    )
    def post(self, body: EditIn, query: EditQuery) -> PreviewOut:
        """See what replacing, inserting or removing a hand would do to an open game. Nothing is stored."""
        edit = self.edit(body.action, query, body.hand and self.checked(body.hand, "/hand"))
        return PreviewOut.of(open_games.preview_edit(self.game, edit, self.actor))


class Reseat(GameView):
    @endpoint("reseatPlayers", role=Role.RECORDER, returns=GameOut, example=SEATING_EXAMPLE)
    def put(self, body: SeatingIn) -> Response:
        """Change who sits where in an open game. Results stay with the seats, unless `move_results` is set."""
        seating = body.seating()
        return self.answer(open_games.reseat(self.game, seating, self.actor, version=self.version_seen))


class SeatingPreview(GameView):
    @endpoint("previewSeating", role=Role.RECORDER, problems=[409], example=SEATING_EXAMPLE, writes=False)
    def post(self, body: SeatingIn) -> PreviewOut:
        """See what reseating the players would do to an open game. Nothing is stored."""
        return PreviewOut.of(open_games.preview_seating(self.game, body.seating(), self.actor))


class Discard(GameView):
    @endpoint("discardGame", role=Role.RECORDER, returns=GameOut)
    def post(self) -> Response:
        """Void an open game that has no hands."""
        return self.answer(open_games.discard_game(self.game, self.actor, version=self.version_seen))


class LateHands(EditView):
    @endpoint(
        "addLateHands",
        role=Role.RECORDER,
        returns={201: LateHandsOut, 202: LateHandsOut},
        problems=[428],
        example={"hands": [HAND_EXAMPLE]},
    )
    def post(self, body: LateHandsIn) -> Response:
        """Hand in hands that were saved offline. Needs `If-Match` or `Idempotency-Key`.

        Within a day of the game being finished they are added as a new revision (201). After that a dispute proposes
        them to a referee (202).
        """
        self.require_guard()
        hands = [self.checked(hand, f"/hands/{place}") for place, hand in enumerate(body.hands)]
        result = hand_in(self.game, hands, self.actor, version=self.version_seen)
        if isinstance(result, Dispute):
            answer = LateHandsOut("referred", present_game(content_of(self.game), self.actor), result.public_id)
            return Response(answer, 202, headers={"Location": reverse("api:dispute", args=[result.public_id])})
        answer = LateHandsOut("added", present_game(result, self.actor), None)
        return Response(answer, 201, headers={"ETag": self.game.etag})
