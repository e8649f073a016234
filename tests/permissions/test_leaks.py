"""Whatever a visitor may read of a public club holds none of what the club keeps to itself."""

import io
import zipfile

from replays.standings.upkeep import bring_up_to_date
from tests.permissions.table import PUBLIC, all_rows
from tests.transfers import REFEREE, fill

DOWNLOADS = [f"export/?format={form}&table={table}" for form in ("csv", "xlsx") for table in ("games", "hands")]


def public_urls(club):
    """Every public row of the table, for every game and each of its revisions and hands."""
    ids = {"slug": club.slug, "frame": 0}
    for name in ("player", "season", "meet", "adjustment"):
        ids[f"{name}_id"] = getattr(club, f"{name}s").earliest("pk").public_id
    places = [
        {"game_id": game.public_id, "number": number, "hand": hand}
        for game in club.games.all()
        for number in range(1, max(game.revision_number, 1) + 1)
        for hand in range(game.hand_count)
    ]
    paths = [row.path for row in all_rows() if row.who == PUBLIC] + ["clubs/{slug}/" + path for path in DOWNLOADS]
    return {"/api/v1/" + path.format(**ids | place) for path in paths for place in places}


def text_of(response):
    data = response.getvalue()
    if data.startswith(b"PK"):
        with zipfile.ZipFile(io.BytesIO(data)) as workbook:
            data = b"".join(map(workbook.read, workbook.namelist()))
    return data.decode(errors="replace")


def test_a_visitor_sees_no_metadata_member_reason_or_dispute(club, anonymous, viewer):
    fill(club)
    club.is_public = True
    club.save(update_fields=["is_public"])
    urls = public_urls(club)
    bring_up_to_date(club)
    kept = ["secret-", '"metadata"', REFEREE.name, *club.disputes.values_list("public_id", flat=True)]

    def shown_to(client):
        texts = {url: text_of(client.get(url)) for url in urls}
        return {(word, url) for url in urls for word in kept if word in texts[url]}

    assert {word for word, _url in shown_to(viewer)} == set(kept)
    assert shown_to(anonymous) == set()
