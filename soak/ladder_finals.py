"""A tournament between submitted bots goes on through `kill -9` of the daemon and of the runner."""

import time
from tempfile import TemporaryDirectory

from marabunta.bots.starters import starter_files
from tests.ladder.league import zip_of
from tests.runner.processes import RunnerProcess, open_ladder
from tests.support.daemon import Daemon, until

SETTINGS = """
[modes.league]
round_seconds = 10
[ladder]
claim_seconds = 2
first_games = 1
most_games = 1
"""
LANGUAGES = {"Ants": "python", "Bees": "javascript", "Wasps": "go"}


def run(short):
    with TemporaryDirectory() as folder, Daemon(folder, SETTINGS) as daemon, RunnerProcess(daemon) as runner:
        teams = open_ladder(daemon, *list(LANGUAGES)[: 1 if short else None])
        for team in teams:
            assert team.tried(team.submit(zip_of(starter_files(LANGUAGES[team.name])), "bot.zip"), 120)["active"]
        daemon.cli("ladder", "freeze")
        entries = ["--from-ladder", "--team", "house:drifter", "--submitted"]
        daemon.cli("tournament", "create", "Finals", "--format", "round-robin", *entries)
        daemon.api("POST", "/api/admin/tournaments/start", {"name": "Finals"})

        def wait_for(text, path, seconds=60):
            until(lambda: text in str(daemon.api("GET", path)) or time.sleep(0.1), seconds)

        wait_for("ROUND_ONGOING", "/api/admin/overview")
        runner.restart()
        wait_for("abandoned", "/api/matches")
        wait_for("ROUND_ONGOING", "/api/admin/overview")
        time.sleep(3)
        daemon.kill()
        daemon.start()
        until(lambda: daemon.api("GET", "/api/tournament?name=Finals")["state"] == "finished" or time.sleep(0.2), 600)
        counted = [game for game in daemon.api("GET", "/api/matches") if game["counts"]]
        assert len(counted) == len(teams) * (len(teams) + 1) // 2
        assert runner.stop() == 0
        assert not {game["ending"] for game in counted} & {"forfeit", "surrender", "abandoned"}, runner.log
    return f"{len(counted)} live games were played to their ends, through a kill of the runner and one of the daemon"
