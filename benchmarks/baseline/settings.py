from config.settings import *  # noqa: F403
from config.settings import core

INSTALLED_APPS = [*core.INSTALLED_APPS, "benchmarks.baseline"]
ROOT_URLCONF = "benchmarks.baseline.urls"
