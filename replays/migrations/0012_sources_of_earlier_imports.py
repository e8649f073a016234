"""Each spreadsheet that was imported before becomes an upload of the source that has its file's name."""

import re
from typing import Any

from django.db import migrations

_ENDINGS = re.compile(r"(?<=[^/])(\.(gz|csv|tsv|txt|xlsx|xlsm|xlsb|xls|ods|et))+$", re.IGNORECASE)
_NAMELESS = ("-", "Pasted cells", "粘贴的单元格")


def name_sources(apps: Any, _editor: Any) -> None:
    for job in apps.get_model("replays", "Job").objects.filter(kind="import").iterator():
        name = job.params.get("name", "")
        files = dict.fromkeys(sheet.get("file", "") for sheet in job.summary.get("sheets", []))
        if not files:
            continue
        job.summary["files"] = [
            {"file": file, "source": _ENDINGS.sub("", file or ("" if name in _NAMELESS else name)).strip()}
            for file in files
        ]
        job.save(update_fields=["summary"])
        if default := job.params.get("options", {}).get("default_date"):
            job.import_results.filter(type="row", played_at=default).update(trace={"written": ""})


class Migration(migrations.Migration):
    dependencies = [("replays", "0011_sources")]
    operations = [migrations.RunPython(name_sources, migrations.RunPython.noop)]
