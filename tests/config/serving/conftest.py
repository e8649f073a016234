from pathlib import Path
from types import SimpleNamespace

import pytest

from tests.databases import DATABASE, copy_migrated
from tests.records import record
from tests.serving import create_club, environment, request, serving

MB = 1 << 20
LARGE_GAMES = 16


@pytest.fixture(scope="package")
def site(tmp_path_factory):
    """A server that drops nobody."""
    env = environment(
        tmp_path_factory.mktemp("web"),
        ZONGYANG_WORKERS="0",
        ZONGYANG_CLIENT_TIMEOUT_SECONDS="3600",
        ZONGYANG_MAX_METADATA_BYTES=str(MB),
        ZONGYANG_MAX_RECORD_BYTES=str(2 * MB),
        ZONGYANG_MAX_IMPORT_BYTES=str(6 * MB),
    )
    copy_migrated(Path(env["ZONGYANG_DATA_DIR"], DATABASE))
    with serving(env) as (process, port):
        token = create_club(env)
        yield SimpleNamespace(env=env, process=process, port=port, token=token)


@pytest.fixture(scope="package")
def large_export(site):
    """It is larger than a socket's buffers."""
    for number in range(LARGE_GAMES):
        game = record(title=f"Game {number}", metadata={"padding": "x" * (MB - 100)})
        assert request(site.port, site.token, "clubs/riverside/games/", game)[0] == 201
