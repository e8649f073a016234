"""What a proxy in front of the service does to requests."""

import pytest
from django.test import Client

from tests.records import record

MISCONFIGURED = {"Host": "127.0.0.1:8000", "Origin": "https://mahjong.example"}


def test_a_form_behind_a_misconfigured_proxy_names_the_cause(db):
    answer = Client(enforce_csrf_checks=True).post("/sign-in/", headers=MISCONFIGURED)
    assert answer.status_code == 403
    assert "expired" not in answer.text
    assert all(part in answer.text for part in ("https://mahjong.example", "http://127.0.0.1:8000", "ZONGYANG_HTTPS"))


def test_so_does_the_api_for_a_signed_in_browser(club, member):
    browser = Client(enforce_csrf_checks=True)
    browser.force_login(member(club, "owner"))
    problem = browser.post("/api/v1/clubs/riverside/games/", headers=MISCONFIGURED).json()
    assert (problem["code"], "X-Forwarded-Proto" in problem["detail"]) == ("csrf_failed", True)


@pytest.mark.parametrize("form", ['"{}-gzip"', 'W/"{}-br"', '"{}-zstd"', '"{};gzip"', '"{}--gzip"'])
def test_an_etag_that_a_proxy_has_marked_as_compressed_still_counts(owner, form):
    game = owner.post("/api/v1/clubs/riverside/games/", record())
    tag = game["ETag"].strip('"')

    def void(tag):
        path = f"/api/v1/games/{game.json()['id']}/void/"
        return owner.post(path, {"reason": "Practice"}, headers={"If-Match": form.format(tag)}).status_code

    assert (void(f"2{tag[1:]}"), void(tag)) == (412, 200)


@pytest.mark.parametrize("path", ["/api/v1/rules/", "/sign-in/"])
def test_only_the_web_server_can_have_a_request_refused_as_busy(db, path):
    assert Client().get(path, headers={"Busy": "7"}).status_code == 200
    refused = Client().get(path, headers={"Accept-Language": "en"}, HTTP_busy="7")
    assert (refused.status_code, refused["Retry-After"], "7 seconds" in refused.text) == (429, "7", True)
