import re
import subprocess
import sys

from games import engine
from tests.examples import ROOT


def test_help_and_version_are_the_products_own(tmp_path):
    def manage(*arguments):
        environment = {"ZONGYANG_DATA_DIR": str(tmp_path / "data")}
        return subprocess.check_output([sys.executable, ROOT / "manage.py", *arguments], env=environment, text=True)

    listed = re.findall(r"^  (\w+)  +\w", manage(), re.MULTILINE)
    assert {"serve", "verify", "audit"} <= set(listed)
    assert "flush" not in listed
    assert "migrate" in manage("help", "--commands").split()
    assert re.fullmatch(rf"Zongyang Records .+ \(engine {engine.VERSION}\)\n", manage("--version"))
    assert list(tmp_path.iterdir()) == []
