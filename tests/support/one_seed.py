"""`python one_seed.py SCRIPT ARG...` runs a script in which every match draws the seed in `TEST_SEED`."""

import os
import runpy
import secrets
import sys

secrets.randbits = lambda bits: int(os.environ["TEST_SEED"])
del sys.argv[0], sys.path[0]
runpy.run_path(sys.argv[0], run_name="__main__")
