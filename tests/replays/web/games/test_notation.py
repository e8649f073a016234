import html
import re

from games import engine
from games.archive.contents import content_of
from tests.games.engine.notation.logs import ENGLISH, read
from tests.records import reported, won
from tests.replays.web.records import store


def shown(page):
    return html.unescape("\n\n".join(re.findall("<pre[^>]*>(.*?)</pre>", page.text, re.DOTALL)))


def test_a_game_and_a_hand_are_shown_as_the_text_that_is_downloaded(client, club):
    game = store(club, title='</pre><b> "x"', hands=[won(), reported()])
    address = f"/games/{game.public_id}/text/"
    assert address + "?hand=2" in client.get(f"/games/{game.public_id}/").text
    whole, second = client.get(address), client.get(address, {"hand": 2, "language": "zh"})
    assert "<b>" not in whole.text
    assert "max_pungs" not in whole.text.partition("(copied too)")[2].partition("</details>")[2]
    assert engine.canonical_json(engine.read_record(shown(whole).encode())) == content_of(game).canonical
    assert ("第2局" in shown(second), "第1局" in shown(second)) == (True, False)
    download = html.unescape(re.search(r'href="(/api/[^"]*/text/[^"]*)"', second.text)[1])
    assert client.get(download).text == shown(second)
    assert client.get(address, {"hand": 3}).status_code == 404


def test_an_illegal_log_lists_possible_recording_errors(client, club):
    hands = engine.to_builtins(read(ENGLISH.replace("South discard", "West discard")).hands)
    page = client.get(f"/games/{store(club, hands=hands).public_id}/", headers={"Accept-Language": "zh"}).text
    assert "不是对玩家的认定" in page
    assert "第 2 步（西家打九条）也许是南家做的" in page
