"""`make soak` takes about 40 minutes. `make soak ARGS=--short` takes one. Name some to run only those."""

import argparse
from importlib import import_module

SOAKS = ["kills", "neighbours", "turnover"]

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--short", action="store_true")
parser.add_argument("soaks", nargs="*", metavar="|".join(SOAKS))
args = parser.parse_args()
for soak in args.soaks or SOAKS:
    print(f"{soak}: {import_module(f'soak.{soak}').run(args.short)}", flush=True)
