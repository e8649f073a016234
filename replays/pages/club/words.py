"""What the club pages call the archive's codes."""

from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from games.models import Game, GameEvent, Role

ROLE_POWERS = {
    Role.VIEWER.value: _("Reads games and standings, and opens disputes."),
    Role.RECORDER.value: _("Also keeps score and uploads records."),
    Role.REFEREE.value: _("Also corrects and voids games, rules on disputes and runs audits."),
    Role.OWNER.value: _("Also manages members, seasons and house rules."),
}
STATE_NAMES = {
    Game.State.OPEN.value: pgettext_lazy("game", "In progress"),
    Game.State.FINISHED.value: pgettext_lazy("game", "Finished"),
    Game.State.VOID.value: pgettext_lazy("game", "Void"),
}
EVENT_NAMES = {
    GameEvent.Kind.VOIDED.value: _("The game was voided"),
    GameEvent.Kind.RESTORED.value: _("The game was restored"),
    GameEvent.Kind.RANKED.value: _("Set to count on the leaderboard"),
    GameEvent.Kind.UNRANKED.value: _("Set not to count on the leaderboard"),
    GameEvent.Kind.RANKING_CLEARED.value: _("Set to count if its rules are the club's"),
}
