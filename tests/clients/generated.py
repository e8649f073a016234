"""Both generators, with their default settings. `make clients` installs them and runs this file."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from games.api.schema.views import openapi_schema
from tests.examples import ROOT
from tests.serving import MANAGE

HERE = Path(__file__).parent
TOOLS = Path(os.environ.get("CLIENT_TOOLS", ROOT / ".venv/clients"))


def run(*command, cwd, **variables):
    # The Python generator formats its output with the ruff that it finds on the path.
    path = os.pathsep.join([str(TOOLS / "bin"), str(TOOLS / "node_modules/.bin"), os.environ["PATH"]])
    env = {"PATH": path, "PYTHONUTF8": "1", **variables}
    done = subprocess.run(command, cwd=cwd, env=env, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, encoding="utf-8")
    assert done.returncode == 0, done.stdout
    return done.stdout


def operations():
    return [operation for path in openapi_schema()["paths"].values() for operation in path.values()]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("clients")
    (folder / "openapi.json").write_text(json.dumps(openapi_schema()))
    return folder


@pytest.fixture(scope="module")
def python_client(folder):
    run("openapi-python-client", "generate", "--path", "openapi.json", "--fail-on-warning", cwd=folder)
    return folder / "zongyang-records-client"


def test_the_python_client_has_every_operation(python_client):
    assert len(list(python_client.glob("*/api/*/[a-z]*.py"))) == len(operations())


def test_the_python_client_follows_the_guide(python_client, serve, service_env):
    _process, port = serve(0)
    created = subprocess.check_output([sys.executable, MANAGE, "createclub", "riverside"], env=service_env, text=True)
    token = re.search(r"Token: +(\S+)", created)[1]
    variables = {"SERVER": f"http://127.0.0.1:{port}", "TOKEN": token, "PYTHONPATH": str(python_client)}
    run("python", HERE / "story.py", cwd=ROOT, **variables)


def typed_examples():
    """Each example in the schema, the example files and the guide, with the TypeScript type that it must fit."""
    for operation in operations():
        name = f'operations["{operation["operationId"]}"]'
        parts = {'["requestBody"]': operation.get("requestBody", {})}
        parts |= {f'["responses"][{status}]': answer for status, answer in operation["responses"].items()}
        for place, part in parts.items():
            if example := part.get("content", {}).get("application/json", {}).get("example"):
                yield f'{name}{place}["content"]["application/json"]', json.dumps(example)
    for path in sorted((ROOT / "examples").glob("*-game.json")):
        yield 'components["schemas"]["GameIn"]', path.read_text(encoding="utf-8")
    for page in (ROOT / "README.md", ROOT / "docs/api/guide.md", ROOT / "docs/api/live-games.md"):
        for path, body in re.findall(r"""curl [^']*?/([a-z]+)/"?\s[^']*?-d '(.*?)'""", page.read_text("utf-8"), re.S):
            kind = {"games": "GameIn", "seasons": "SeasonIn", "tokens": "TokenIn", "hands": "Hand", "moves": "MovesIn"}
            if path in kind:
                yield f'components["schemas"]["{kind[path]}"]', body


def test_the_typescript_client_compiles_with_the_examples(folder):
    (folder / "node_modules").symlink_to(TOOLS / "node_modules")
    said = run("openapi-typescript", "openapi.json", "--output", "schema.d.ts", cwd=folder)
    assert len(said.splitlines()) == 2, said  # Its version, and the file that it wrote: no warning.
    lines = [f"export const example{n}: {kind} = {value};" for n, (kind, value) in enumerate(typed_examples())]
    assert len(lines) > 50
    source = "\n".join(['import type { components, operations } from "./schema";', *lines])
    (folder / "examples.ts").write_text(source, encoding="utf-8")
    shutil.copy(HERE / "story.ts", folder)
    options = ["--strict", "--noEmit", "--target", "es2022", "--module", "preserve"]
    run("tsc", *options, "examples.ts", "story.ts", cwd=folder)
