import pytest

from games import engine
from tests.games.engine.notation.logs import CHINESE, ENGLISH, read

pytestmark = pytest.mark.django_db
ILLEGAL = ENGLISH.replace("discard N", "discard 5m")


def post(client, path, text, **options):
    return client.post(f"/api/v1/{path}", text.encode(), content_type="text/plain", **options)


def test_verify_and_explain_name_the_line_of_an_illegal_move(anonymous):
    assert post(anonymous, "verify/", CHINESE).json()["totals"] == [54, -18, -18, -18]
    assert post(anonymous, "verify/", ILLEGAL).json()["hands"][0]["error"]["line"] == 5
    hand = post(anonymous, "explain/", ILLEGAL).json()["hands"][0]
    assert (hand["obstacle"]["line"], hand["repairs"][0]["line"], hand["repairs"][0]["points"]) == (5, 5, 18)


def test_a_fault_is_placed_and_worded_in_the_readers_language(anonymous):
    answer = post(anonymous, "verify/", CHINESE.replace("打 9条", "打"), headers={"Accept-Language": "zh-CN"})
    [fault] = answer.json()["errors"]
    assert (answer.status_code, fault["line"], fault["column"]) == (400, 9, 5)
    assert fault["message"] == "第 9 行第 5 列：“打”后面应写打出的牌。这一行写的是“南家 打”。"


def test_text_and_json_are_one_game(recorder, club):
    stored = post(recorder, f"clubs/{club.slug}/games/", CHINESE)
    again = recorder.post(f"/api/v1/clubs/{club.slug}/games/", engine.to_builtins(read(CHINESE)))
    assert (stored.status_code, again.status_code, again.json()["digest"]) == (201, 200, stored.json()["digest"])


def test_the_answer_to_a_stored_illegal_log_names_the_line(recorder, club):
    for status in (201, 200):
        answer = post(recorder, f"clubs/{club.slug}/games/", ILLEGAL)
        assert (answer.status_code, answer.json()["verdict"]["hands"][0]["error"]["line"]) == (status, 5)


def test_the_dealer_due_follows_the_clubs_rules(owner, club):
    assert (
        owner.patch(f"/api/v1/clubs/{club.slug}/", {"house_rules": {"zongyang": {"winner_deals": True}}}).status_code
        == 200
    )
    text = "players: A B C D\nwinner: West\nclaim: 5\nhand 2\nindicator: 3s\nWest discard 1m"
    hand = post(owner, f"clubs/{club.slug}/games/", text).json()["verdict"]["hands"][1]
    assert (hand["dealer"], hand["error"]) == (2, None)


def test_a_stored_game_downloads_as_text_without_metadata_for_visitors(client_for, public_club, anonymous):
    member = client_for(public_club, "recorder")
    game = post(member, f"clubs/{public_club.slug}/games/", CHINESE + "第2局\n荒庄").json()
    path = f"/api/v1/games/{game['id']}/text/"
    whole = member.get(path, {"language": "zh"})
    assert (whole["Content-Type"], "attachment" in whole["Content-Disposition"]) == ("text/plain; charset=utf-8", True)
    assert engine.digest(engine.read_record(whole.content)) == game["digest"]
    assert b"@12:40" in whole.content
    assert b"East draw F bonus F draw E win\n" in anonymous.get(path).content
    second = engine.verify(engine.read_record(anonymous.get(path, {"hand": 1}).content))
    assert [hand.streak for hand in second.hands] == [1]
    assert anonymous.get(path, {"hand": 2}).status_code == anonymous.get(path, {"revision": 2}).status_code == 404


def test_a_record_is_converted_either_way(anonymous):
    from_text = post(anonymous, "convert/?language=zh", ENGLISH).json()
    assert "北家 碰 9条 打 西" in from_text["text"]
    assert anonymous.post("/api/v1/convert/?language=zh", from_text["record"]).json() == from_text


def test_an_unfinished_hand_is_converted_either_way(anonymous):
    asked = {"text": "翻牌 3条\n\n乙打1万\n丙打2万", "players": list("甲乙丙丁"), "dealer": 1}
    from_text = anonymous.post("/api/v1/convert/hand/", asked).json()
    assert from_text["text"] == f"indicator: 3s\nSouth: {'?' * 14}\nSouth discard 1m\nWest discard 2m\n"
    assert from_text["lines"] == [3, 4, 4]
    assert anonymous.post("/api/v1/convert/hand/", {"hand": from_text["hand"]}).json() == from_text


@pytest.mark.parametrize(
    ("body", "pointer"),
    [
        ({}, ""),
        ({"text": "exhausted", "rules": {"variant": ["riichi"]}}, "/rules/variant"),
        ({"hand": {"indicator": "0m", "deal": ["?" * 14, *["?" * 13] * 3], "moves": []}}, "/hand/indicator"),
        ({"text": "exhausted\nhand 2\nexhausted"}, ""),
    ],
)
def test_a_hand_that_cannot_be_converted(anonymous, body, pointer):
    answer = anonymous.post("/api/v1/convert/hand/", body)
    assert (answer.status_code, [error["pointer"] for error in answer.json()["errors"]]) == (400, [pointer])
