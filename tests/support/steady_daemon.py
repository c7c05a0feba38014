"""`python steady_daemon.py SCRIPT ARG...` runs a daemon whose tests depend on neither luck nor the machine's load.

Every match draws the seed in `TEST_SEED`, and none is refused because ticks are late.
"""

import math
import os
import runpy
import secrets
import sys

from marabunta.lobby import overload

del sys.argv[0], sys.path[0]
overload.LATE_SECONDS = math.inf
secrets.randbits = lambda bits: int(os.environ["TEST_SEED"])
runpy.run_path(sys.argv[0], run_name="__main__")
