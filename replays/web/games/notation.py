"""A game or one of its hands in text notation, to copy or download."""

from typing import Annotated, Any, Literal

from msgspec import Meta, Struct

from games.api.framework.requests import read_query
from games.common.limits import engine_language
from games.transfer.downloads import game_text
from replays.web.base import GamePage
from replays.web.games.detail import damage_reported


class TextQuery(Struct):
    language: Literal["en", "zh"] | None = None
    hand: Annotated[int, Meta(ge=1)] | None = None  # from 1, as on every page
    revision: Annotated[int, Meta(ge=1, le=1_000_000)] | None = None


class GameTextDownload(GamePage):
    template_name = "games/text.html"

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        query = read_query(self.request.GET, TextQuery)
        language, index = query.language or engine_language(), query.hand and query.hand - 1
        with damage_reported():
            text = game_text(self.game, self.actor, language, revision=query.revision, hand=index)
        # The header states every rule, so that the text means the same in any club. It would fill a phone's screen.
        header, _blank, hands = text.partition("\n\n")
        return super().get_context_data(
            text=text, header=header, hands=hands, text_language=language, query=query, index=index, **kwargs
        )
