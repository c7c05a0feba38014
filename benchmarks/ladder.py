"""40 submitted bots, ranked by a real daemon and runner, against an all-play-all of the same bots.

It takes about 20 minutes. `python -m benchmarks.ladder 12 3` is a smaller trial: 12 bots, for 3 minutes.
"""

import os
import re
import sys
import time
from concurrent.futures import as_completed
from contextlib import closing
from itertools import combinations
from tempfile import TemporaryDirectory

import numpy as np
import psutil

from marabunta.bots.starters import starter_files
from marabunta.contest.ladder.jobs import Entry, Job
from marabunta.contest.ladder.settings import LadderSettings
from marabunta.match.modes import build_modes
from marabunta.runner.games import play_job
from marabunta.runner.system_view import SystemView
from marabunta.runner.workers import LocalWorkers
from marabunta.store.submissions import digest_of, zipped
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


def all_play_all(bots):
    """Each team's score, from one game against each other, in sandboxes like the ladder's."""
    settings, scores = LadderSettings(), dict.fromkeys(bots, 0)
    mode, limits = settings.built_mode(build_modes()), (settings.game_limits, settings.build_limits)
    with closing(LocalWorkers(JOBS)) as workers:
        games = {}
        for seed, pair in enumerate(combinations(bots, 2)):
            seats = pair[::-1] if seed % 2 else pair
            job = Job(f"game-{seed}", mode, [Entry(team, digest_of(bots[team])) for team in seats], *limits, seed)
            games[
                workers.submit(play_job, job, {digest_of(bots[team]): bots[team] for team in seats}, SystemView())
            ] = seats
        for game in as_completed(games):
            winner = game.result().winner
            for seat, team in enumerate(games[game]):
                scores[team] += 0.5 if winner is None else winner == seat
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
        os.environ["CACHE_DIRECTORY"] = str(runner.cache)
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

        runner.stop()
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
