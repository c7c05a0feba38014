"""A tournament between submitted bots, with a real daemon and runner."""

from tests.runner.processes import RunnerProcess, idler, open_ladder
from tests.support.daemon import Daemon, until

SETTINGS = """
[modes.league]
round_seconds = 6
[ladder]
first_games = 1
most_games = 1
claim_seconds = 2
"""
KIT_BOT = b"from marabunta.bots import Bot\nclass Mine(Bot):\n    fleet = [(1, 1, 1, 1)]\n"
CRASHES_WHEN_LIVE = "assert 'ladder-' in first or message['tick'] < 50"


def test_a_game_whose_runner_dies_is_played_again_and_a_bot_that_crashes_loses(tmp_path):
    with Daemon(tmp_path, SETTINGS) as daemon, RunnerProcess(daemon, "--jobs", "1") as runner:
        ants, bees = open_ladder(daemon, "Ants", "Bees")
        ants.submit(KIT_BOT)
        bees.submit(idler(CRASHES_WHEN_LIVE))
        assert (ants.tried(1)["active"], bees.tried(1)["active"]) == (True, True)
        daemon.api("POST", "/api/admin/ladder/freeze")
        daemon.api("POST", "/api/admin/tournaments/create", {"name": "Cup", "format": "knockout", "submitted": True})
        daemon.api("POST", "/api/admin/tournaments/start", {"name": "Cup"})
        until(lambda: "ROUND_ONGOING" in str(daemon.api("GET", "/api/admin/overview")))
        runner.restart()
        assert until(lambda: daemon.api("GET", "/api/tournament?name=Cup")["champion"]) == "Ants"
        final, lost = daemon.api("GET", "/api/matches")
        assert (lost["ending"], lost["counts"]) == ("abandoned", False)
        players = {one["name"]: one for one in daemon.api("GET", f"/api/matches/{final['id']}")["players"]}
        assert (players["Ants"]["fleet"], players["Bees"]["status"]) == ([[1, 1, 1, 1]], "surrendered")
        assert b"AssertionError" in bees.fetch(f"matches/{final['id']}/notes")
