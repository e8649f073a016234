import pytest

from games import engine
from tests.games.engine.helpers import cases


def as_expected(answer, expected):
    """The parts of `answer` that `expected` speaks of, in its short form."""
    if isinstance(expected, list) and isinstance(answer, list) and len(answer) == len(expected):
        return [as_expected(*pair) for pair in zip(answer, expected, strict=True)]
    if not (isinstance(expected, dict) and isinstance(answer, dict)):
        return answer
    short = {**answer, "items": {item["id"]: item["points"] for item in answer.get("items", [])}}
    short["useful"] = [each["tile"] for each in answer.get("useful", [])]
    if "valid" in answer:
        short["code"] = (answer["error"] or {}).get("code")
    return {key: short["items"] if key == "items" else as_expected(short.get(key), expected[key]) for key in expected}


@pytest.mark.parametrize(
    "name",
    [
        "worked-hands.jsonl",
        "hands.jsonl.gz",
        "many-wilds.jsonl.gz",
        "games.jsonl.gz",
        "hongzhong-games.jsonl.gz",
        "rooms.jsonl.gz",
        "distances.jsonl",
    ],
)
def test_cases(name):
    """Each answer is as expected and survives storage, and each game reads back from text."""
    for line, case in enumerate(cases(name), 1):
        if "record" in case:
            record = engine.read_record(case["record"])
            text = engine.write_text(record, engine.LANGUAGES[line % 2])
            assert engine.read_record(text.encode()) == record, text
            answer = engine.verify(record)
        elif "hints" in case:
            answer = engine.hints(engine.read_hints_request(case["hints"]))
        else:
            answer = engine.score(engine.read_score_request(case["request"]))
        assert as_expected(engine.to_builtins(answer), case["expect"]) == case["expect"], f"line {line}"
        stored = engine.load(engine.dump(answer), type(answer))
        assert engine.to_builtins(stored, "zh") == engine.to_builtins(answer, "zh")
