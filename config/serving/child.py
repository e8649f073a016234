"""`python -m config.serving.child MODULE ARGS…` runs a module that cannot outlive its supervisor.

Standard input is a pipe that only the supervisor holds open, so it closes however the supervisor dies.
"""

import os
import runpy
import signal
import sys
import threading


def die_with_supervisor(pipe: int) -> None:
    os.read(pipe, 1)
    os.killpg(os.getpid(), signal.SIGKILL)


if __name__ == "__main__":
    threading.Thread(target=die_with_supervisor, args=[os.dup(0)], daemon=True).start()
    del sys.argv[0]
    runpy.run_module(sys.argv[0], run_name="__main__", alter_sys=True)
