"""What holds for every endpoint: paths, bodies, errors, languages and CORS."""

import io
import json
import logging

import pytest
from django.core.exceptions import ImproperlyConfigured
from django.db import OperationalError, connection
from django.test import Client

from games.api.framework import ClubView, endpoint
from tests.games.api.helpers import API, CLUB, refusal

SEASON = {"name": "春季赛", "starts_on": "2026-03-01", "ends_on": "2026-05-31"}


def test_a_path_works_without_its_slash(owner):
    assert owner.post(f"{CLUB}/seasons", SEASON).status_code == 201
    assert owner.get(f"{CLUB}/seasons?page_size=1").json()["results"][0]["name"] == "春季赛"


@pytest.mark.parametrize("path", ["/api/v1/nothing/", "/api/v2/clubs", "/api/v1/clubs/%00/", "/api/"])
def test_an_unknown_path_is_a_problem_document(path):
    assert refusal(Client(enforce_csrf_checks=True).post(path)) == (404, "not_found")


def test_a_wrong_method_names_the_right_ones(owner):
    response = owner.put(f"{CLUB}/seasons/")
    assert refusal(response) == (405, "method_not_allowed")
    assert response["Allow"] == "GET, POST, HEAD, OPTIONS"


def test_a_post_may_stand_for_a_patch_and_needs_its_role(owner, viewer):
    def send(client, path="", method="PATCH"):
        return client.post(f"{CLUB}/{path}", {"name": "Renamed"}, headers={"X-HTTP-Method-Override": method})

    assert refusal(send(viewer)) == (403, "role_required")
    assert refusal(send(owner, method="DELETE")) == (400, "invalid_method_override")
    assert refusal(send(owner, "meets/")) == (405, "method_not_allowed")
    assert owner.get(f"{CLUB}/", headers={"X-HTTP-Method-Override": "PATCH"}).json()["name"] != "Renamed"
    assert send(owner).json()["name"] == "Renamed"


def test_head_needs_the_same_role_as_get(viewer, anonymous):
    assert [client.head(f"{CLUB}/").status_code for client in (viewer, anonymous)] == [200, 404]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "gb18030"])
def test_a_body_is_read_in_any_encoding_under_curls_default_type(owner, encoding):
    body = json.dumps(SEASON, ensure_ascii=False).encode(encoding)
    response = owner.post(f"{CLUB}/seasons/", body, content_type="application/x-www-form-urlencoded")
    assert response.json()["name"] == "春季赛"


@pytest.mark.parametrize("body", [b"", b"{", b"[]", b"\xff\xfe\xfd", b'{"name": "a", "name": "b"}', b"[" * 5000])
def test_what_is_not_one_json_object_is_unreadable(owner, body):
    assert refusal(owner.patch(f"{CLUB}/", body, content_type="application/json"))[:2] == (400, "unreadable")


def test_every_faulty_field_is_pointed_at(owner):
    response = owner.post(f"{CLUB}/seasons/", {"name": 1, "starts_on": "soon", "min_game": 2})
    assert sorted(refusal(response)[2:]) == ["/ends_on", "/min_game", "/name", "/starts_on"]


def chunked(client, body):
    unframed = {"CONTENT_LENGTH": "", "HTTP_TRANSFER_ENCODING": "chunked", "wsgi.input": io.BytesIO(body)}
    return client.generic("PATCH", f"{CLUB}/", **unframed)


def test_a_body_of_undeclared_length_is_read(owner):
    assert chunked(owner, b'{"name": "Chunked"}').json()["name"] == "Chunked"


def test_a_body_over_the_limit_is_refused_by_name(owner, settings):
    settings.MAX_RECORD_BYTES = 100
    for response in (owner.patch(f"{CLUB}/", {"name": "x" * 100}), chunked(owner, b" " * 101)):
        assert refusal(response) == (413, "too_large")
        assert "100 bytes (ZONGYANG_MAX_RECORD_BYTES)" in response.json()["detail"]


def test_a_body_that_was_cut_short_is_refused(owner):
    cut = {"CONTENT_LENGTH": "99", "wsgi.input": io.BytesIO(b"{}")}
    assert refusal(owner.generic("PATCH", f"{CLUB}/", **cut)) == (400, "incomplete_body")


def test_a_nul_in_a_query_is_refused(viewer):
    assert refusal(viewer.get(f"{CLUB}/seasons/?name=a%00")) == (400, "invalid_query", "/name")


@pytest.mark.parametrize(
    "language", ["zh", "zh_CN", "zh-CN,zh;q=0.9,en;q=0.8", "zh-TW", "zh-Hant-HK", "fr,zh-SG;q=0.5"]
)
def test_any_chinese_gets_chinese_messages_and_the_same_codes(owner, language):
    for body, code in (({"name": " "}, "blank"), ({"name": 1}, "unreadable")):
        english = owner.patch(f"{CLUB}/", body)
        chinese = owner.patch(f"{CLUB}/", body, headers={"Accept-Language": language})
        assert refusal(english) == refusal(chinese) == (400, code, "/name")
        assert chinese["Content-Language"] == "zh-hans"
        assert chinese.json()["errors"][0]["message"] != english.json()["errors"][0]["message"]


def failing(error):
    def fail(*args):
        raise error

    return connection.execute_wrapper(fail)


def test_a_database_that_is_down_gives_503_until_it_is_back(viewer):
    with failing(OperationalError("connection refused")):
        response = viewer.get(f"{CLUB}/")
    assert refusal(response) == (503, "database_unavailable")
    assert response["Retry-After"] == "5"
    assert viewer.get(f"{CLUB}/").status_code == 200


def test_a_bug_is_logged_and_its_text_stays_out_of_the_answer(viewer, caplog):
    viewer.raise_request_exception = False
    with failing(RuntimeError("private detail")):
        response = viewer.get(f"{CLUB}/")
    assert refusal(response) == (500, "server_error")
    assert b"private" not in response.content
    assert [record.levelno for record in caplog.records] == [logging.ERROR]


def test_cors_admits_only_the_listed_origins(anonymous, settings):
    settings.CORS_ALLOWED_ORIGINS = ["https://app.example"]

    def preflight(origin):
        return anonymous.options(f"{API}/me", headers={"Origin": origin, "Access-Control-Request-Method": "GET"})

    allowed = preflight("https://app.example")
    assert allowed["Access-Control-Allow-Origin"] == "https://app.example"
    assert "idempotency-key" in allowed["Access-Control-Allow-Headers"]
    assert "Access-Control-Allow-Credentials" not in allowed
    assert "Access-Control-Allow-Origin" not in preflight("https://other.example")


def test_a_token_costs_one_query(viewer, django_assert_num_queries):
    with django_assert_num_queries(1):
        viewer.get(f"{CLUB}/")


def test_a_club_view_must_state_its_role():
    with pytest.raises(ImproperlyConfigured, match="role"):

        class Careless(ClubView):
            @endpoint("careless")
            def get(self) -> None: ...


@pytest.mark.parametrize("media_type", ["application/x-ndjson", "application/gzip", "application/zip"])
def test_a_file_may_be_sent_as_any_media_type(recorder, media_type):
    assert recorder.post(f"{CLUB}/imports/", b"{}", content_type=media_type).status_code == 202
