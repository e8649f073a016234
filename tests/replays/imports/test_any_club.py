"""Whatever has happened to a club, a copy of it is whole, and a second import adds nothing."""

import random

import pytest

from games.archive.players import create_player, update_player
from games.archive.submit import read_submission, submit
from games.models import Game
from replays.imports.undo import void_import
from replays.models.jobs import Job
from tests.effort import how_many
from tests.records import logged, record, reported, send
from tests.replays.imports.test_round_trip import board, content
from tests.replays.standings.histories import ACTOR, NAMES, History
from tests.transfers import column, download, imported, json_lines

TWIN = record(reported(), players=NAMES[:4], played_at="2026-01-09")
ROW = "2026/1/9,30,-10,-10,-10\n"
FILES = [
    f"date,{','.join(NAMES[:4])}\n{ROW * 2}".encode(),
    json_lines([TWIN, TWIN, logged(), record(external_id="x"), record(reported(), played_at=None)]),
]


class HistoryWithTwins(History):
    def __init__(self, club, rng, client):
        super().__init__(club, rng)
        self.client, self.imports = client, []

    def advance(self):
        self.rng.choice([super().advance] * 5 + [self.import_file, self.undo_import, self.send_twin, self.hide])()

    def import_file(self):
        self.imports.append(imported(self.client, self.rng.choice(FILES), club=self.club.slug)["id"])

    def undo_import(self):
        if self.imports:
            void_import(Job.objects.get(public_id=self.imports.pop()), ACTOR, reason="Wrong file.")

    def send_twin(self):
        submit(self.club, read_submission(TWIN).record, ACTOR, request_key=str(self.rng.random()))

    def hide(self):
        if self.club.players.exists():
            update_player(self.pick(self.club.players), ACTOR.name, is_hidden=True)


@pytest.mark.parametrize("seed", range(how_many(1, 4)))
def test_a_copy_is_whole(club, other_club, owner, outsider, seed):
    history = HistoryWithTwins(club, random.Random(seed), owner)
    for _ in range(50):
        history.advance()
    export = download(owner, "clubs/riverside/export/")
    assert set(column(imported(outsider, export, club="hilltop"), "status")) <= {"created", "existing"}
    copy = download(outsider, "clubs/hilltop/export/")
    assert content(copy) == content(export)
    assert board(outsider, other_club) == board(owner, club)

    for client, slug, data in ((outsider, "hilltop", export), (owner, "riverside", copy)):
        job = imported(client, data, club=slug)
        assert (set(column(job, "status")), set(column(job, "code"))) == ({"existing"}, {None})


@pytest.mark.parametrize("data", FILES, ids=["sheet", "records"])
@pytest.mark.parametrize("as_member", [True, False])
def test_twins_and_an_import_that_was_undone_and_repeated_arrive(
    public_club, other_club, client_for, anonymous, outsider, data, as_member
):
    owner = client_for(public_club, "owner")
    first = imported(owner, data, club="teahouse")
    void_import(Job.objects.get(public_id=first["id"]), ACTOR, reason="Wrong file.")
    imported(owner, data, club="teahouse")
    imported(outsider, download(owner if as_member else anonymous, "clubs/teahouse/export/"), club="hilltop")
    for state in (Game.State.VOID, Game.State.FINISHED):
        assert other_club.games.filter(state=state).count() == len(first["results"])
    assert board(outsider, other_club) == board(owner, public_club)
    if data == FILES[1]:
        assert column(imported(outsider, json_lines([logged()]), club="hilltop"), "status") == ["existing"]


@pytest.mark.parametrize("is_export", [False, True])
def test_undoing_an_import_hides_the_players_whom_only_it_created(club, owner, outsider, is_export):
    data = FILES[0]
    if is_export:
        imported(outsider, data, club="hilltop")
        data = download(outsider, "clubs/hilltop/export/")
    create_player(club, NAMES[0], ACTOR.name)
    job = imported(owner, data)
    send(owner, {"players": [NAMES[1], "Someone else"], "totals": [1, -1]})
    void_import(Job.objects.get(public_id=job["id"]), ACTOR, reason="Wrong file.")
    hidden = club.players.filter(is_hidden=True).values_list("name", flat=True)
    assert set(hidden.all()) == set(NAMES[2:4])
    imported(owner, FILES[0])
    assert set(hidden.all()) == set()
