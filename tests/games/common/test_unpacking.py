import gzip
import io
from random import Random
from unittest.mock import Mock

import pytest

from games.common import unpacking
from games.common.problems import TooLarge
from tests.transfers import zipped

MEGABYTE = gzip.compress(bytes(1 << 20))


def size_of(packed):
    [part] = unpacking.parts_of(io.BytesIO(packed))
    return part.size


def unpacked_until_refused(monkeypatch, packed):
    sizes, digest = [], Mock()
    digest.update = lambda chunk: sizes.append(len(chunk))
    monkeypatch.setattr(unpacking, "sha256", lambda: digest)
    with pytest.raises(TooLarge):
        size_of(packed)
    return sum(sizes)


def test_a_gzip_bomb_is_refused_long_before_the_limit(monkeypatch):
    monkeypatch.setattr(unpacking, "BOMB_SAMPLE_BYTES", 8 << 20)
    assert size_of(MEGABYTE * 10) == 10 << 20
    assert unpacked_until_refused(monkeypatch, MEGABYTE * 2000) < 90 << 20


def test_a_gzip_with_long_padding_after_a_dense_start_is_read(monkeypatch):
    monkeypatch.setattr(unpacking, "BOMB_SAMPLE_BYTES", 8 << 20)
    dense = Random(1).randbytes(1 << 20)
    assert size_of(gzip.compress(dense + bytes(40 << 20) + dense * 6, compresslevel=6)) == 47 << 20


def test_a_gzip_bomb_is_refused_at_the_limit_without_being_unpacked_further(monkeypatch, settings):
    settings.MAX_IMPORT_BYTES = 20 << 20
    assert size_of(MEGABYTE * 10) == 10 << 20
    assert unpacked_until_refused(monkeypatch, MEGABYTE * 2000) == 21 << 20


def test_a_zip_of_too_many_files_is_refused_before_they_are_listed(monkeypatch):
    monkeypatch.setattr(unpacking, "MAX_DIRECTORY_BYTES", 1000)
    with pytest.raises(TooLarge, match="too many files"):
        list(unpacking.parts_of(io.BytesIO(zipped({f"{n}.json": b"{}" for n in range(50)}))))
