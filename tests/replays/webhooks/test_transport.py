import math
import shutil
import socket
import ssl
import subprocess
import time

import pytest
from django.utils.http import http_date

from replays.webhooks import transport
from replays.webhooks.transport import post


@pytest.mark.parametrize(("status", "outcome"), [(200, "delivered"), (307, "redirected"), (500, "refused")])
def test_one_request_is_made_and_no_redirect_or_proxy_is_followed(receiver, monkeypatch, status, outcome):
    monkeypatch.setenv("http_proxy", receiver.url)  # A proxy would be asked for the whole URL.
    monkeypatch.setenv("no_proxy", "")
    receiver.status = status
    assert post(receiver.url + "/hook?a=1", {}, b"{}") == (outcome, status, 0)
    assert [path for path, *_ in receiver.requests] == ["/hook?a=1"]


def test_retry_after_is_seconds_or_a_date(receiver):
    waits = {" 120 ": 120, http_date(time.time() + 600): 600, "9" * 5000: math.inf, "-5": 0, "soon": 0, "\xb2": 0}
    for receiver.retry_after, seconds in waits.items():
        assert post(receiver.url, {}, b"{}").retry_after == pytest.approx(seconds, abs=30 if seconds == 600 else 0)


def test_a_receiver_that_trickles_is_cut_off(receiver, settings):
    settings.WEBHOOK_TIMEOUT_SECONDS = 0.2
    assert post(receiver.url + "/trickle", {}, b"{}").outcome == "timed_out"


@pytest.mark.skipif(not shutil.which("openssl"), reason="openssl is not installed")
def test_the_certificate_must_be_trusted_and_for_the_name_in_the_url(receiver, monkeypatch, tmp_path):
    key, certificate = tmp_path / "key.pem", tmp_path / "certificate.pem"
    command = "openssl req -x509 -nodes -newkey rsa:2048 -subj /CN=a.invalid -addext subjectAltName=DNS:a.invalid"
    subprocess.run([*command.split(), "-keyout", key, "-out", certificate], check=True, capture_output=True)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(certificate, key)
    accept = receiver.get_request
    receiver.get_request = lambda: (context.wrap_socket(accept()[0], server_side=True), ("127.0.0.1", 0))
    loopback = [(socket.AF_INET, socket.SOCK_STREAM, 0, "", receiver.server_address)]
    monkeypatch.setattr(socket, "getaddrinfo", lambda *args, **options: loopback)

    def outcome(host):
        return post(f"https://{host}:{receiver.server_port}/hook", {}, b"{}").outcome

    assert outcome("a.invalid") == "tls_failed"
    monkeypatch.setattr(transport, "_tls", lambda: ssl.create_default_context(cafile=certificate))
    assert (outcome("b.invalid"), outcome("a.invalid")) == ("tls_failed", "delivered")
    assert [headers["Host"] for _, headers, _ in receiver.requests] == [f"a.invalid:{receiver.server_port}"]
