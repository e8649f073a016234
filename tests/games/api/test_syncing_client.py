"""The example client keeps a copy of a club, against a live server."""

import json

from examples.client import Client, copy_club, main, sync
from games.models import Club
from tests.records import PLAYERS, act, correct, record, send, won

CLUB = "clubs/riverside/"


def test_the_copy_follows_every_kind_of_change_without_polling_a_game(live_server, owner):
    client, asked = Client(live_server.url, owner.secret), []
    get = client.get
    client.get = lambda path: asked.append(path) or get(path)
    game = send(owner, record(played_at="2026-03-14T19:30"))
    player = f"{CLUB}players/{game['players'][0]['id']}/"
    copy = sync(client, CLUB)
    for change in [
        lambda: send(owner, {"players": [*PLAYERS[1:], "Newcomer"]}),
        lambda: correct(owner, game, record(won(2), played_at="2026-03-14T19:30")),
        lambda: owner.patch(f"/api/v1/{player}", {"name": "Renamed"}, format="json"),
        lambda: client.post(f"{player}merge/", {"into": client.post(f"{CLUB}players/", {"name": "Twin"})["id"]}),
        lambda: client.post(f"{CLUB}seasons/", {"name": "Spring", "starts_on": "2026-03-01", "ends_on": "2026-05-31"}),
        lambda: act(owner, game, "void", {"reason": "Practice."}),
    ]:
        before = json.dumps(copy)
        change()
        copy = sync(client, CLUB, copy)
        assert copy == copy_club(client, CLUB) != json.loads(before)

    games = {send(owner, record(title=f"Table {number}"))["id"] for number in range(10)}
    asked.clear()
    assert sync(client, CLUB, copy)["games"].keys() > games
    assert [path.split("?")[0].removeprefix(CLUB) for path in asked] == ["changes/", "games/whole/", "changes/"]


def test_it_starts_again_after_a_restore(live_server, club, owner, tmp_path, settings):
    def synced():
        main(live_server.url, owner.secret, tmp_path / "copy.json", "--sync")
        return json.loads((tmp_path / "copy.json").read_bytes())["games"].keys()

    kept = send(owner, record(title="Kept"))["id"]
    lost = send(owner, record(title="Lost"))["id"]
    assert synced() == {kept, lost}
    club.games.filter(public_id=lost).delete()
    Club.objects.update(last_change=club.changes.count())
    settings.DATA_DIR = tmp_path  # On a new machine, the numbers are used again.
    new = {send(owner, record(title=f"Table {number}"))["id"] for number in range(3)}
    assert synced() == {kept, *new}
