import os
import secrets
import signal
from random import Random

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")

# A shell ignores SIGINT for a job in the background, and so would the processes that tests stop with Ctrl-C.
signal.signal(signal.SIGINT, signal.default_int_handler)

os.environ.setdefault("TEST_SEED", "0")


@pytest.fixture(autouse=True)
def seeded_matches(request, monkeypatch):
    """A test has the same maps, ids and lots at each run. Another `TEST_SEED` gives it others."""
    seed = f"{os.environ['TEST_SEED']}/{request.node.nodeid}"
    ids = Random(f"{seed}/ids")
    monkeypatch.setattr(secrets, "randbits", Random(seed).getrandbits)
    monkeypatch.setattr(secrets, "token_hex", lambda size: ids.randbytes(size).hex())


@pytest.fixture
def no_fsync(monkeypatch):
    """For tests that save thousands of times, and never cut the power."""
    monkeypatch.setattr(os, "fsync", lambda descriptor: None)
    monkeypatch.setattr(os, "fdatasync", lambda descriptor: None)
