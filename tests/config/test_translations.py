"""Every message has Chinese, and the compiled catalogue that is shipped says what its source says."""

import re
import shutil
from pathlib import Path

import polib
import pytest
from django.core.management import call_command

ROOT = Path(__file__).parents[2]
CATALOGUE = Path("zh_Hans/LC_MESSAGES/django.po")
SOURCE = ROOT / "config/locale" / CATALOGUE
# Python and templates fill in the first two kinds, and texts.js the last.
PLACEHOLDER = re.compile(r"%\(\w+\)[a-z]|%[sd]|\{\w+\}")
# Each word on the left has been used for the same thing as the one on the right.
TERMS = {"牌友": "玩家", "私有": "不公开", "私密": "不公开", "身份": "角色", "重放": "推演", "可不填": "选填"}


def translations(entries):
    return {
        (entry.msgctxt, entry.msgid, entry.msgid_plural): entry.msgstr_plural[0] if entry.msgid_plural else entry.msgstr
        for entry in entries
    }


@pytest.fixture(scope="module")
def catalogue():
    return polib.pofile(SOURCE)


@pytest.mark.skipif(not shutil.which("xgettext"), reason="Finding the source's messages needs GNU gettext.")
def test_the_catalogue_has_exactly_the_messages_of_the_source(catalogue, settings, tmp_path, monkeypatch):
    for package in ("config", "games", "replays"):
        shutil.copytree(ROOT / package, tmp_path / package, ignore=shutil.ignore_patterns("locale", "__pycache__"))
    settings.LOCALE_PATHS = [tmp_path / "locale"]
    monkeypatch.chdir(tmp_path)
    call_command("makemessages", locale=["zh_Hans"], verbosity=0)
    found = translations(polib.pofile(tmp_path / "locale" / CATALOGUE))
    assert found.keys() ^ translations(catalogue).keys() == set(), "Run `make messages`."


def test_every_message_is_translated(catalogue):
    assert [entry.msgid for entry in catalogue if not entry.translated()] == []


def test_a_translation_has_the_placeholders_of_its_message(catalogue):
    for (_context, singular, plural), chinese in translations(catalogue).items():
        assert set(PLACEHOLDER.findall(chinese)) == set(PLACEHOLDER.findall(plural or singular)), singular


def test_the_compiled_catalogue_is_up_to_date(catalogue):
    compiled = translations(polib.mofile(SOURCE.with_suffix(".mo")))
    assert compiled.items() ^ translations(catalogue).items() == set(), "Run `make messages`."


def test_one_thing_has_one_name(catalogue):
    texts = translations(catalogue).values()
    assert [(text, term) for text in texts for word, term in TERMS.items() if word in text] == []
