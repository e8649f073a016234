"""A game's state, evidence and status in words, for pages and spreadsheets."""

from django.utils.text import capfirst
from django.utils.translation import pgettext_lazy

from games import engine
from games.common.limits import engine_language
from games.models import Game

EVIDENCE_NAMES = {
    "wall": pgettext_lazy("evidence", "Wall and moves"),
    "moves": pgettext_lazy("evidence", "Every move"),
    "observed": pgettext_lazy("evidence", "Every move, some tiles unseen"),
    "showdown": pgettext_lazy("evidence", "Winning tiles"),
    "reported": pgettext_lazy("evidence", "Points only"),
    "totals": pgettext_lazy("evidence", "Totals only"),
}
STATE_NAMES = {
    Game.State.OPEN.value: pgettext_lazy("game", "In progress"),
    Game.State.FINISHED.value: pgettext_lazy("game", "Finished"),
    Game.State.VOID.value: pgettext_lazy("game", "Void"),
}


def status_name(status: str) -> str:
    if status == "unverified":  # "Unverified" reads as an error, though nothing is wrong.
        return str(EVIDENCE_NAMES["reported"])
    return str(capfirst(engine.Message(f"status.{status}").text(engine_language())))
