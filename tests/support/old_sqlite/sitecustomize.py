"""On PYTHONPATH, this lets Python load a SQLite that is older than the one it was built with. See .ci/run.

Such a library lacks a few functions, which the project never calls.
"""

import os
import sys

flags = sys.getdlopenflags()
sys.setdlopenflags(os.RTLD_LAZY)
import sqlite3  # noqa: E402, F401

sys.setdlopenflags(flags)
