import gzip
import io
from random import Random

import pytest

from games.common import unpacking
from games.common.problems import TooLarge
from tests.transfers import zipped


def test_a_gzip_bomb_is_refused_long_before_the_limit(monkeypatch):
    monkeypatch.setattr(unpacking, "BOMB_SAMPLE_BYTES", 8 << 20)
    megabyte, surveyor = gzip.compress(bytes(1 << 20)), unpacking.Surveyor()
    assert surveyor.survey(*unpacking.parts_of(io.BytesIO(megabyte * 10))).size == 10 << 20
    with pytest.raises(TooLarge):
        surveyor.survey(*unpacking.parts_of(io.BytesIO(megabyte * 2000)))
    assert surveyor.total < 100 << 20


def test_a_gzip_with_long_padding_after_a_dense_start_is_read(monkeypatch):
    monkeypatch.setattr(unpacking, "BOMB_SAMPLE_BYTES", 8 << 20)
    dense = Random(1).randbytes(1 << 20)
    packed = gzip.compress(dense + bytes(40 << 20) + dense * 6, compresslevel=6)
    assert unpacking.Surveyor().survey(*unpacking.parts_of(io.BytesIO(packed))).size == 47 << 20


def test_a_gzip_bomb_is_refused_at_the_limit_without_being_unpacked_further(settings):
    settings.MAX_IMPORT_BYTES = 20 << 20
    megabyte, surveyor = gzip.compress(bytes(1 << 20)), unpacking.Surveyor()
    assert surveyor.survey(*unpacking.parts_of(io.BytesIO(megabyte * 10))).size == 10 << 20
    with pytest.raises(TooLarge):
        surveyor.survey(*unpacking.parts_of(io.BytesIO(megabyte * 2000)))
    assert surveyor.total == 21 << 20


def test_a_zip_of_too_many_files_is_refused_before_they_are_listed(monkeypatch):
    monkeypatch.setattr(unpacking, "MAX_DIRECTORY_BYTES", 1000)
    with pytest.raises(TooLarge, match="too many files"):
        list(unpacking.parts_of(io.BytesIO(zipped({f"{n}.json": b"{}" for n in range(50)}))))
