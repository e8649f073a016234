"""A response as plain data, read in the same way from a release and from today's code."""

import csv
import io
import json

ANY_TEXT = "<any text>"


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
