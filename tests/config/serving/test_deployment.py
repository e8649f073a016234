"""The shipped nginx file and settings, in front of the real service."""

import os
import re
import shutil
import signal
import socket
import ssl
import subprocess
from contextlib import closing
from http.client import HTTPConnection, HTTPSConnection, IncompleteRead
from types import SimpleNamespace

import pytest

from tests.config.serving.conftest import MB
from tests.examples import ROOT
from tests.serving import running, serving, unused_port
from tests.workers import PATIENCE_SECONDS, wait_for

HOST = "mahjong.example.org"
CLUB = "/api/v1/clubs/riverside"
NGINX = shutil.which("nginx", path=f"{os.environ['PATH']}:/usr/sbin")
MAIN_FILE = """
daemon off; master_process off; pid nginx.pid; error_log stderr;
events {}
http {
    client_body_temp_path body; proxy_temp_path proxy; fastcgi_temp_path f; uwsgi_temp_path u; scgi_temp_path s;
    access_log off;
    include site.conf;
}
"""

pytestmark = [pytest.mark.drill, pytest.mark.skipif(not NGINX, reason="nginx is not installed")]


def on_this_machine(folder, service_port, plain_port, secure_port):
    """The shipped file with only its ports and its certificate's folder changed."""
    text = re.sub(r"listen \[::\].*", "", (ROOT / "deploy/nginx.conf").read_text())
    for shipped, here in {
        "127.0.0.1:8000": f"127.0.0.1:{service_port}",
        "listen 80": f"listen 127.0.0.1:{plain_port}",
        "listen 443": f"listen 127.0.0.1:{secure_port}",
        f"/etc/letsencrypt/live/{HOST}": str(folder),
    }.items():
        assert shipped in text
        text = text.replace(shipped, here)
    return text


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@pytest.fixture(scope="module")
def proxy(site, tmp_path_factory):
    folder = tmp_path_factory.mktemp("nginx")
    certificate = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=test"
    files = "-addext subjectAltName=IP:127.0.0.1 -keyout privkey.pem -out fullchain.pem"
    subprocess.run(f"{certificate} {files}".split(), cwd=folder, check=True, capture_output=True)
    shipped = dict(re.findall(r"^(\w+)=(.*)", (ROOT / "deploy/zongyang.env").read_text(), re.MULTILINE))
    with serving(shipped | site.env) as (service, port):
        plain_port, secure_port = unused_port(), unused_port()
        (folder / "site.conf").write_text(on_this_machine(folder, port, plain_port, secure_port))
        (folder / "nginx.conf").write_text(MAIN_FILE)
        with subprocess.Popen([NGINX, "-p", folder, "-c", folder / "nginx.conf", "-e", "stderr"]) as nginx:
            try:
                wait_for(lambda: nginx.poll() is not None or is_listening(secure_port))
                trust = ssl.create_default_context(cafile=folder / "fullchain.pem")
                yield SimpleNamespace(service=service, plain_port=plain_port, secure_port=secure_port, trust=trust)
            finally:
                nginx.kill()


@pytest.fixture
def https(proxy):
    with closing(HTTPSConnection("127.0.0.1", proxy.secure_port, timeout=PATIENCE_SECONDS, context=proxy.trust)) as it:
        yield it


def test_plain_http_is_sent_to_https(proxy):
    with closing(HTTPConnection("127.0.0.1", proxy.plain_port, timeout=PATIENCE_SECONDS)) as client:
        client.request("GET", "/sign-in/?next=/", headers={"Host": HOST})
        assert client.getresponse().getheader("Location") == f"https://{HOST}/sign-in/?next=/"


def test_a_form_is_accepted(https):
    https.request("GET", "/sign-in/", headers={"Host": HOST})
    page = https.getresponse()
    token = re.search(r'name="csrfmiddlewaretoken" value="(\w+)"', page.read().decode())[1]
    cookie = page.getheader("Set-Cookie")
    assert "Secure" in cookie
    form = {"Content-Type": "application/x-www-form-urlencoded", "Cookie": cookie.split(";")[0]}
    headers = {"Host": HOST, "Origin": f"https://{HOST}", **form}
    https.request("POST", "/language/", f"language=en&csrfmiddlewaretoken={token}", headers)
    assert https.getresponse().status == 302


def test_each_path_keeps_its_own_size_limit(site, https):
    headers = {"Host": HOST, "Authorization": f"Bearer {site.token}"}
    https.request("POST", f"{CLUB}/imports/", b"{}" + b"\n" * 3 * MB, headers)
    with https.getresponse() as accepted:
        assert accepted.status == 202
        accepted.read()
    https.request("POST", f"{CLUB}/games/", b"{", headers | {"Content-Length": str(3 * MB)})
    refusal = https.getresponse()
    assert (refusal.status, refusal.getheader("Content-Type")) == (413, "application/problem+json")


def test_an_export_that_is_cut_off_does_not_look_whole(site, large_export, proxy, https):
    https.connect()
    https.sock.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 64 * 1024)
    https.request("GET", f"{CLUB}/export/", headers={"Host": HOST, "Authorization": f"Bearer {site.token}"})
    export = https.getresponse()
    assert export.status == 200
    [web] = [pid for pid, (parent, name) in running().items() if parent == proxy.service.pid and "web" in name]
    os.kill(web, signal.SIGKILL)
    with pytest.raises((IncompleteRead, ConnectionError, ssl.SSLError)):
        export.read()
    wait_for(lambda: web not in running(), pause=0.1)
