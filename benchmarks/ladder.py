"""40 submitted bots, ranked by a real daemon and runner, against an all-play-all of the same bots.

It takes about 25 minutes. `python -m benchmarks.ladder 12 3` is a smaller trial: 12 bots, for 3 minutes.
"""

import re
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from itertools import combinations
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import psutil

from marabunta.bots.loading import entrant
from marabunta.bots.simulator.game import Contender, play
from marabunta.bots.starters import starter_files
from marabunta.match.modes import LEAGUE, build_modes
from marabunta.store.submissions import stored_files, write_files, zipped
from tests.runner.processes import RunnerProcess, open_ladder
from tests.support.daemon import Daemon

JOBS = 2
LATEST_START = 600
"""In ticks. A bot is the weaker for sitting out the start of each game."""
PYTHON = """
from marabunta.bots.house import HOUSE_BOTS

class Late(HOUSE_BOTS["{house}"]):
    def on_tick(self, vessel):
        if self.now >= {ticks} * self.rules.tick_ms / 1000:
            super().on_tick(vessel)
"""
JAVASCRIPT = """
const print = console.log;
console.log = (line) => {{
  const done = String(line).startsWith("{{") && JSON.parse(line);
  print(done && done.tick < {ticks} ? JSON.stringify({{ ...done, commands: [] }}) : line);
}};
await import("./bot.mjs");
"""


def bot(number, count):
    """Every other one is the JavaScript starter. The rest are house bots, written with the kit."""
    ticks = LATEST_START * number // count
    if number % 2:
        own = {"bot.toml": 'run = ["node", "late.mjs"]', "late.mjs": JAVASCRIPT.format(ticks=ticks)}
        return zipped(starter_files("javascript") | {name: text.encode() for name, text in own.items()})
    house = ["ace", "hunter", "cadet"][number // 2 % 3]
    return zipped({"bot.py": PYTHON.format(house=house, ticks=ticks).encode()})


def winner_of(seed, folders):
    players = [Contender(folder.name, entrant(folder)) for folder in folders]
    return play(build_modes()[LEAGUE], seed, players, f"game-{seed}", keep=False, bank_seconds=600).winner


def all_play_all(bots):
    """Each team's score from one game against each other, in the plain simulator."""
    scores = dict.fromkeys(bots, 0)
    with TemporaryDirectory() as root, ProcessPoolExecutor(JOBS) as pool:
        for team, code in bots.items():
            write_files(stored_files(code), Path(root, team))
        pairs = list(combinations([Path(root, team) for team in bots], 2))
        games = [pair[::-1] if seed % 2 else pair for seed, pair in enumerate(pairs)]
        for folders, winner in zip(games, pool.map(winner_of, range(len(games)), games), strict=True):
            for seat, folder in enumerate(folders):
                scores[folder.name] += 0.5 if winner is None else winner == seat
    return scores


def rank_correlation(first, second):
    """Spearman's. Equals share a rank."""

    def ranks(values):
        return [sum(other < value for other in values) + values.count(value) / 2 for value in values]

    return np.corrcoef(ranks([first[team] for team in first]), ranks([second[team] for team in first]))[0, 1]


def busy_seconds(daemon, runner):
    """The CPU time of the daemon, the runner, its workers, and the sandboxes of the games that it has reported."""
    processes = [psutil.Process(one.process.pid) for one in (daemon, runner)]
    own = sum(sum(process.cpu_times()[:4]) for process in [*processes, *processes[1].children()])
    return own + sum(map(float, re.findall(r"([\d.]+) s of CPU in sandboxes", runner.log)))


def watch(daemon, runner, finished):
    """Once a second until `finished`: the wall time, the CPU time and the ladder."""
    began, used = time.monotonic(), busy_seconds(daemon, runner)
    while True:
        view = daemon.api("GET", "/api/ladder")
        yield (seconds := time.monotonic() - began), busy_seconds(daemon, runner) - used, view
        if finished(seconds, view):
            return
        assert runner.process.poll() is None, runner.log
        time.sleep(1)


def run(count=40, minutes=15):
    bots = {f"team {number}": bot(number, count) for number in range(count)}
    with TemporaryDirectory() as folder, Daemon(folder) as daemon, RunnerProcess(daemon, "--jobs", str(JOBS)) as runner:
        teams = open_ladder(daemon, *bots)
        for team in teams:
            team.submit(bots[team.name], "bot.zip")
        looks = list(watch(daemon, runner, lambda seconds, view: view["status"]["settled"] or seconds > 60 * minutes))
        yield (
            f"The ladder had {'' if looks[-1][2]['status']['settled'] else 'not '}settled after",
            _progress(*looks[-1]),
        )
        daemon.stop()
        daemon.config.write_text("[ladder]\nmost_games = 20")  # So that it is settled now, in any case.
        daemon.start()

        for team, number in ((teams[-1], 0), (teams[-2], 1)):
            list(watch(daemon, runner, lambda _, view: view["status"]["settled"]))
            team.submit(bot(number, count), "bot.zip")

            def rated(_, view, team=team):
                return any(
                    row["team"] == team.name and row["version"] == 2 and row["played"] >= 20 for row in view["rows"]
                )

            seconds, cpu, _ = list(watch(daemon, runner, rated))[-1]
            yield (
                f"A new {['Python', 'JavaScript'][number]} version has 20 games",
                f"{seconds:.0f} s, {cpu:.0f} s of CPU",
            )
    scores = all_play_all(bots)
    for share in (0.2, 0.4, 0.6, 1):
        look = [look for look in looks if look[0] <= 60 * minutes * share][-1]
        ratings = dict.fromkeys(bots, 0) | {row["team"]: row["rating"] for row in look[2]["rows"]}
        yield (
            f"Rank correlation after {minutes * share:g} minutes",
            f"{rank_correlation(scores, ratings):.3f} ({_progress(*look)})",
        )


def _progress(seconds, cpu, view):
    return f"{seconds:.0f} s, {cpu:.0f} s of CPU, {sum(row['played'] for row in view['rows']) // 2} games"


if __name__ == "__main__":
    for label, figure in run(*map(int, sys.argv[1:])):
        print(f"  {label:<48} {figure}", flush=True)
