"""No name, argument, command, flag, setting or task of release 1.0 has gone, and none has gained a requirement."""

import pytest

from tests.release_1_0 import surface
from tests.release_1_0.pinned import ROOT, assert_none, losses, pinned

OLD = pinned("surface")


def broken_calls(old, new, where):
    """Ways of calling the old signature that the new one refuses or takes differently."""
    names = [each["name"] for each in new]
    for position, before in enumerate(old):
        name, kind = before["name"], before["kind"]
        if name not in names:
            yield f"{where} has lost {name}"
            continue
        after = new[names.index(name)]
        if after["kind"] not in (kind, "POSITIONAL_OR_KEYWORD"):
            yield f"{where} takes {name} as {after['kind']}"
        elif kind.startswith("POSITIONAL") and names.index(name) != position:
            yield f"{where} has moved {name}"
    required = {each["name"] for each in old if each["required"]}
    yield from (f"{where} requires {each['name']}" for each in new if each["required"] and each["name"] not in required)


def broken_names(old, new, where):
    for name, before in old.items():
        if (after := new.get(name)) is None:
            yield f"{where}.{name} is gone"
            continue
        yield from losses(before.get("values", []), after.get("values", []), f"{where}.{name}", lists_grow=True)
        yield from broken_names(before.get("members", {}), after.get("members", {}), f"{where}.{name}")
        if "parameters" in before:
            yield from broken_calls(before["parameters"], after.get("parameters", []), f"{where}.{name}")


def broken_arguments(old, new, where):
    before, after = (each["flags"] | dict(enumerate(each["positional"])) for each in (old, new))
    for name, was in before.items():
        if (now := after.get(name)) is None:
            yield f"{where} has lost {name}"
        elif was["takes_value"] != now["takes_value"] or was["repeats"] > now["repeats"]:
            yield f"{where} {name} takes another number of values"
        elif now["choices"] and not (was["choices"] and set(was["choices"]) <= set(now["choices"])):
            yield f"{where} {name} takes only {now['choices']}"
    for name, now in after.items():
        if now["required"] and not before.get(name, {}).get("required"):
            yield f"{where} requires {name}"


@pytest.mark.parametrize("module", surface.LIBRARIES)
def test_the_library_keeps_its_names_and_signatures(module):
    assert_none(broken_names(OLD["libraries"][module], surface.library(module), module))


def test_commands_keep_their_arguments():
    new = surface.commands()
    assert set(OLD["commands"]) <= set(new)
    assert_none(fault for name, old in OLD["commands"].items() for fault in broken_arguments(old, new[name], name))


def test_queued_messages_find_their_tasks():
    new = surface.tasks()
    assert set(OLD["tasks"]) <= set(new)
    assert_none(fault for name, old in OLD["tasks"].items() for fault in broken_calls(old, new[name], name))


def test_every_variable_sets_what_it_did(tmp_path):
    directory = str(tmp_path.resolve())
    new = surface.settings_under(OLD["environment"] | {"ZONGYANG_DATA_DIR": directory}, ROOT)
    assert_none(losses(OLD["settings"] | {"DATA_DIR": directory}, new, lists_grow=True))


def test_servers_find_their_entry_points():
    from config import celery, wsgi

    assert callable(wsgi.application)
    assert celery.app.main == "zongyang"
