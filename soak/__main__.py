"""Trials too long for `make test`. `--short` is the form that CI runs of some. Name some to run only those."""

import argparse
from importlib import import_module
from pathlib import Path

SOAKS = sorted(path.stem for path in Path(__file__).parent.glob("*.py") if "\ndef run(" in path.read_text("utf-8"))

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--short", action="store_true")
    parser.add_argument("soaks", nargs="*", metavar="|".join(SOAKS))
    args = parser.parse_args()
    for soak in args.soaks or SOAKS:
        print(f"{soak}: {import_module(f'soak.{soak}').run(args.short)}", flush=True)
