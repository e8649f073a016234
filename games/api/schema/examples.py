"""Examples of answers, by operation. They are real ones: a test plays a short season and holds the file to it."""

import json
from functools import cache
from pathlib import Path
from typing import Any

ANSWERS_FILE = Path(__file__).with_name("answers.json")


@cache
def answer_examples() -> dict[str, Any]:
    examples: dict[str, Any] = json.loads(ANSWERS_FILE.read_bytes())
    return examples
