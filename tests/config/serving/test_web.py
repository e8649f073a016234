"""The real web server, and clients that stall, vanish or send too much."""

import json
import resource
import socket
import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from functools import partial
from http.client import HTTPResponse, IncompleteRead
from pathlib import Path

import psutil
import pytest

from tests.config.serving.conftest import LARGE_GAMES, MB
from tests.records import record
from tests.serving import MANAGE, family, request, serving
from tests.workers import PATIENCE_SECONDS, wait_for

GAMES, IMPORTS, EXPORT = (f"/api/v1/clubs/riverside/{name}/" for name in ("games", "imports", "export"))


@pytest.fixture
def begin(site):
    """begin(method, path, *headers) sends the head of a request, and returns its socket."""

    def begin(method, path, *headers, port=site.port, token=site.token):
        client = sockets.enter_context(socket.socket())
        client.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 32 * 1024)
        client.settimeout(PATIENCE_SECONDS)
        client.connect(("127.0.0.1", port))
        lines = [f"{method} {path} HTTP/1.1", "Host: localhost", *headers]
        lines += [f"Authorization: Bearer {token}"] if token else []
        client.sendall("\r\n".join([*lines, "", ""]).encode())
        return client

    with ExitStack() as sockets:
        yield begin


def answer(client):
    with HTTPResponse(client) as response:
        response.begin()
        return response.status, response.read()


def problem(client):
    status, body = answer(client)
    return status, json.loads(body)["code"]


def chunk(data):
    return b"%x\r\n%s\r\n" % (len(data), data)


def connections_to(process):
    held = (each for pid in family(process.pid) for each in psutil.Process(pid).net_connections())
    return {each.raddr.port for each in held if each.raddr}


@pytest.mark.drill
def test_stalled_clients_hold_up_nobody_and_no_transaction(site, large_export, begin):
    body = json.dumps(record(title="Slow")).encode()
    uploads = [begin("POST", GAMES, f"Content-Length: {len(body)}") for _ in range(50)]
    uploads += [begin("POST", IMPORTS, f"Content-Length: {5 * MB}") for _ in range(50)]
    for upload in uploads:
        upload.sendall(body[:10])
    downloads = [begin("GET", EXPORT) for _ in range(20)]
    for download in downloads:
        assert download.recv(12, socket.MSG_PEEK) == b"HTTP/1.1 200"

    assert request(site.port, site.token, "clubs/riverside/games/", record(title="Meanwhile"))[0] == 201
    with closing(sqlite3.connect(Path(site.env["ZONGYANG_DATA_DIR"], "zongyang.sqlite3"))) as database:
        wait_for(lambda: database.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone() == (0, 0, 0))

    uploads[0].sendall(body[10:])
    assert answer(uploads[0])[0] == 201
    status, export = answer(downloads[0])
    assert (status, json.loads(export.splitlines()[-1])["type"]) == (200, "end")
    assert len(export) > LARGE_GAMES * (MB - 100)


@pytest.mark.drill
def test_silent_clients_are_dropped_and_a_cut_download_is_an_error(site, large_export, begin):
    with serving(site.env | {"ZONGYANG_CLIENT_TIMEOUT_SECONDS": "1"}) as (process, port):
        download = begin("GET", EXPORT, port=port)
        assert download.recv(12, socket.MSG_PEEK) == b"HTTP/1.1 200"
        uploads = [begin("POST", IMPORTS, f"Content-Length: {size}", port=port) for size in (100, 5 * MB)]
        with socket.create_connection(("127.0.0.1", port), PATIENCE_SECONDS) as mute:
            assert [client.recv(1) for client in (*uploads, mute)] == [b""] * 3
        wait_for(lambda: not connections_to(process), pause=0.2)
        with pytest.raises((ConnectionResetError, IncompleteRead)):
            answer(download)


@pytest.mark.drill
def test_a_full_server_drops_its_most_silent_client_for_a_new_one(site, begin):
    few_files = partial(resource.setrlimit, resource.RLIMIT_NOFILE, (200, 200))
    with serving(site.env, preexec_fn=few_files) as (_, port):
        uploads = [begin("POST", GAMES, "Content-Length: 100", port=port) for _ in range(80)]
        assert request(port, site.token, "me/")[0] == 200
        assert uploads[0].recv(1) == b""


@pytest.mark.drill
def test_a_download_that_does_not_fit_on_the_disk_is_an_error_and_is_logged(site, large_export, begin, tmp_path):
    log, limit = tmp_path / "log", partial(resource.setrlimit, resource.RLIMIT_FSIZE, (4 * MB, 4 * MB))
    with log.open("w") as stderr, serving(site.env, stderr=stderr, preexec_fn=limit) as (_, port):
        download = begin("GET", EXPORT, port=port)
        wait_for(lambda: "File too large" in log.read_text(), pause=0.1)
        with pytest.raises((ConnectionResetError, IncompleteRead)):
            answer(download)


@pytest.mark.parametrize(("path", "size"), [(GAMES, 2 * MB + 1), ("/api/v1/verify", 10**12), (IMPORTS, 6 * MB + 1)])
def test_a_body_over_its_paths_limit_is_refused_before_it_is_sent(begin, path, size):
    assert problem(begin("POST", path, f"Content-Length: {size}")) == (413, "too_large")


def test_a_client_that_sends_it_all_anyway_still_gets_the_refusal(site):
    assert request(site.port, site.token, "verify/", b" " * 12 * MB)[0] == 413


def test_a_strangers_file_is_refused_before_it_is_sent(begin):
    upload = begin("POST", IMPORTS, f"Content-Length: {5 * MB}", "Expect: 100-continue", token="zy_wrong")
    assert upload.recv(12) == b"HTTP/1.1 401"
    form = begin(
        "POST", "/sign-in/", f"Content-Length: {5 * MB}", "Content-Type: multipart/form-data; boundary=b", token=None
    )
    assert answer(form)[0] == 413


def test_a_signed_in_browser_may_send_a_file_and_no_other_large_body(site, begin):
    script = (
        "from django.test import Client; browser = Client(); browser.force_login(User.objects.create(username='a'));"
        "print(browser.session.session_key)"
    )
    key = subprocess.check_output([sys.executable, MANAGE, "shell", "-v0", "-c", script], env=site.env, text=True)
    headers = f"Cookie: sessionid={key.strip()}", f"Content-Length: {5 * MB}", "Expect: 100-continue"
    for media_type, status in (("multipart/form-data; boundary=b", b"100"), ("text/plain", b"413")):
        form = begin("POST", "/sign-in/", *headers, f"Content-Type: {media_type}", token=None)
        assert form.recv(12) == b"HTTP/1.1 " + status


@pytest.mark.parametrize(("path", "megabytes"), [(GAMES, 3), (IMPORTS, 7)])
def test_a_chunked_body_is_refused_once_it_passes_the_limit(begin, path, megabytes):
    upload = begin("POST", path, "Transfer-Encoding: chunked")
    upload.sendall(chunk(b" " * MB) * megabytes)
    assert problem(upload) == (413, "too_large")


@pytest.mark.parametrize(("path", "length"), [("http://[localhost/", "0"), (GAMES, "9" * 5000)], ids=["path", "length"])
def test_a_head_that_cannot_be_parsed_is_answered(begin, path, length):
    assert answer(begin("POST", path, f"Content-Length: {length}"))[0] == 400


def test_an_endless_chunk_header_is_refused(begin):
    upload = begin("POST", GAMES, "Transfer-Encoding: chunked")
    upload.sendall(b"1;" + b"x" * 9000)
    assert answer(upload)[0] == 400


@pytest.mark.parametrize("framing", ["length", "continue", "chunked"])
def test_an_import_may_be_larger_than_a_record(begin, framing):
    body = json.dumps(record(title=framing)).encode() + b"\n" * 3 * MB
    if framing == "chunked":
        upload, body = begin("POST", IMPORTS, "Transfer-Encoding: chunked"), chunk(body) + chunk(b"")
    elif framing == "continue":
        upload = begin("POST", IMPORTS, f"Content-Length: {len(body)}", "Expect: 100-continue")
        assert upload.recv(25) == b"HTTP/1.1 100 Continue\r\n\r\n"
    else:
        upload = begin("POST", IMPORTS, f"Content-Length: {len(body)}")
    upload.sendall(body)
    assert answer(upload)[0] == 202


def test_head_has_no_body_and_an_address_may_be_typed_in_chinese(begin):
    client = begin("HEAD", "/healthz", "Connection: close")
    with client.makefile("rb") as stream:
        assert stream.read().endswith(b"\r\n\r\n")
    status, body = answer(begin("GET", f"{GAMES}?张三=1"))
    assert (status, json.loads(body)["errors"][0]["pointer"]) == (400, "/张三")


def test_bursts_of_requests_leave_a_bounded_number_of_connections(site):
    with ThreadPoolExecutor(24) as pool:
        statuses = pool.map(lambda _: request(site.port, site.token, "clubs/riverside/")[0], range(96))
    assert set(statuses) == {200}
    files = [file.path for pid in family(site.process.pid) for file in psutil.Process(pid).open_files()]
    # Each connection opens the log once: 11 threads of the web process, its main loop and the scheduler.
    assert 1 < sum(path.endswith("zongyang.sqlite3-wal") for path in files) <= 13
