"""python -m benchmarks [--seed N] [NAME ...]"""

import os
import platform
from argparse import ArgumentParser
from importlib import import_module
from pathlib import Path
from random import Random, SystemRandom

BENCHMARKS = ("verifying", "scoring", "explaining")
_RESULTS = {True: "met", False: "**missed**", None: ""}


def main() -> None:
    parser = ArgumentParser(prog="python -m benchmarks", description="Prints each figure beside its baseline.")
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"of {', '.join(BENCHMARKS)}; default: all")
    parser.add_argument("--seed", type=int, default=SystemRandom().randrange(1 << 30), help="default: a new one")
    options = parser.parse_args()
    if unknown := set(options.names) - set(BENCHMARKS):
        parser.error(f"no such benchmark: {', '.join(sorted(unknown))}")
    print(f"{_processor()}, {os.cpu_count()} cores, Python {platform.python_version()}, seed {options.seed}\n")
    print("| what | measured | baseline | target | |\n| --- | --- | --- | --- | --- |", flush=True)
    for name in options.names or BENCHMARKS:
        for figure in import_module(f"benchmarks.{name}").run(Random(f"{options.seed} {name}")):
            print(f"| {' | '.join(figure[:4])} | {_RESULTS[figure.met]} |", flush=True)


def _processor() -> str:
    details = Path("/proc/cpuinfo")
    lines = details.read_text().splitlines() if details.exists() else []
    return next((line.partition(": ")[2] for line in lines if line.startswith("model name")), platform.machine())


if __name__ == "__main__":
    main()
