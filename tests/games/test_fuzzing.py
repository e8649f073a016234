"""Whatever is sent is refused with a reason, or else answered in full. Nothing ends in a traceback."""

import gzip
import io
import json
from contextlib import suppress

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from games import engine
from games.common.files import read_entries
from games.common.problems import Problem
from games.common.unpacking import parts_of
from games.engine.texts import short_notation
from games.engine.tiles import UnknownTileError
from tests.effort import how_many
from tests.examples import example
from tests.games.engine.helpers import cases, record
from tests.transfers import finished, json_lines, zipped

HANDS = [case["request"] for case in cases("worked-hands.jsonl")]
RECORDS = [example(f"{name}-game") for name in ("clean", "mis-scored", "illegal", "hongzhong")]
RECORDS.append(record({"winner": 1, "claim": {"points": 5}}, {"exhausted": True}, rules={"max_points": 9}, metadata={}))
FILE = json_lines([RECORDS[-1], RECORDS[-1] | {"title": "第二场"}])

KEYS = st.sampled_from([*engine.Hand.__struct_fields__, *engine.ExplainRequest.__struct_fields__, "variant", "from"])
SPELLINGS = st.text("0123456789mpsztwESWNCFP万筒条一五东風红中幺鸡🀄️１ ,、", max_size=20) | st.text(max_size=4)
WORDS = st.sampled_from([*engine.TILE_NAMES, "win", "kong", "bonus", "pung", "draw", "hongzhong", "C" * 14, "4s" * 13])
LEAVES = st.integers(0, 4) | WORDS | SPELLINGS | st.none() | st.booleans() | st.integers() | st.floats()
VALUES = LEAVES | st.lists(LEAVES, max_size=4) | st.dictionaries(KEYS, LEAVES, max_size=2)


@st.composite
def mutations(draw, originals):
    value = json.loads(json.dumps(originals[draw(st.integers(0, len(originals) - 1))]))
    for _ in range(draw(st.integers(1, 2))):
        inner = value
        while isinstance(inner, dict | list) and inner:
            outer, key = inner, draw(st.sampled_from(list(inner if isinstance(inner, dict) else range(len(inner)))))
            inner = outer[key] if draw(st.integers(0, 5)) else None
        match draw(st.integers(0, 3)):
            case 0:
                del outer[key]
            case 1 if isinstance(outer, dict):
                outer[draw(KEYS)] = draw(VALUES)
            case 2:
                outer[key] = draw(WORDS if isinstance(outer[key], str) else st.integers(0, 3))
            case _:
                outer[key] = draw(VALUES)
    return json.dumps(value).encode()


@st.composite
def damaged(draw, *files):
    data = draw(st.sampled_from(files))
    for _ in range(draw(st.integers(0, 3))):
        at = draw(st.integers(0, len(data)))
        patch = draw(st.binary(max_size=3) | st.text('{}[]",\\\n', max_size=3).map(str.encode))
        data = data[:at] + patch + data[at + draw(st.integers(0, 3)) :]
    return data


def answer(read, data, respond):
    try:
        result = respond(read(data))
    except engine.Unreadable as unreadable:
        result = unreadable.faults
    assert result
    assert json.loads(engine.to_json(result, "en"))
    assert json.loads(engine.to_json(result, "zh"))


def everything_about(game):
    verdict = engine.verify(game)
    assert engine.load_verdict(engine.dump_verdict(verdict)) == verdict
    assert engine.verify(engine.read_record(engine.canonical_json(game))) == verdict
    table = engine.HandReplayer(game, 0)
    hints = [table.hints(table.frame_count - 1, seat) for seat in range(4) if table.frame_count]
    return [verdict, engine.explain(game), table.replay(1), table.missed_wins(), hints]


@given(SPELLINGS)
def test_tiles_are_refused_or_read_back_from_their_short_notation(spelling):
    with suppress(UnknownTileError):
        tiles = engine.parse_tiles(spelling)
        assert engine.parse_tiles(short_notation(engine.names_of(tiles))) == tiles


@given(mutations(RECORDS))
def test_a_changed_record(data):
    answer(engine.read_record, data, everything_about)


@given(mutations(HANDS))
def test_a_changed_hand(data):
    answer(engine.read_score_request, data, engine.score)
    answer(engine.read_hints_request, data, engine.hints)
    answer(engine.read_explain_request, data[:-1] + b', "claim": {"points": 7}}', engine.explain)


@pytest.mark.parametrize("place", ['"metadata": {"a": %s}', '"rules": {"points": %s}', '"rules": {"variant": %s}'])
def test_nesting_near_the_interpreters_own_limit_is_refused(place):
    for depth in range(800, 1001):
        data = json.dumps(record({"exhausted": True}))[:-1] + ", " + place % ("[" * depth + "]" * depth) + "}"
        with pytest.raises(engine.Unreadable):
            engine.read_record(data.encode())


@given(damaged(FILE, json.dumps([RECORDS[-1]] * 2, indent=1).encode(), FILE.decode().encode("utf-16")))
def test_a_damaged_file(data):
    entries = list(read_entries(io.BytesIO(data), engine.Limits(record_bytes=300)))
    assert entries
    assert [entry.line for entry in entries] == sorted(entry.line for entry in entries)
    for entry in entries:
        if isinstance(entry.data, bytes):
            answer(engine.read_record, entry.data, engine.verify)


@given(damaged(gzip.compress(FILE, mtime=0), zipped({"games.jsonl": FILE})))
def test_a_damaged_archive(data):
    with suppress(Problem):
        assert all(part.fault or part.size <= len(FILE) + len(data) for part in parts_of(io.BytesIO(data)))


@settings(max_examples=how_many(6, 25), suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(data=damaged(FILE, gzip.compress(FILE, mtime=0)) | mutations(RECORDS[-1:]))
def test_a_damaged_import(owner, data):
    response = owner.post("/api/v1/clubs/riverside/imports/", data, content_type="application/octet-stream")
    assert response.status_code in (202, 400)
    if response.status_code == 202:
        job = finished(owner, response.json())
        assert (job["status"], bool(job["results"])) == ("done", True)
