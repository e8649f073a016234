from datetime import date

import pytest
from django.core.management import call_command
from django.db import connection
from django.test.utils import CaptureQueriesContext

from games.archive.seasons import create_season
from games.models import Game, Seat
from tests.records import EXHAUSTED, PLAYERS, act, answer, correct, plain_win, record, reported, send, won

URL = "/api/v1/clubs/riverside/games/"


def titles(client, **query):
    return "".join(game["title"] for game in answer(client.get(URL, query), 200)["results"])


def test_every_filter_alone_and_with_a_player(club, actor, referee, outsider):
    april = create_season(club, actor, name="April", starts_on=date(2026, 4, 1), ends_on=date(2026, 4, 30))
    a = send(referee, record(won(), title="a", played_at="2026-03-31T23:59:59", external_id="x"))
    send(referee, record(plain_win(), title="b", played_at="2026-04-01T00:00:00", rules={"max_pungs": 3}))
    c = send(referee, record(won(), reported(1, 500), title="c", played_at="2026-04-02", players=[*PLAYERS[:3], "Eve"]))
    send(referee, record(EXHAUSTED, title="d", played_at="2026-05-01", rules={"variant": "hongzhong"}))
    send(referee, {"players": PLAYERS, "title": "e", "played_at": "2026-06-01"})
    send(outsider, record(title="z", external_id="x"), club="hilltop")
    act(referee, a, "void", {"reason": "Practice."})
    ann, dan, eve = a["players"][0]["id"], a["players"][3]["id"], c["players"][3]["id"]

    for query, expected in [
        ({}, "edcba"),
        ({"date_from": "2026-04-01"}, "edcb"),
        ({"date_to": "2026-03-31"}, "a"),
        ({"date_from": "0001-01-01", "date_to": "9999-12-31"}, "edcba"),
        ({"season": april.public_id}, "cb"),
        ({"state": "void"}, "a"),
        ({"state": "open"}, "e"),
        ({"status": "unverified"}, "c"),
        ({"variant": "hongzhong"}, "d"),
        ({"evidence": "showdown"}, "dba"),
        ({"evidence": "reported"}, "c"),
        ({"item": "straight"}, "ca"),
        ({"min_points": 500}, "c"),
        ({"min_points": 501}, ""),
        ({"ranked": "false"}, "b"),
        ({"external_id": "x"}, "a"),
        ({"item": "straight", "season": april.public_id}, "c"),
    ]:
        assert titles(referee, **query) == titles(referee, **query, player=ann) == expected, query
    assert (titles(referee, player=dan), titles(referee, player=[ann, eve]), titles(referee, player=[dan, eve])) == (
        "edba",
        "c",
        "",
    )


@pytest.mark.parametrize(
    "query",
    [{"player": "x"}, {"season": "x"}, {"item": "x"}, {"min_points": 10**30}, {"date_to": "May"}, {"cursor": "x"}],
)
def test_a_filter_that_means_nothing_is_refused_by_name(viewer, query):
    assert answer(viewer.get(URL, query), 400)["errors"][0]["pointer"] == f"/{next(iter(query))}"


@pytest.mark.parametrize("by_player", [False, True])
def test_pages_neither_skip_nor_repeat_while_games_arrive(recorder, by_player):
    games = [send(recorder, record(title=f"{number}")) for number in range(7)]
    query = {"page_size": 2, "player": games[0]["players"][0]["id"] if by_player else ""}
    pages = [answer(recorder.get(URL, query), 200)]
    while pages[-1]["next"]:
        send(recorder, record(title=f"new {len(pages)}"))
        pages.append(answer(recorder.get(pages[-1]["next"]), 200))

    assert [game["title"] for page in pages for game in page["results"]] == list("6543210")
    assert answer(recorder.get(pages[-1]["previous"]), 200)["results"] == pages[-2]["results"]


@pytest.mark.parametrize("by_player", [False, True])
def test_queries_do_not_grow_with_the_page(club, actor, recorder, by_player):
    create_season(club, actor, name="2026", starts_on=date(2026, 1, 1), ends_on=date(2026, 12, 31))
    games = [send(recorder, record(title="t", players=["Ann", f"b{n}", f"c{n}", f"d{n}"])) for n in range(10)]
    counts = []
    for size in (1, 10):
        with CaptureQueriesContext(connection) as queries:
            found = titles(recorder, page_size=size, player=games[0]["players"][0]["id"] if by_player else "")
        assert len(found) == size
        counts.append(len(queries))
    assert counts[0] == counts[1]


def test_summaries_and_seats_can_be_rebuilt(club, actor, referee, capsys):
    create_season(club, actor, name="2026", starts_on=date(2026, 1, 1), ends_on=date(2026, 12, 31))
    correct(referee, send(referee, record(title="a")), record(won(1), reported(), title="b", external_id="x"))
    send(referee, {"players": PLAYERS, "rules": {"max_pungs": 3}})
    before = answer(referee.get(URL), 200)
    Seat.objects.all().delete()
    Game.objects.update(title="?", status="illegal", item_mask=0, totals=[], season=None, ranked=True, house_rules="")

    call_command("reindex", "riverside")

    assert capsys.readouterr().out == "Games reindexed: 2\n"
    assert answer(referee.get(URL), 200) == before


@pytest.mark.skipif(connection.vendor != "sqlite", reason="PostgreSQL plans by the size of the table")
@pytest.mark.parametrize(
    ("query", "index"),
    [
        ({"item": "heavenly"}, "game_by_time"),
        ({"min_points": 40}, "game_by_time"),
        ({"state": "open"}, "game_by_state"),
    ],
)
def test_a_search_is_read_off_an_index_with_no_sort(viewer, query, index):
    plans = []

    def explain(execute, sql, params, many, context):
        if 'FROM "games_game"' in sql:
            plans.extend(
                context["connection"].connection.execute(f"EXPLAIN QUERY PLAN {sql}".replace("%s", "?"), params)
            )
        return execute(sql, params, many, context)

    with connection.execute_wrapper(explain):
        titles(viewer, **query)
    assert index in str(plans)
    assert "TEMP B-TREE" not in str(plans)


def test_min_points_includes_its_bound(viewer, recorder):
    for title, points in zip("abcd", (31, 32, 40, 300), strict=True):
        send(recorder, record(reported(points=points), title=title))
    found = [titles(viewer, min_points=least) for least in (0, 31, 32, 33, 41, 300, 301)]
    assert found == ["dcba", "dcba", "dcb", "dc", "d", "d", ""]
