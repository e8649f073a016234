import re
from pathlib import Path

import pytest
from django.utils.html import strip_tags

from games import engine
from replays.web.table.calculator import example_hand

ITEMS = [(variant.id, item.id) for variant in engine.describe_rules().variants for item in variant.items]


@pytest.mark.parametrize(("variant", "item"), ITEMS)
def test_each_item_has_an_example_that_scores_it(variant, item):
    assert item in [scored.id for scored in engine.score(example_hand(variant, item)).items]


def test_every_rule_that_the_engine_cites_can_be_linked_to(client):
    sources = "".join(path.read_text("utf-8") for path in Path(engine.__file__).parent.rglob("*.py"))
    cited = set(re.findall(r'"([A-Z][0-9])"', sources))
    assert {"P6", "H5", "Z4"} <= cited <= set(re.findall(r'id="rule-(\w+)"', client.get("/rules/").text))


def test_the_chinese_page_has_no_english_left(client):
    page = client.get("/rules/", headers={"Accept-Language": "zh-CN"}).text
    assert re.findall("[a-z]{2,}", strip_tags(page)) == []
