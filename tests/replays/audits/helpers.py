from games import engine
from games.models import StoredVerdict
from games.models.blobs import pack
from replays.audits.findings import findings_of
from replays.audits.job import audited_players

FALSE_WIN = {"showdown": {"seat": 1, "indicator": "3s", "tiles": "124m456m789m 111p 55p", "winning_tile": "5p"}}


def found(audit):
    return [(row.kind, row.game_id, row.revision, row.hand, row.move) for row in findings_of(audit)]


def figures(audit):
    return {row.player.name: row.figures for row in audited_players(audit)}


def judged_by_an_older_engine(game, extra_points=1):
    """Make the accepted verdict one that gave the first hand, won by seat 0, more points."""
    row = StoredVerdict.objects.get(revision__game=game, revision__number=game.revision_number, accepted=True)
    verdict = row.verdict
    verdict.engine = "0.9.0"
    verdict.hands[0].points += extra_points
    for deltas in (verdict.hands[0].deltas, verdict.totals):
        deltas[:] = [delta + share * extra_points for delta, share in zip(deltas, (3, -1, -1, -1), strict=True)]
    StoredVerdict.objects.filter(pk=row.pk).update(data=pack(engine.dump_verdict(verdict)), engine=verdict.engine)
    type(game).objects.filter(pk=game.pk).update(totals=verdict.totals)
