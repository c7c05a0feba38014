"""Ten thousand made-up contest days, each with two tournaments at once: see tests/contest/histories.py."""

import os
import time
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

from tests.contest.histories import play_history


def run(short: bool) -> str:
    count, seen, start = 200 if short else 10_000, Counter(), time.process_time()
    with (
        patch.object(os, "fsync"),
        patch.object(os, "fdatasync"),
    ):  # The crashes are of the process, and lose nothing that was written.
        for seed in range(count):
            with TemporaryDirectory() as folder:
                seen += play_history(Path(folder), seed)
    return f"{count:,} histories held, in {time.process_time() - start:.0f} s of CPU: {dict(seen.most_common())}"
