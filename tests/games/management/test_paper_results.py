"""What `verify` and `explain` tell people about totals, payments and figures that do not balance."""

import io
import json
from contextlib import suppress

import pytest
from django.core.management import call_command

from tests.games.engine.helpers import record

TOTALS = {"players": ["A", "B", "C"], "totals": [5, -2, -3]}
UNBALANCED = TOTALS | {"totals": [5, -2, -1]}


@pytest.mark.parametrize(
    ("command", "game", "words"),
    [
        ("verify", TOTALS, "Game: unverified"),
        ("verify", UNBALANCED, "sum to 2, not to zero"),
        ("verify", record({"claim": {"deltas": [-3, 1, 1, 1]}}), "A payment between seats"),
        ("verify", record({"winner": 0, "claim": {"deltas": [-3, 1, 1, 1]}}), "named as the winner but pays 3"),
        ("explain", TOTALS, "only the arithmetic was checked"),
    ],
)
def test_a_report_says_what_the_figures_are(tmp_path, command, game, words):
    (path := tmp_path / "game.json").write_text(json.dumps(game))
    output = io.StringIO()
    with suppress(SystemExit):
        call_command(command, str(path), "--language", "en", stdout=output)
    assert words in output.getvalue()
    assert "the wall ran out" not in output.getvalue()


def test_explain_exits_1_for_totals_that_do_not_balance(tmp_path):
    (path := tmp_path / "game.json").write_text(json.dumps(UNBALANCED))
    with pytest.raises(SystemExit, match="1"):
        call_command("explain", str(path), stdout=io.StringIO())
