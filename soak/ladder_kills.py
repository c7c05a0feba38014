"""`kill -9` the runner or the daemon at random while teams submit: no version is lost, and no game counts twice."""

import io
import sqlite3
import threading
import time
from collections import Counter
from contextlib import closing, suppress
from http.client import HTTPException
from random import Random
from tempfile import TemporaryDirectory
from zipfile import ZipFile

from tests.runner.processes import RunnerProcess, idler, open_ladder
from tests.support.daemon import Daemon, until

SEED = 17
SETTINGS = """
[modes.league]
round_seconds = 5
[ladder]
claim_seconds = 2
first_games = 4
most_games = 8
versions_per_hour = 1000
"""


def keep_submitting(teams, sent, done):
    """An upload that gets no answer is sent again, as a team would. `sent` has those that got one."""
    number = 0
    while not done.wait(0.3):
        team, code = teams[number % len(teams)], idler(f"pass  # {number}")
        with suppress(OSError, HTTPException, ValueError):
            sent[team, team.submit(code)] = code
            number += 1


def check_counts(daemon):
    """Every total agrees with the games themselves, and no bot lost by a fault."""
    with closing(sqlite3.connect(daemon.state_dir / "marabunta.sqlite")) as db:
        rated = "SELECT first, second, winner FROM ladder_games WHERE kind = 'rated' AND state = 'finished'"
        games, counted = db.execute(rated).fetchall(), Counter()
        for *versions, winner in games:
            counted.update(
                (one, "draws" if winner is None else "wins" if winner == seat else "losses")
                for seat, one in enumerate(versions)
            )
        for outcome in ("wins", "draws", "losses"):
            for version, total in db.execute(f"SELECT version, {outcome} FROM ladder_ratings"):
                assert total == counted[version, outcome], (version, outcome)
        assert db.execute("SELECT sum(games) FROM ladder_meetings").fetchone() == (2 * len(games),)
        assert db.execute("SELECT fault FROM ladder_sides WHERE fault IS NOT NULL").fetchall() == []
        assert db.execute("SELECT id FROM ladder_games WHERE state != 'finished'").fetchall() == []
        twice = "SELECT team, digest FROM ladder_versions GROUP BY team, digest HAVING count(*) > 1"
        assert db.execute(twice).fetchall() == []
    return len(games)


def run(short):
    random, kills, sent, done = Random(SEED), Counter(), {}, threading.Event()
    with TemporaryDirectory() as folder, Daemon(folder, SETTINGS) as daemon:
        teams = open_ladder(daemon, "Ants", "Bees", "Wasps", "Moths")
        with RunnerProcess(daemon, "--jobs", "2") as runner:
            submitter = threading.Thread(target=keep_submitting, args=(teams, sent, done))
            submitter.start()
            try:
                for victim in random.sample(["daemon", "runner"] * (2 if short else 15), 4 if short else 30):
                    until(lambda: runner.log.count("Playing ") > kills["runner"])
                    time.sleep(random.uniform(0.2, 3))
                    assert runner.process.poll() is None, runner.log
                    if victim == "runner":
                        runner.restart()
                    else:
                        daemon.kill()
                        daemon.start()
                    kills[victim] += 1
            finally:
                done.set()
                submitter.join()
            until(lambda: daemon.api("GET", "/api/ladder")["status"]["settled"] or time.sleep(0.2), 600)
        assert sent
        for (team, version), code in sent.items():
            assert team.tried(version)["state"] == "passed"
            assert ZipFile(io.BytesIO(team.fetch(f"ladder/versions/{version}/code"))).read("bot.py") == code
        games = check_counts(daemon)
    return (
        f"{kills['runner']} kills of the runner and {kills['daemon']} of the daemon:"
        f" {len(sent)} versions kept and tried, {games} rated games counted once"
    )
