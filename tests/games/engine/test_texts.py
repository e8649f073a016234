from string import Formatter

from games import engine
from games.engine.texts import CATALOGUE


def parameters(template):
    return {name for _, name, _, _ in Formatter().parse(template) if name}


def test_both_languages_use_the_same_parameters():
    assert [code for code, (english, chinese) in CATALOGUE.items() if parameters(english) != parameters(chinese)] == []


def test_every_item_and_house_rule_is_described():
    zongyang, hongzhong = engine.to_builtins(engine.describe_rules(), "zh")["variants"]
    assert {item["id"] for item in zongyang["items"] + hongzhong["items"]} == set(engine.ITEM_IDS)
    assert {rule["id"]: rule["default"] for rule in hongzhong["house_rules"]} == {
        "seven_pairs": True,
        "horses": 4,
        "horses_without_wild": 6,
    }
    cap = next(rule for rule in zongyang["house_rules"] if rule["id"] == "max_points")
    assert (cap["name"], cap["type"], cap["minimum"], cap["maximum"], cap["nullable"]) == (
        "封顶",
        "integer",
        1,
        10_000,
        True,
    )
