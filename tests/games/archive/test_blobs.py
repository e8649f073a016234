import random
import zlib

from games import engine
from games.engine.simulation import simulate_game
from games.models.blobs import pack, unpack

PIECES = [b'","type":"discard"},{"seat":', b'","type":"draw"},{"seat":', b',"tile":"', b'"', b",", b"\x01", b"\x03"]


def test_any_bytes_come_back_as_they_were():
    rng = random.Random(1)
    for _ in range(2000):
        data = b"".join(piece[rng.randrange(2) :] for piece in rng.choices(PIECES, k=rng.randrange(6)))
        assert unpack(pack(data)) == data


def test_stored_rows_keep_their_meaning():
    moves = b'[{"seat":0,"tile":"E","type":"discard"},{"seat":1,"tile":"5m","type":"draw"},{"seat":1,"type":"win"}]'
    assert unpack(b"\x01" + zlib.compress(moves)) == moves
    assert unpack(b"\x02" + zlib.compress(b'[{"seat":0\x03E\x011\x035m\x021,"type":"win"}]')) == moves


def test_new_rows_are_plain_zlib():
    record = engine.canonical_json(simulate_game(random.Random(1)))
    blob = pack(record)
    assert (blob[:1], zlib.decompress(blob[1:])) == (b"\x01", record)
