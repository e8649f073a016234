"""Describes what a program can depend on, as plain data. It runs against both release 1.0 and today's code."""

import csv
import inspect
import io
import json
import os
import subprocess
import sys
import typing
from importlib import import_module

from django.core.management import get_commands, load_command_class

ANY_TEXT = "<any text>"
LIBRARIES = ("games.engine", "games.engine.simulation")
PRINT_SETTINGS = """
import json, config.settings as s
print(json.dumps({name: getattr(s, name) for name in dir(s) if name.isupper()}, default=str))
"""


def parameters(function):
    return [
        {
            "name": each.name,
            "kind": each.kind.name,
            "required": each.default is each.empty and "VAR" not in each.kind.name,
        }
        for each in inspect.signature(function).parameters.values()
    ]


def describe(value):
    if typing.get_origin(value) is typing.Literal:
        return {"values": list(typing.get_args(value))}
    if inspect.isclass(value):
        return _describe_class(value)
    if inspect.isroutine(value):
        return {"parameters": parameters(value)}
    if isinstance(value, tuple | list | dict) and all(isinstance(each, str) for each in value):
        return {"values": list(value)}
    return {}


def _describe_class(cls):
    own = [base for base in cls.__mro__ if base.__module__.startswith("games.")]
    names = sorted({name for base in own for name in vars(base) if not name.startswith("_")})
    described = {"members": {name: describe(getattr(cls, name)) for name in names}}
    if issubclass(cls, Exception):
        described["values"] = [base.__name__ for base in cls.__mro__ if base.__module__ == "builtins"]
        if not inspect.isfunction(cls.__init__):
            return described
    return described | {"parameters": parameters(cls)}


def library(name):
    module = import_module(name)
    return {public: describe(getattr(module, public)) for public in module.__all__}


def commands():
    return {
        name: _arguments(load_command_class(app, name).create_parser("zongyang", name))
        for name, app in get_commands().items()
        if app.split(".")[0] in ("games", "replays", "config")
    }


def _arguments(parser):
    flags, positional = {}, []
    for action in parser._actions:
        described = {
            "required": action.required and action.nargs != "*",
            "takes_value": action.nargs != 0,
            "repeats": action.nargs in ("*", "+"),
            "choices": action.choices and list(action.choices),
        }
        if action.option_strings:
            flags |= dict.fromkeys(action.option_strings, described)
        else:
            positional.append(described)
    return {"flags": flags, "positional": positional}


def tasks():
    app = import_module("config.celery").app
    app.loader.import_default_modules()
    return {name: parameters(task.run) for name, task in app.tasks.items() if not name.startswith("celery.")}


def settings_under(environment, checkout):
    """Django's settings in a new process that has only these variables."""
    kept = {name: os.environ[name] for name in ("PATH", "LD_LIBRARY_PATH") if name in os.environ}
    command = [sys.executable, "-B", "-c", PRINT_SETTINGS]
    return json.loads(subprocess.check_output(command, env=kept | environment, cwd=checkout))


def content(response):
    """A response's body as data: JSON, the lines of an export by type, or the rows of a CSV."""
    body = response.getvalue()
    media_type = response.get("Content-Type", "").partition(";")[0]
    if media_type == "text/csv":
        return list(csv.DictReader(io.StringIO(body.decode("utf-8-sig"))))
    if media_type in ("application/json", "application/problem+json"):
        return json.loads(body)
    return envelope(body)


def envelope(body):
    """Checksums are left out, since they cover the members that later releases add."""
    lines = {}
    for line in map(json.loads, body.splitlines()):
        if line["type"] != "end":
            kept = {key: value for key, value in line.items() if key not in ("checksum", "exported_at")}
            lines.setdefault(line["type"], []).append(kept)
    return lines
