"""Whether the simulator tells the truth: against a server, and about which of two bots is better.

`python -m soak.simulator arena A B` tries one more pair of bots, and `same-game` or `compare` only that part.
"""

import gzip
import json
import random
import subprocess
import sys
import tomllib
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory

from marabunta.bots import Bot
from marabunta.bots.loading import bot_class, entrant
from marabunta.bots.simulator import compare, simulate
from marabunta.bots.simulator.statistics import wilson_interval
from marabunta.bots.starters import starter_files
from marabunta.match.modes import build_modes
from marabunta.store.notes import notes_path
from tests.bots.served import served_events, served_game, simulated_events
from tests.bots.slow_link import SlowLink
from tests.support.daemon import Daemon

LANES = 10
LANE = '[modes.lane{}]\nlike = "arena"\nmax_seats = 2\nround_seconds = 60\nwait_seconds = 60\n'
"""The arena gathers all who wait into one match, so games that run side by side each need a mode of their own."""


class Gambler(Bot):
    """Against one whose risk is 0.2 higher, it takes exactly 60% of the points."""

    fleet = [(1, 0, 0, 0)]
    risk = 0.5

    def on_start(self):
        # With its name, so that the two games of a pair are independent: the hardest case for the test.
        if random.Random(f"{self.random.random()}{self.vessels[0].name}").random() < self.risk:
            self.vessels[0].self_destruct()


def same_game(short):
    with TemporaryDirectory() as folder, ThreadPoolExecutor(4) as pool:
        for name, content in starter_files("javascript").items():
            Path(folder, name).write_bytes(content)
        games = [(bots, bad) for bots in (("queen", "ace"), ("ace", folder)) for bad in (False, True)]
        lines = pool.map(lambda game: one_same_game(*game, seconds=10 if short else 180), games)
        return "the same game as in the simulator: " + "; ".join(lines)


def one_same_game(bots, bad_link, seconds):
    config = f"[modes.league]\nseed = 11\nwait_seconds = 60\nround_seconds = {seconds}\n"
    with TemporaryDirectory() as folder, Daemon(folder, config) as daemon, SlowLink(daemon.port, period=10) as link:
        match = served_game(daemon, *bots, link.url if bad_link else None, patience=300)
        notes = gzip.decompress(notes_path(daemon.state_dir / f"replays/practice/{match}", "bob").read_bytes())
        bank = json.loads(notes.splitlines()[-1])["received"]["bankMs"]
        expected = simulated_events(daemon, *bots)
        line = f"{len(expected)} events in {expected[-1][0]} ticks {'over a bad link' if bad_link else 'on a server'}"
        assert served_events(daemon, match) == expected, (line, bank)
    return f"{line}, with {bank} ms of bank left"


def arena(one, other, games):
    config = "".join(map(LANE.format, range(LANES)))
    with TemporaryDirectory() as folder, Daemon(folder, config) as daemon:
        command = [sys.executable, "-m", "soak.simulator", "side", daemon.ws_url, str(games // LANES)]
        sides = [subprocess.Popen([*command, bot, team]) for bot, team in ((one, "one"), (other, "other"))]
        assert [side.wait() for side in sides] == [0, 0]
        results = daemon.api("GET", "/api/matches?limit=1000")
    assert len(results) == games, json.dumps(results)
    won = sum((result["winner"] or "").startswith("one") for result in results)
    report = simulate([one, other], 5 * games, mode=build_modes(tables=tomllib.loads(config)["modes"])["lane0"])
    (low, high), (least, most) = wilson_interval(won, games), report.intervals[0]
    served = f"{won} of {games} on a server ({low:.0%} to {high:.0%})"
    simulated = f"{report.wins[0]} of {report.games} simulated ({least:.0%} to {most:.0%})"
    assert max(low, least) <= min(high, most), (one, other, served, simulated)
    return f"{Path(one).stem} beats {Path(other).stem} in {served}, and {simulated}"


def side(url, games, bot, team):
    """One bot's process. Each game is a new connection at a random moment, and so has a phase of its own."""
    from twisted.internet import defer, task

    from marabunta.bots.client import RemoteBot

    kind = bot_class(entrant(bot))

    async def lane(reactor, number):
        for game in range(int(games)):
            await task.deferLater(reactor, random.random())
            name = f"{team}-{number}-{game}"
            await RemoteBot(reactor, kind, name, mode=f"lane{number}", matches=1, say=len).play(url)

    task.react(lambda reactor: defer.gatherResults([defer.ensureDeferred(lane(reactor, n)) for n in range(LANES)]))


def verdicts(runs):
    mode = build_modes()["duel"].changed(size=(10, 10), max_rounds=1, round_seconds=0.2)
    lines = []
    for what, risks, right in (("a bot and itself", (0.5, 0.5), "same"), ("a 60% edge", (0.4, 0.6), "better")):
        bots = [entrant(Gambler, risk=risk) for risk in risks]
        found = [compare(*bots, seed=seed, mode=mode) for seed in range(runs)]
        counts, games = Counter(one.verdict for one in found), sorted(one.games for one in found)
        assert counts[right] >= 0.95 * runs, counts
        lines.append(f"{what}: {dict(counts)} in {runs} runs, of {games[runs // 2]} games at the median")
    return "; ".join(lines)


def run(short):
    pairs = [("ace", "ace")] if short else [("ace", "ace"), ("queen", "ace"), ("sapper", "hunter")]
    lines = [same_game(short), *(arena(*pair, 20 if short else 60) for pair in pairs), verdicts(20 if short else 200)]
    return "\n  ".join(lines)


if __name__ == "__main__":
    parts = {
        "same-game": lambda: same_game(short=False),
        "arena": lambda one, other, games=60: arena(one, other, int(games)),
        "compare": lambda: verdicts(200),
        "side": side,
    }
    print(parts[sys.argv[1]](*sys.argv[2:]))
