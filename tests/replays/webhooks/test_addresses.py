"""The address guard. The resolver and the connection are stubs, so nothing leaves the process."""

import socket
from ipaddress import ip_network
from types import SimpleNamespace

import pytest

from games.common.problems import BadRequest
from replays.webhooks.addresses import Target, clean_url, target_of
from replays.webhooks.transport import post

URL = "https://receiver.invalid/hook"
PUBLIC, PUBLIC_6 = "93.184.215.14", "2606:2800:21f:cb07::1"
PRIVATE = [
    *("127.0.0.1", "127.8.8.8", "0.0.0.0", "10.0.0.5", "172.16.0.1", "192.168.1.1", "169.254.169.254"),
    *("100.100.100.200", "192.0.0.192", "198.18.0.1", "168.63.129.16", "224.0.0.1", "240.0.0.1", "255.255.255.255"),
    *("::", "::1", "fe80::1", "fec0::1", "fd00:ec2::254", "ff0e::1", "::127.0.0.1", "::ffff:127.0.0.1"),
    *("::ffff:10.0.0.5", "::ffff:0:10.0.0.5", "64:ff9b::10.0.0.5", "64:ff9b:1::1", "2002:7f00:1::", "2001::1"),
]


@pytest.fixture(autouse=True)
def network(monkeypatch):
    """Each lookup takes the next of `answers`. Each connection is noted in `connected`, and refused."""
    stub = SimpleNamespace(answers=[], connected=[])

    def look_up(host, port, **options):
        if not stub.answers:
            raise socket.gaierror
        return [(0, socket.SOCK_STREAM, 0, "", (address, port)) for address in stub.answers.pop(0)]

    def connect(address, *options):
        stub.connected.append(address)
        raise ConnectionRefusedError

    monkeypatch.setattr(socket, "getaddrinfo", look_up)
    monkeypatch.setattr(socket, "create_connection", connect)
    monkeypatch.setattr(socket.socket, "connect", lambda _socket, address: connect(address))
    return stub


def refusal(url):
    with pytest.raises(BadRequest) as caught:
        clean_url(url)
    return caught.value.code


@pytest.mark.parametrize("address", PRIVATE)
def test_a_private_address_is_refused_as_typed_and_as_looked_up(network, address):
    assert refusal(f"http://[{address}]/" if ":" in address else f"http://{address}/") == "private_address"
    network.answers = [[address], [PUBLIC, address]]
    assert [post(URL, {}, b"").outcome for _ in range(2)] == ["private_address"] * 2
    assert network.connected == []


@pytest.mark.parametrize("host", ["localhost", "LOCALHOST.", "a.localhost", "2130706433", "0x7f.1", "１２７。0。0。1"])
def test_other_spellings_of_loopback_are_refused(host):
    assert refusal(f"http://{host}:8000/") == "private_address"


def test_it_connects_to_the_checked_addresses_and_checks_again_each_time(network, monkeypatch):
    monkeypatch.setenv("HTTPS_PROXY", "http://proxy.invalid:3128")
    network.answers = [[PUBLIC_6, PUBLIC], ["127.0.0.1"]]
    assert [post(URL, {}, b"").outcome for _ in range(3)] == ["unreachable", "private_address", "unknown_host"]
    assert network.connected == [(PUBLIC_6, 443), (PUBLIC, 443)]


def test_the_operator_allows_only_the_networks_named(network, settings):
    settings.WEBHOOK_ALLOWED_NETWORKS = [ip_network("192.168.1.0/24")]
    assert clean_url(" http://192.168.1.9/ ") == "http://192.168.1.9/"
    network.answers = [["192.168.1.9"], ["192.168.2.9"], ["127.0.0.1"]]
    assert [post(URL, {}, b"").outcome for _ in range(3)] == ["unreachable", "private_address", "private_address"]
    assert network.connected == [("192.168.1.9", 443)]


@pytest.mark.parametrize(
    "url",
    [
        *("", "a.invalid", "ftp://a.invalid/", "file:///a", "http://", "http://a..invalid/", "http://[::1"),
        *("http://me:secret@a.invalid/", "http://a.invalid:99999/", "http://a.invalid:0/", "http://[fe80::1%25a]/"),
        *("http://a.invalid/\r\nHost: b", "http://a.invalid\\@b/", "http://a.invalid/\0", "http://a.invalid/\ud800"),
        pytest.param("http://a.invalid/" + "x" * 2000, id="long"),
    ],
    ids=ascii,
)
def test_what_is_not_a_plain_url_is_refused(url):
    assert refusal(url) == "invalid_url"


def test_a_chinese_address_is_sent_as_ascii():
    assert target_of("https://麻将.invalid/牌?a=%20#b") == Target(True, "xn--pet556m.invalid", 443, "/%E7%89%8C?a=%20")
