import pytest
from django.db import OperationalError, connection
from django.db.models import F
from django.test import RequestFactory

from games.clubs import rates
from games.clubs.rates import client_address, throttle
from games.common.problems import TooManyRequests
from games.models import RateCount
from tests.races import race


@pytest.fixture(autouse=True)
def _three_a_minute(settings):
    settings.RATE_LIMITS = {"open": 3, "sign_in": 3}


def admitted(address="192.0.2.1", scope="open"):
    try:
        throttle(RequestFactory().get("/", REMOTE_ADDR=address), scope)
    except TooManyRequests:
        return False
    return True


def test_each_address_and_scope_has_its_own_allowance(db):
    assert [admitted() for _ in range(4)] == [True, True, True, False]
    assert admitted("192.0.2.2")
    assert admitted(scope="sign_in")


@pytest.mark.parametrize("clock_moves", [60, -8 * 3600])
def test_the_allowance_returns_and_old_counts_go(db, clock_moves):
    for address in ["192.0.2.1"] * 4 + ["192.0.2.2"]:
        admitted(address)
    RateCount.objects.update(ends_at=F("ends_at") - clock_moves)
    assert admitted()
    assert RateCount.objects.get().requests == 1


def test_racing_requests_are_all_counted(transactional_db):
    assert sorted(race(*[admitted] * 8)) == [False] * 5 + [True] * 3


def test_the_limits_hold_while_the_database_takes_no_writes(db, monkeypatch):
    monkeypatch.setattr(rates, "_in_memory", {})

    def down(*args):
        raise OperationalError("connection refused")

    with connection.execute_wrapper(down):
        assert [admitted() for _ in range(4)] == [True, True, True, False]
        assert admitted("192.0.2.2")


@pytest.mark.parametrize(
    ("proxies", "forwarded", "address"),
    [
        (0, "198.51.100.7", "192.0.2.1"),
        (1, "", "192.0.2.1"),
        (1, "made up, 198.51.100.7", "198.51.100.7"),
        (2, "made up, 198.51.100.7, 203.0.113.9", "198.51.100.7"),
        (1, "2001:db8::1:2:3:4", "2001:db8::/64"),
        (1, "::ffff:198.51.100.7", "198.51.100.7"),
    ],
)
def test_only_trusted_proxies_are_believed(settings, proxies, forwarded, address):
    settings.TRUSTED_PROXIES = proxies
    assert client_address(RequestFactory().get("/", REMOTE_ADDR="192.0.2.1", HTTP_X_FORWARDED_FOR=forwarded)) == address


def test_the_open_endpoints_share_one_allowance(db, anonymous):
    answers = [anonymous.post(f"/api/v1/{path}/", {}) for path in ("verify", "score", "hints", "explain")]
    assert [answer.status_code for answer in answers] == [400, 400, 400, 429]
    assert 0 < int(answers[-1]["Retry-After"]) <= 60
