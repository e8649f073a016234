from datetime import UTC, datetime

import pytest

from games.clubs.tokens import issue_token
from games.common.paging import slice_of
from games.models import Token
from tests.games.api.helpers import CLUB, refusal


@pytest.fixture
def add(club, actor):
    return lambda *names: [issue_token(club, actor, name=name, role="viewer")[0] for name in names]


def names(page):
    return [row["name"] for row in page["results"]]


def test_pages_neither_skip_nor_repeat_while_rows_arrive(owner, add):
    add(*"abcd")
    first = owner.get(f"{CLUB}/tokens/?page_size=2").json()
    add("late")
    second = owner.get(first["next"]).json()
    third = owner.get(second["next"]).json()
    assert [names(first), names(second), names(third)] == [["d", "c"], ["b", "a"], ["owner"]]
    assert first["previous"] is third["next"] is third["next_cursor"] is None
    assert owner.get(f"{CLUB}/tokens/", {"page_size": 2, "cursor": first["next_cursor"]}).json() == second

    back = owner.get(second["previous"]).json()
    assert names(back) == ["d", "c"]
    assert names(owner.get(back["previous"]).json()) == ["late"]
    assert names(owner.get(back["next"]).json()) == ["b", "a"]


def test_rows_that_tie_on_the_first_field_are_all_visited(add):
    tokens = add(*"abcde")
    Token.objects.update(created_at=datetime(2026, 3, 14, 1, 2, 3, 456789, UTC))
    seen, cursor = [], None
    while True:
        found = slice_of(Token.objects.all(), ["-created_at", "pk"], cursor, 2)
        seen += found.rows
        if not (cursor := found.next):
            break
    assert seen == tokens


@pytest.mark.parametrize(
    ("query", "code", "pointer"),
    [
        ("page_size=201", "page_too_large", "/page_size"),
        ("page_size=0", "invalid_query", "/page_size"),
        ("page_size=many", "invalid_query", "/page_size"),
        ("cursor=牌:x", "invalid_cursor", "/cursor"),
    ],
)
def test_bad_paging_is_refused(owner, query, code, pointer):
    assert refusal(owner.get(f"{CLUB}/tokens/?{query}")) == (400, code, pointer)


def test_a_cursor_belongs_to_its_own_list(owner, add):
    add("a")
    link = owner.get(f"{CLUB}/tokens/?page_size=1").json()["next"]
    assert refusal(owner.get(link.replace("tokens", "seasons")))[1] == "invalid_cursor"


# Tokens take one more query, for their makers.
@pytest.mark.parametrize(("path", "queries"), [("tokens", 3), ("members", 2)])
def test_queries_do_not_grow_with_the_page(owner, club, actor, member, django_assert_num_queries, path, queries):
    for _ in range(5):
        issue_token(club, actor, name="Phone", role="viewer", membership=member(club, "viewer").memberships.get())
    with django_assert_num_queries(queries):
        assert len(owner.get(f"{CLUB}/{path}/").json()["results"]) >= 5
