"""`python never_overloaded.py python SCRIPT ARG...` runs a daemon that takes new matches however late its ticks are."""

import math
import runpy
import sys

from marabunta.lobby import overload

overload.LATE_SECONDS = math.inf
del sys.argv[:2]
runpy.run_path(sys.argv[0], run_name="__main__")
