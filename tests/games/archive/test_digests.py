"""The test vectors in docs/digests.md. If one of these fails, stored games no longer match their digests."""

import re
from hashlib import sha256
from pathlib import Path

import pytest

from games import engine
from games.models import GameKey
from games.services.identity import identify
from tests.records import answer

PAGE = (Path(__file__).parents[3] / "docs/digests.md").read_text(encoding="utf-8")
VECTORS = re.findall(r"^sent +(.+)\ncanonical +(.+)\ndigest +(\w+)$", PAGE, re.MULTILINE)


@pytest.mark.parametrize("number", range(3))
def test_a_vector(recorder, number):
    sent, canonical, digest = (text.encode() for text in VECTORS[number])
    response = recorder.post("/api/v1/clubs/riverside/games/", sent, content_type="application/json")

    assert answer(response, 201)["digest"] == digest.decode() == sha256(canonical).hexdigest()
    assert canonical in response.content
    assert engine.canonical_json(engine.read_record(canonical)) == canonical


def test_the_keys_that_find_a_retry_keep_their_form(recorder):
    sheet = {"players": ["A", "B", "C", "D"], "hands": [{"exhausted": True}]}
    game = answer(recorder.post("/api/v1/clubs/riverside/games/", sheet | {"external_id": "x"}), 201)
    rest = b'"format":1,"hands":[{"exhausted":true}],"players":["A","B","C","D"],"rules":{"variant":"zongyang"}}'

    assert set(GameKey.objects.values_list("key", flat=True)) == {
        game["digest"],
        sha256(b'{"external_id":"x",' + rest).hexdigest(),
        sha256(b"external_id:x").hexdigest(),
    }
    assert identify(engine.read_record(sheet), "", "file:0").keys == {
        sha256(b"import:file:0:" + sha256(b"{" + rest).hexdigest().encode()).hexdigest()
    }
