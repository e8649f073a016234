import io
import json

import pytest

from games import engine
from games.common.encodings import text_encoding, to_utf8
from games.common.files import read_entries

RECORDS = [
    {"players": ["张三", "李四", "王{五}", '赵"六\\'], "hands": [{"n": n, "moves": [{"seat": 0}]}]} for n in range(3)
]
LINES = [json.dumps(record, ensure_ascii=False) for record in RECORDS]
LAYOUTS = {
    "lines": "\n".join(LINES),
    "crlf and blank lines": "\r\n\r\n".join(LINES) + "\r\n \r\n",
    "carriage returns": "\r".join(LINES),
    "joined files": "\n\ufeff".join(LINES),
    "no line ends": "".join(LINES),
    "pretty": "\n".join(json.dumps(record, ensure_ascii=False, indent=2) for record in RECORDS),
    "no indent": "\n".join(json.dumps(record, ensure_ascii=False, indent=0) for record in RECORDS),
    "array": json.dumps(RECORDS, ensure_ascii=False),
    "pretty array": json.dumps(RECORDS, ensure_ascii=False, indent="\t"),
}


def read(data, **limits):
    """Each entry's value, or the code that it is refused with."""
    found = []
    for entry in read_entries(io.BytesIO(data.encode() if isinstance(data, str) else data), engine.Limits(**limits)):
        try:
            if isinstance(entry.data, engine.Unreadable):
                raise entry.data
            found.append(engine.read_as(entry.data, dict))
        except engine.Unreadable as unreadable:
            found.append(unreadable.faults[0].code)
    return found


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-16-le", "utf-32", "gb18030"])
@pytest.mark.parametrize("layout", LAYOUTS)
def test_files_as_people_save_them(layout, encoding):
    assert read(LAYOUTS[layout].encode(encoding)) == RECORDS


def test_gb18030_whose_second_bytes_look_like_json():
    record = {"name": "誠 張三 倇 倉 李四 王五 赵六"}
    assert json.loads(to_utf8(json.dumps(record, ensure_ascii=False).encode("gb18030"))) == record


@pytest.mark.parametrize("moves", [0, 2000])
@pytest.mark.parametrize(
    ("names", "encoding"),
    [
        ("小谢 小钱 小叶 张三", "gbk"),
        ("小谢 小钱 小叶 小陆", "utf-8"),
        ("José Zoë Müller Олег", "utf-8"),
        ("😀 b", "utf-8"),
    ],
)
def test_a_few_names_among_many_moves_decide_the_encoding(names, encoding, moves):
    record = {"players": names.split(), "hands": [{"moves": [{"seat": 0, "type": "draw"}] * moves}]}
    assert read(json.dumps(record, ensure_ascii=False).encode(encoding)) == [record]


def test_a_very_short_log_in_gbk():
    text = "玩家：黄军、小、周、徐\n胡家：东家\n报分：6"
    assert to_utf8(text.encode("gbk")).decode() == text


def test_a_stated_encoding_wins():
    assert to_utf8("小谢".encode("gbk"), text_encoding("GBK")).decode() == "小谢"
    assert to_utf8("Müller".encode("cp1252"), text_encoding("windows-1252")).decode() == "Müller"


@pytest.mark.parametrize("name", ["klingon", "zip", "idna", "unicode_escape", "a\0"])
def test_only_encodings_of_text_can_be_stated(name):
    with pytest.raises(ValueError, match=r"\w"):
        text_encoding(name)


def test_damaged_or_western_text_is_refused_rather_than_read_as_chinese():
    damaged = "\n".join(LINES).encode().replace("张".encode(), b"\xe5\xbc", 1)
    assert read(damaged) == ["invalid_encoding", *RECORDS[1:]]
    assert read('{"name": "Müller"}'.encode("latin-1")) == ["invalid_encoding"]


@pytest.mark.parametrize("cut", range(1, len(LINES[1])))
def test_a_line_cut_anywhere_spoils_only_itself(cut):
    assert read("\n".join([LINES[0], LINES[1][:cut], LINES[2], LINES[0]])) == [
        RECORDS[0],
        "invalid_json",
        RECORDS[2],
        RECORDS[0],
    ]


@pytest.mark.parametrize(
    ("line", "code"), [("[1, 2]", "invalid_value"), ("hello, world", "invalid_json"), ("[]", "invalid_value")]
)
def test_a_stray_line_is_one_entry(line, code):
    assert read("\n".join([LINES[0], line, LINES[1]])) == [RECORDS[0], code, RECORDS[1]]


@pytest.mark.parametrize("ending", ["} x", ', "rules": {"max_pungs": 0}}'])
def test_an_object_that_goes_on_after_its_brace_is_refused_whole(ending):
    assert read("\n".join([LINES[0] + ending, LINES[1]])) == ["invalid_json", RECORDS[1]]


@pytest.mark.parametrize(("old", "new"), [("0}", "0"), ('"hands":', '"hands"'), ('"张三"', '"张三'), ("]}]}", "]}]}}")])
@pytest.mark.parametrize("place", range(3))
def test_a_broken_entry_of_a_one_line_array_spoils_only_itself(old, new, place):
    lines = [line.replace(old, new) if at == place else line for at, line in enumerate(LINES)]
    assert read(f"[{','.join(lines)}]") == [*RECORDS[:place], "invalid_json", *RECORDS[place + 1 :]]


def test_an_array_keeps_its_places_and_is_not_silently_cut_short():
    assert read(f'[{LINES[0]}, 5, "a, b", {LINES[1]}]') == [RECORDS[0], "invalid_value", "invalid_value", RECORDS[1]]
    assert read(f"[{LINES[0]},") == [RECORDS[0], "invalid_json"]
    assert read(f"[\n  5,\n  {LINES[0]}\n]") == ["invalid_value", RECORDS[0]]


@pytest.mark.parametrize("layout", ["{}\n{}\n{}", "[{},{},{}]"])
@pytest.mark.parametrize("filler", [[{"a": {"b": 1}}] * 100, [{"a": {"b": 1}}] * 100_000, [1] * 500_000], ids=len)
def test_an_entry_over_the_limit_spoils_only_itself(layout, filler):
    data = layout.format(LINES[0], json.dumps({"moves": filler}), LINES[1])
    assert read(data, record_bytes=1000) == [RECORDS[0], "too_large", RECORDS[1]]


def test_a_long_file_keeps_its_entries_and_line_numbers():
    data = ("\n\n".join(LINES * 5000)).encode("gb18030")
    entries = list(read_entries(io.BytesIO(data), engine.Limits(record_bytes=1000)))
    assert [(line, json.loads(entry)) for line, entry in entries] == list(
        zip(range(1, 30_000, 2), RECORDS * 5000, strict=True)
    )


def test_a_string_that_never_closes_is_one_stray_entry():
    assert read('[{"n": 1}, "' + '\\",' * 1000 + '\n, {"n": 2}]') == [{"n": 1}, "invalid_json", {"n": 2}]
