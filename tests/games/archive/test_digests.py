"""The test vectors in docs/rules/digests.md. If one of these fails, stored games no longer match their digests."""

import json
import re
from functools import partial
from hashlib import sha256
from pathlib import Path

import pytest

from games import engine
from games.archive.identity import ImportKey, identify
from games.models import GameKey
from tests.records import answer

PAGE = (Path(__file__).parents[3] / "docs/rules/digests.md").read_text(encoding="utf-8")
VECTORS = re.findall(r"^sent +(.+)\ncanonical +(.+)\ndigest +(\w+)$", PAGE, re.MULTILINE)


@pytest.mark.parametrize("number", range(3))
def test_a_vector(recorder, number):
    sent, canonical, digest = (text.encode() for text in VECTORS[number])
    response = recorder.post("/api/v1/clubs/riverside/games/", sent, content_type="application/json")

    assert answer(response, 201)["digest"] == digest.decode() == sha256(canonical).hexdigest()
    assert canonical in response.content
    assert engine.canonical_json(engine.read_record(canonical)) == canonical


def test_the_keys_that_find_a_retry_keep_their_form(recorder):
    def hashed(text):
        return sha256(text.encode()).hexdigest()

    def key(fields, rules):
        plain = {"format": 1, "hands": sheet["hands"], "players": list(map(hashed, "abcd")), **fields}
        return hashed(f"record:{hashed(compact(plain))}:{compact(rules)}")

    compact = partial(json.dumps, sort_keys=True, separators=(",", ":"))
    sheet = {"players": ["A", "B", "C", "D"], "hands": [{"exhausted": True}]}
    sent = sheet | {"external_id": "x", "played_at": "2026-03-14T19:30+08:00"}
    game = answer(recorder.post("/api/v1/clubs/riverside/games/", sent), 201)

    fields, unstated = {"external_id": "x", "played_at": "2026-03-14T11:30:00+00:00"}, {"variant": "zongyang"}
    assert set(GameKey.objects.values_list("key", flat=True)) == {
        key(fields, unstated),
        key(fields, game["record"]["rules"]),
        hashed("external_id:x"),
    }
    undated = engine.read_record(sheet)
    play = hashed(compact({"format": 1, "hands": sheet["hands"], "players": list(map(hashed, "abcd"))}))
    assert set(identify(undated, undated, ImportKey("file:0")).keys) == {
        hashed(f"import:file:0:{key({}, unstated)}"),
        hashed(f"copy:1:{play}:{compact(unstated)}"),
    }
