"""The manual's examples work, and its links resolve."""

import doctest
import json
import re
import shlex
import subprocess
import sys

import pytest
from django.core.management import call_command

from games import engine
from games.engine.tiles import UnknownTileError
from tests.examples import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / page).read_text(encoding="utf-8"), re.DOTALL)


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(encoding="utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def shortened(answer, like):
    if isinstance(like, dict):
        return {key: shortened(answer[key], part) for key, part in like.items()}
    return [shortened(*pair) for pair in zip(answer, like, strict=True)] if isinstance(like, list) else answer


@pytest.mark.drill
def test_the_readme_request_gets_the_readme_answer_and_survives_a_restart(serve, service_env):
    def shell(script):
        script = script.replace(".venv/bin/python", sys.executable).replace(":8000/", f":{port}/")
        return subprocess.check_output(["sh", "-ec", script], cwd=ROOT, env=service_env, encoding="utf-8")

    service, port = serve(0)
    answer, token = shell(blocks("README.md", "sh")[1] + 'printf "\\n$TOKEN"').splitlines()
    game, shown = json.loads(answer), json.loads(blocks("README.md", "json")[0])
    assert shortened(game, shown) == shown

    service.terminate()
    service.wait()
    serve(port)
    again = json.loads(
        shell(f'curl -sS http://127.0.0.1:8000/api/v1/games/{game["id"]} -H "Authorization: Bearer {token}"')
    )
    assert [again[key] for key in ("digest", "record", "verdict")] == [
        game[key] for key in ("digest", "record", "verdict")
    ]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.relative_to(ROOT).as_posix())
def test_links(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
        target = page.parent / path if path else page
        assert target.exists(), path
        assert not anchor or anchor in anchors(target), f"{path}#{anchor}"


def test_the_readme_links_to_every_page():
    readme, *pages = PAGES
    linked = re.findall(r"\]\((docs/[^)#]+)", readme.read_text(encoding="utf-8"))
    assert {ROOT / path for path in linked} == set(pages)


def test_the_source_cites_only_pages_that_exist():
    sources = [path for app in ("config", "games", "replays") for path in (ROOT / app).rglob("*")]
    texts = [path.read_text(encoding="utf-8") for path in sources if path.suffix in {".py", ".css", ".js", ".html"}]
    cited = {ROOT / page for text in texts for page in re.findall(r"docs/[\w./-]+\.md", text)}
    assert cited
    assert cited - set(PAGES) == set()


def test_the_library_example():
    failed, tried = doctest.testfile(str(ROOT / "docs/rules/engine.md"), module_relative=False, encoding="utf-8")
    assert (failed, tried > 0) == (0, True)


def test_the_command_examples(monkeypatch):
    monkeypatch.chdir(ROOT)
    *fine, wrong_claim = (shlex.split(line)[1:] for line in blocks("docs/rules/engine.md", "sh")[0].splitlines())
    for arguments in fine:
        call_command(*arguments)
    with pytest.raises(SystemExit, match="1"):
        call_command(*wrong_claim)


def test_the_text_logs(monkeypatch, capsys):
    page = "docs/rules/text-notation.md"
    *logs, paper = (engine.read_record(log.encode()) for log in blocks("README.md", "text") + blocks(page, "text"))
    assert [(verdict.status, verdict.hands[0].points) for verdict in map(engine.verify, logs)] == [("verified", 18)] * 2
    assert [hand.status for hand in engine.verify(paper).hands] == ["verified", "unverified", "verified", "unverified"]
    monkeypatch.chdir(ROOT)
    for line in blocks(page, "sh")[0].splitlines():
        call_command(*shlex.split(line)[1:])
    assert engine.read_record(capsys.readouterr().out.splitlines()[-1].encode()) == logs[1]


def test_the_format_examples():
    record, observed, request, fault = map(json.loads, blocks("docs/rules/record-format.md", "json"))
    assert [hand.status for hand in engine.verify(engine.read_record(record)).hands] == [
        "verified",
        "verified",
        "unverified",
    ]
    assert engine.verify(engine.read_record(record | {"hands": [observed]})).status == "verified"
    assert engine.score(engine.read_score_request(request)).valid
    with pytest.raises(UnknownTileError, match=fault["message"]):
        engine.parse_tiles("3t")
