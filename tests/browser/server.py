"""The daemon that a page talks to."""

import sys
from pathlib import Path

from tests.browser.modes import QUICK
from tests.support.daemon import Daemon


def server(folder, config=QUICK):
    """Browsers can starve it of CPU, and it would then refuse a test its match."""
    return Daemon(folder, config=config, prefix=[sys.executable, Path(__file__).with_name("never_overloaded.py")])
