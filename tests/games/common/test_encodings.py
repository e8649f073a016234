import json
from random import Random

import pytest

from games.common.encodings import to_utf8


@pytest.mark.parametrize("ornament", ["✨", "❤️", "🀄️", "★", "℃", "①", "°", "é", "ˇ", "Nguyễn"])
def test_a_nickname_in_utf8_is_never_taken_for_gbk(ornament):
    rng = Random(ornament)
    for _ in range(100):
        name = "".join(chr(rng.randrange(0x4E00, 0x9FA6)) for _ in range(rng.randint(1, 3))) + ornament
        body = json.dumps({"name": name}, ensure_ascii=False).encode()
        assert to_utf8(body) == body
