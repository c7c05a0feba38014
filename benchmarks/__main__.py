"""`make bench`, or `make bench ARGS="battles waits"` for some of them. Run it on an idle machine."""

import sys
from importlib import import_module

SUITES = [
    "battles",
    "league",
    "extremes",
    "waits",
    "history",
    "rounds",
    "simulator",
    "ladder_load",
    "page",
    "balance",
    "fleets",
]

for suite in sys.argv[1:] or SUITES:
    if suite not in SUITES:
        sys.exit(f"The benchmarks are: {' '.join(SUITES)}")
    print(f"\n{suite}")
    for label, figure in import_module(f"benchmarks.{suite}").run():
        print(f"  {label:<48} {figure}", flush=True)
