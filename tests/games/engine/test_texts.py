import os
from string import Formatter

from games import engine
from games.engine.texts import CATALOGUE
from tests.examples import ROOT

GENERATED = "<!--generated-->\n"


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
        "stake": 1,
    }
    cap = next(rule for rule in zongyang["house_rules"] if rule["id"] == "max_points")
    assert (cap["name"], cap["type"], cap["minimum"], cap["maximum"], cap["nullable"]) == (
        "封顶",
        "integer",
        1,
        10_000,
        True,
    )


def test_a_layout_has_the_wild_and_bonus_tile_for_each_indicator():
    zongyang, hongzhong = map(engine.layout_of, engine.VARIANTS)
    assert [(zongyang.wilds[tile], zongyang.bonus_tiles[tile]) for tile in ("9m", "C")] == [("1m", "F"), ("F", "C")]
    assert (zongyang.fixed_wild, zongyang.kong_payers) == (None, {})
    assert (hongzhong.fixed_wild, hongzhong.bonus_tiles, len(hongzhong.wilds)) == ("C", {}, 28)
    assert hongzhong.kong_payers["claimed_kong"] == "discarder"


def test_seats_and_tiles_are_named_in_both_languages():
    assert [engine.tile_name("5p", language) for language in engine.LANGUAGES] == ["5 dots", "五筒"]
    assert (engine.seat_name(1, "zh"), engine.seat_initial(1, "zh"), engine.seat_initial(1)) == ("南家", "南", "S")


def test_items_keep_the_numbers_that_archives_hold():
    released = """win missing_suits concealed hard nine_tiles replacements any_tile_wait kong_bloom red_dragons
        white_dragons half_flush full_flush all_honours seven_pairs luxury_seven_pairs straight thirteen_scattered
        heavenly direct_call wild_discard horses"""
    assert [engine.ITEM_NUMBERS[item] for item in released.split()] == list(range(21))
    assert len({engine.ITEM_NUMBERS[item] for item in engine.ITEM_IDS}) == len(engine.ITEM_IDS)


def with_reading(text, reading):
    return f"{text} *Reading:* {reading}" if reading else str(text)


def manual_sections():
    rules = engine.describe_rules()
    for chapter in rules.chapters:
        lines = [f"- **{rule.number}** {with_reading(rule.text, rule.reading)}" for rule in chapter.rules]
        yield chapter.title, chapter.reading, lines
    items = {item.id: item for variant in rules.variants for item in variant.items}.values()
    lines = [
        f"- `{item.id}` {item.name.text('zh')}, **{item.points}**. {with_reading(item.when, item.reading)}"
        for item in items
    ]
    yield "Scoring items", engine.Message("reading.items"), lines
    for variant in rules.variants:
        lines = [
            f"- `{rule.id}`, default `{engine.to_json(rule.default).decode()}`. {rule.description}"
            + "".join(f" `{choice.value}`: {choice.name}." for choice in rule.choices)
            for rule in variant.house_rules
        ]
        yield "House rules" + ("" if variant.id == engine.DEFAULT_VARIANT else f" of {variant.id.title()}"), None, lines


def test_the_manual_has_the_rules_in_the_engines_words():
    """`WRITE_EXAMPLES=1` writes them into the page."""
    page = ROOT / "docs/rules/rules.md"
    before, written, after = page.read_text("utf-8").split(GENERATED)
    due = "".join(
        f"\n## {title}\n\n" + (f"*Reading:* {reading}\n\n" if reading else "") + "\n".join(lines) + "\n\n"
        for title, reading, lines in manual_sections()
    ).replace("\n\n\n", "\n\n")
    if os.environ.get("WRITE_EXAMPLES"):
        page.write_text(GENERATED.join([before, due, after]), "utf-8")
    else:
        assert written == due
