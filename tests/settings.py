"""The real settings, in a data directory of their own."""

import atexit
import os
import shutil
import sys
import tempfile

# Containers often turn bytecode off, and every process that a test starts would then compile the whole source.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
sys.dont_write_bytecode = False

_data_dir = tempfile.mkdtemp(prefix="zongyang-test-")
atexit.register(shutil.rmtree, _data_dir, ignore_errors=True)
os.environ["ZONGYANG_DATA_DIR"] = _data_dir

from config.settings import *  # noqa: E402, F403
from config.settings import DATABASES, RATE_LIMITS  # noqa: E402

if DATABASES["default"]["ENGINE"].endswith("sqlite3"):
    # A file, so that threads, servers and workers can open it too.
    DATABASES["default"]["TEST"] = {"NAME": os.path.join(_data_dir, "test.sqlite3")}

PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
RATE_LIMITS = dict.fromkeys(RATE_LIMITS, 0)
# Otherwise every new test client indexes all the static files.
WHITENOISE_AUTOREFRESH = True
