"""A seed and the ordered inputs fix every event."""

import os
import subprocess
import sys

GAMES = """
import gzip, hashlib, pathlib, sys
from marabunta.bots.loading import entrant
from marabunta.bots.simulator import simulate
from marabunta.match.modes import build_modes

folder, modes = pathlib.Path(sys.argv[1]), build_modes()
for seed, mode in enumerate([modes["arena"], modes["blitz"], modes["tactics"], modes["arena"].changed(size=(12,) * 3)]):
    simulate([entrant(name) for name in ("sapper", "ace", "hunter", "sapper")], 1, seed, mode=mode, replays=folder)
for replay in sorted(folder.iterdir()):
    print(hashlib.sha256(gzip.decompress(replay.read_bytes())).hexdigest())
"""


def test_whole_games_are_the_same_whatever_the_hash_seed(tmp_path):
    def digests(hash_seed):
        (folder := tmp_path / hash_seed).mkdir()
        command, env = [sys.executable, "-c", GAMES, folder], os.environ | {"PYTHONHASHSEED": hash_seed}
        return subprocess.run(command, env=env, capture_output=True, text=True, check=True).stdout.split()

    first = digests("1")
    assert len(set(first)) == 4
    assert digests("2") == first
