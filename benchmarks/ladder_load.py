"""What the ladder costs the daemon: each route at two sizes, and live matches' ticks beside a busy runner."""

import json
import random
import re
import sqlite3
import time
from contextlib import closing
from statistics import median
from tempfile import TemporaryDirectory
from urllib.request import Request, urlopen

from benchmarks.ladder import bot
from marabunta import __version__
from marabunta.contest.ladder import results, versions
from marabunta.contest.ladder.jobs import Claim, GameReport, SideReport
from marabunta.protocol.codec import encode
from marabunta.protocol.snapshots import Result
from marabunta.store import ladder_games, ladder_versions
from tests.runner.processes import RunnerProcess, open_ladder
from tests.support.daemon import Daemon, until

GAMES_A_TEAM = 250
RESULT = Result("made-up", "league", "exhibition", None, 2, (9, 9), 0, 0, 1, "points", None, [], [], [])
REPORT = GameReport((SideReport(notes=random.randbytes(45_000)),) * 2, 0, RESULT, random.randbytes(22_000))


def made_up_history(database, teams):
    chance = random.Random(0)
    with closing(sqlite3.connect(database)) as db, db:
        for team in teams:
            versions.add(db, "league", team.name, "0" * 64, 1, 0)
        for trial in ladder_games.queued(db):
            results.record(db, trial, REPORT, 1, 0)
        active = list(ladder_versions.active(db).values())
        for _ in range(GAMES_A_TEAM * len(teams) // 2):
            game = ladder_games.add(db, "rated", "league", "", *chance.sample(active, 2), 0)
            results.record(db, game, REPORT, 1, 0)


def routes(count):
    with TemporaryDirectory() as folder, Daemon(folder, "[ladder]\nsettled_deviation = 1\nmost_games = 9999") as daemon:
        teams = open_ladder(daemon, *(f"team {number}" for number in range(count)))
        (key,) = daemon.api("POST", "/api/admin/keys/runner").values()
        made_up_history(daemon.state_dir / "marabunta.sqlite", teams)
        times, code = {}, bot(1, 1)

        def as_runner(path, body):
            with urlopen(
                Request(f"{daemon.url}/api/runner/{path}", encode(body), {"Authorization": f"Bearer {key}"})
            ) as got:
                return json.load(got)

        def timed(name, action, *args):
            began = time.perf_counter()
            answer = action(*args)
            times.setdefault(name, []).append(time.perf_counter() - began)
            return answer

        for team in teams[:21]:
            (job,) = timed("claim", as_runner, "claim", Claim("one", "one", __version__, 1, [], 1, 0))
            timed("report", as_runner, f"report?runner=one&game={job['id']}", REPORT)
            timed("table", team.fetch, "ladder")
            timed("team", team.call, "team")
            timed("submit", team.submit, code, "bot.zip")
    return ", ".join(f"{name} {1000 * median(taken):.0f} ms" for name, taken in times.items())


def late_ticks(daemon, seconds=20):
    """The share that were over 25 ms late."""

    def counts():
        with urlopen(f"{daemon.url}/metrics") as metrics:
            text = metrics.read().decode()
        return [
            float(re.search(rf'tick_lateness_seconds_bucket{{le="{edge}"}} (\S+)', text)[1])
            for edge in ("0.025", r"\+Inf")
        ]

    before = counts()
    time.sleep(seconds)
    timely, ticks = (now - then for now, then in zip(counts(), before, strict=True))
    return f"{ticks - timely:.0f} of {ticks:.0f} ticks over 25 ms late"


def run():
    for count in (40, 400):
        yield f"{count} teams, {GAMES_A_TEAM * count // 2} games", routes(count)
    with TemporaryDirectory() as folder, Daemon(folder) as daemon:
        for number, team in enumerate(open_ladder(daemon, *"abcdef")):
            team.submit(bot(number, 6), "bot.zip")
        house = [f"house:drifter-{number}" for number in range(2, 22)]
        cup = {"name": "Cup", "format": "round-robin", "mode": "league", "teams": house}
        daemon.api("POST", "/api/admin/tournaments/create", cup)
        daemon.api("POST", "/api/admin/tournaments/start", {"name": "Cup"})
        yield "Ten live matches, alone", late_ticks(daemon)
        with RunnerProcess(daemon, "--nice", "10") as runner:
            until(lambda: " against " in runner.log, 120)
            yield "Ten live matches, beside a runner", late_ticks(daemon)
