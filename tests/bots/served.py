"""One game on a real daemon, between two `marabunta bot` processes, and the same one in the simulator."""

import re
import subprocess
import tomllib
from contextlib import contextmanager

from marabunta.bots.loading import entrant
from marabunta.bots.simulator.game import Contender, play
from marabunta.match.modes import build_modes
from marabunta.protocol.notices import SpectateFrame
from marabunta.store.replays import read_replay
from tests.support.daemon import BIN, until


def seated(daemon):
    rooms = daemon.api("GET", "/api/admin/overview")["matches"]
    return [player for room in rooms if room["state"] != "MATCH_ENDED" for player in room["players"]]


@contextmanager
def sent_in(daemon, bot, team, url=None, mode="league", matches=1):
    """It has its seat, or waits for one, once this is entered."""
    command = [BIN / "marabunta", "bot", bot, "--team", team, "--mode", mode, "--matches", str(matches)]
    command += ["--url", url or daemon.ws_url, "--key", daemon.keys.get(team, "")]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as process:
        try:
            until(lambda: team in seated(daemon) or process.poll() is not None)
            yield process
        finally:
            process.terminate()


def served_game(daemon, first, second, second_url=None, patience=30):
    """The match's id. The teams are ada and bob."""
    with sent_in(daemon, first, "ada") as ada, sent_in(daemon, second, "bob", second_url) as bob:
        said = ada.communicate(timeout=patience)[0] + bob.communicate(timeout=patience)[0]
    return re.search(r"Match (\w+): ", said)[1]


def simulated_events(daemon, first, second):
    mode = build_modes(tables=tomllib.loads(daemon.config.read_text())["modes"])["league"]
    game = play(mode, 0, [Contender("ada", entrant(first)), Contender("bob", entrant(second))], "simulated")
    (path := daemon.folder / "simulated.jsonl.gz").write_bytes(game.replay)
    return events(path)


def served_events(daemon, match):
    return events(next(daemon.state_dir.glob(f"replays/*/{match}.jsonl.gz")))


def events(replay):
    frames = [message for message in read_replay(replay) if isinstance(message, SpectateFrame)]
    return [(frame.tick, change) for frame in frames for change in frame.changes]
