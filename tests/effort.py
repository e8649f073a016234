"""How many examples or roles a test tries: a few in `make test`, and all with THOROUGH=1, as in `.ci/run`."""

import os

THOROUGH = bool(os.environ.get("THOROUGH"))


def how_many(quick, thorough):
    return thorough if THOROUGH else quick
