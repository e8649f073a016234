from collections.abc import Iterator, Sequence

from django.db.models import QuerySet
from django.utils.translation import gettext as _

from games.models import Player, Revision
from games.services.paging import slice_of
from games.spreadsheets import Cell, Sheet
from replays.models.audits import Finding
from replays.services.audits.findings import ORDER
from replays.services.audits.stored import read_players
from replays.services.audits.wording import message_of

ROWS_A_QUERY = 500


def findings_sheet(findings: QuerySet[Finding]) -> Sheet:
    """A sheet is read by people, so its hands and moves count from 1."""
    header = [_("Game"), _("Date"), _("Revision"), _("Hand"), _("Move"), _("Finding"), _("Code"), _("Explanation")]
    for seat in (_("East"), _("South"), _("West"), _("North")):
        header += [seat, _("%(seat)s: difference") % {"seat": seat}]
    return Sheet(_("Findings"), header, _rows(findings))


def _rows(findings: QuerySet[Finding]) -> Iterator[list[Cell]]:
    cursor = None
    while True:
        page = slice_of(findings, ORDER, cursor, ROWS_A_QUERY)
        names = _names(page.rows)
        for finding in page.rows:
            row: list[Cell] = [finding.game.public_id, finding.game.day, finding.revision]
            row += [None if number is None else number + 1 for number in (finding.hand, finding.move)]
            row += [finding.get_kind_display(), finding.kind, message_of(finding)]
            seats = names.get((finding.game_id, finding.revision), [])
            for name, difference in zip(seats, _differences(finding), strict=False):
                row += [name, difference]
            yield row
        if (cursor := page.next) is None:
            return


def _names(findings: Sequence[Finding]) -> dict[tuple[int, int], list[str | None]]:
    """By game and revision, since a later correction may have changed who sat where."""
    revisions = Revision.objects.filter(game__in={finding.game_id for finding in findings})
    seats = {
        (game, number): read_players(ids) or ()
        for game, number, ids in revisions.values_list("game", "number", "player_ids")
    }
    players = Player.objects.select_related("counts_as").in_bulk({pk for ids in seats.values() for pk in ids})
    return {key: [players[pk].main.name if pk in players else None for pk in ids] for key, ids in seats.items()}


def _differences(finding: Finding) -> list[int | None]:
    """What each seat would gain if the finding were acted on."""
    details = finding.details
    if details.paid and details.owed:
        return [owed - paid for paid, owed in zip(details.paid, details.owed, strict=True)]
    if details.changes:
        return [
            sum(hand.after.deltas[seat] - hand.before.deltas[seat] for hand in details.changes) for seat in range(4)
        ]
    return [None] * 4
