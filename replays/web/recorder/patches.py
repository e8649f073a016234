"""Applying a repair's patch to a hand."""

from collections.abc import Iterable, Mapping
from typing import Any


def patched(hand: dict[str, Any], steps: Iterable[Mapping[str, Any]]) -> dict[str, Any]:
    """The add, remove and replace of RFC 6902, in place. A step that does not fit raises a built-in error."""
    for step in steps:
        _root, *parents, last = str(step["path"]).split("/")
        node: Any = hand
        for name in parents:
            node = node[int(name) if isinstance(node, list) else name]
        key = int(last) if isinstance(node, list) else last
        if step["op"] == "remove":
            del node[key]
        elif step["op"] == "add" and isinstance(node, list):
            node.insert(int(key), step["value"])
        else:
            node[key] = step["value"]
    return hand
