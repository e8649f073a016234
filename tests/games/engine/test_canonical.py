import json

import rfc8785
from hypothesis import given
from hypothesis import strategies as st

from games import engine
from tests.examples import example
from tests.games.engine.helpers import moves, record

NUMBERS = st.integers(-(2**53) + 1, 2**53 - 1) | st.floats(-(2**53) + 1, 2**53 - 1)
VALUES = st.recursive(
    st.none() | st.booleans() | NUMBERS | st.text(),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(), inner, max_size=3),
    max_leaves=8,
)
PRINTABLE = st.text(st.characters(categories=["L", "N", "P", "S", "M"]), max_size=20)


@given(title=PRINTABLE, metadata=st.none() | st.dictionaries(st.text(), VALUES, max_size=4))
def test_the_canonical_form_is_rfc_8785_and_reads_back_to_itself(title, metadata):
    data = record({"indicator": "3s", "deal": ["?" * 14, *["?" * 13] * 3], "moves": moves("0 discard E")})
    data |= {"title": title, "metadata": metadata}
    data["hands"][0]["moves"][0]["metadata"] = metadata
    written = engine.canonical_json(engine.with_rules(engine.read_record(data)))
    assert written == rfc8785.dumps(json.loads(written))
    assert json.loads(written).get("metadata") == metadata
    assert (
        engine.canonical_json(engine.read_record(written))
        == engine.canonical_json(engine.load_record(written))
        == written
    )


def test_spelling_and_order_in_a_hand_do_not_reach_the_digest_but_one_tile_does():
    def digest(tiles, **more):
        shown = {"seat": 0, "indicator": "3s", "tiles": tiles, "winning_tile": "1m"}
        return engine.digest(engine.read_record(record({"showdown": shown}, **more)))

    assert digest("123567m 234678p EE") == digest("东东 二三四六七八筒 765321万", format=1, first_dealer=0)
    assert digest("123567m 234678p EE") != digest("123567m 234678p NN")


def test_a_records_own_rules_outrank_the_houses():
    game = engine.read_record(record({"exhausted": True}, rules={"max_pungs": 2}))
    rules = engine.with_rules(game, {"max_pungs": 0, "base_points": 1}).rules
    assert (rules["max_pungs"], rules["base_points"], rules["minimum_points"], len(rules)) == (2, 1, 3, 16)


def test_metadata_can_be_left_out_at_every_level():
    data = example("clean-game")
    for owner in (data, data["hands"][0], data["hands"][0]["moves"][3]):
        owner["metadata"] = {"note": "private"}
    assert engine.without_metadata(engine.read_record(data)) == engine.read_record(example("clean-game"))
