"""The `zongyang` command that the Debian page installs."""

import subprocess
import sys

from tests.examples import ROOT


def test_it_takes_the_services_settings_as_written(tmp_path):
    (tmp_path / "env").write_text("# A remark\n\nALLOWED_HOSTS=a, b\nDATABASE_URL=postgres://z:$x&y@db/z")
    (tmp_path / "manage.py").write_text(
        "import os, sys; print([os.environ['ALLOWED_HOSTS'], os.environ['DATABASE_URL'], *sys.argv[1:]])"
    )
    script = (ROOT / "deploy/zongyang").read_text()
    for shipped, here in {
        "/etc/zongyang.env": tmp_path / "env",
        "runuser --user zongyang -- /opt/zongyang/.venv/bin/python": sys.executable,
        "/opt/zongyang/manage.py": tmp_path / "manage.py",
    }.items():
        assert shipped in script
        script = script.replace(shipped, f"'{here}'")
    printed = subprocess.check_output(["bash", "-c", script, "zongyang", "backup", "a folder"], text=True)
    assert printed == "['a, b', 'postgres://z:$x&y@db/z', 'backup', 'a folder']\n"
