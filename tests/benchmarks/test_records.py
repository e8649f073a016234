from random import Random

from benchmarks.records import write_archive
from games import engine


def test_the_symmetries_give_different_games_with_the_same_scores(tmp_path):
    write_archive(Random(1), 48, path := tmp_path / "records.jsonl")
    records = [engine.read_record(line) for line in path.read_bytes().splitlines()]
    verdicts = [engine.verify(record) for record in records]
    assert [verdict.status for verdict in verdicts] == ["score_mismatch", "verified"] * 24
    assert [verdict.totals for verdict in verdicts] == [verdict.totals for verdict in verdicts[:2]] * 24
    deals = [deal for pair in zip(records, verdicts, strict=True) for deal in engine.deal_fingerprints(*pair)]
    assert len(set(deals)) == len(deals) > 0
