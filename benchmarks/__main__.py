"""python -m benchmarks [--seed N] [--scale X] [NAME ...]"""

import os
import platform
import signal
from argparse import ArgumentParser
from collections.abc import Callable, Iterator
from importlib import import_module
from pathlib import Path
from random import Random, SystemRandom

from benchmarks import crowd
from benchmarks.figures import Figure

BENCHMARKS = (
    "verifying",
    "scoring",
    "explaining",
    "repairing",
    "fitting",
    "advising",
    "fairness",
    "rating",
    "footprint",
    "saving",
    "posting",
    "moves",
    "tables",
    "crowd.moves",
    "players",
    "auditing",
    "archives",
    "indexes",
    "spreadsheets",
    "limits",
)
_SCALED = ("players", "saving", "posting", "auditing", "archives", "indexes", "spreadsheets")
_RESULTS = {True: "met", False: "**missed**", None: ""}


def main() -> None:
    parser = ArgumentParser(prog="python -m benchmarks", description="Prints each figure beside its baseline.")
    choices = f"of {', '.join(BENCHMARKS)}; default: all. Or crowd, which is {', '.join(crowd.PARTS)}"
    parser.add_argument("names", nargs="*", metavar="NAME", help=choices)
    parser.add_argument("--seed", type=int, default=SystemRandom().randrange(1 << 30), help="default: a new one")
    parser.add_argument("--scale", type=float, default=1, help="0.1 posts and archives a tenth of the games")
    options = parser.parse_args()
    if unknown := set(options.names) - {*BENCHMARKS, "crowd", *crowd.PARTS}:
        parser.error(f"no such benchmark: {', '.join(sorted(unknown))}")
    if not 0 < options.scale <= 100:
        parser.error("--scale must be above 0 and at most 100")
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # So that the servers are stopped then too.
    machine = f"{_processor()}, {os.cpu_count()} cores, Python {platform.python_version()}"
    print(f"{machine}, seed {options.seed}, scale {options.scale:g}\n")
    print("| what | measured | baseline | target | |\n| --- | --- | --- | --- | --- |", flush=True)
    for name in options.names or BENCHMARKS:
        for part in crowd.PARTS if name == "crowd" else [name]:
            for figure in _figures(part, Random(f"{options.seed} {part}"), options.scale):
                print(f"| {' | '.join(figure[:4])} | {_RESULTS[figure.met]} |", flush=True)


def _figures(name: str, rng: Random, scale: float) -> Iterator[Figure]:
    if name in crowd.PARTS:
        return crowd.PARTS[name](rng, scale)
    run: Callable[..., Iterator[Figure]] = import_module(f"benchmarks.{name}").run
    return run(rng, scale) if name in _SCALED else run(rng)


def _processor() -> str:
    details = Path("/proc/cpuinfo")
    lines = details.read_text().splitlines() if details.exists() else []
    return next((line.partition(": ")[2] for line in lines if line.startswith("model name")), platform.machine())


if __name__ == "__main__":
    main()
