import pytest

from games import engine
from games.engine.texts import short_notation
from games.engine.tiles import UnknownTileError


@pytest.mark.parametrize(
    ("spelling", "names"),
    [
        ("123m 55p EEE", "1m 2m 3m 5p 5p E E E"),
        ("12M3P4Sesw", "1m 2m 3p 4s E S W"),
        ("55pPP1sS2wW", "5p 5p P P 1s S 2m W"),
        ("一万 1万 伍萬 一二三万", "1m 1m 5m 1m 2m 3m"),
        ("三筒、3饼，九条,9索 幺鸡", "3p 3p 9s 9s 1s"),
        ("东東風南风西北红中中发财發白板白", "E E S W N C C F F P P"),
        ("🀇🀏🀐🀘🀙🀡🀀🀃🀄\ufe0f🀅🀆", "1m 9m 1s 9s 1p 9p E N C F P"),
        ("１２ｍ\u3000ＥＰ", "1m 2m E P"),
        ("1234z 6z", "E S W N F"),
        (["1M", "红中", " 2p "], "1m C 2p"),
    ],
)
def test_spellings(spelling, names):
    assert engine.names_of(engine.parse_tiles(spelling)) == names.split()


@pytest.mark.parametrize(
    ("spelling", "advice"),
    [
        ("5z", "Write C for red or P for white"),
        ("7z", "Write C for red or P for white"),
        ("3t", "Write 3s for bamboo or 3p for dots"),
        ("123 456m", "123 has no suit"),
        ("55 P", "55 has no suit"),
        ("0m", "is not a tile"),
        ("8z", "is not a tile"),
        ("m", "is not a tile"),
        ("十万", "is not a tile"),
    ],
)
def test_what_is_unclear_is_refused_with_advice(spelling, advice):
    with pytest.raises(UnknownTileError, match=advice):
        engine.parse_tiles(spelling)


def test_short_notation():
    assert short_notation(["1m", "2m", "5p", "E", "P", "1s"]) == "12m 5p EP 1s"
