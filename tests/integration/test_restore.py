"""Bots that are left running while the real daemon is restored from a backup."""

import shutil

from tests.bots.programs import kit_bot, program
from tests.bots.served import sent_in, served_events
from tests.integration.test_workbench import BRISK
from tests.support.daemon import Daemon, until

SCANS = """
open('heard', 'a').write(f'{{tick}} ')
while tick == 3 and not os.path.exists('{go}'): time.sleep(0.01)
answer['commands'] = [{{'vessel': 1, 'command': {{'type': 'scan_radar'}}}}]
"""


def test_a_program_and_a_kit_bot_play_again_the_game_that_they_saw_end(tmp_path):
    ada = program(tmp_path / "ada", SCANS.format(go=tmp_path / "go"))
    bob = kit_bot(tmp_path / "bob", "def on_tick(self, vessel):\n    vessel.scan()")
    with Daemon(tmp_path, BRISK) as daemon:
        daemon.api("POST", "/api/admin/keys/add", {"names": ["ada", "bob"]})
        cup = {"name": "cup", "format": "knockout", "teams": ["ada", "bob"], "mode": "league", "bestOf": 3}
        daemon.api("POST", "/api/admin/tournaments/create", cup)
        daemon.api("POST", "/api/admin/tournaments/start", {"name": "cup"})

        def commands():
            (game,) = until(lambda: daemon.api("GET", "/api/matches"))
            until(lambda: {"ada", "bob"} <= set(on_the_bench()))
            changes = served_events(daemon, game["id"])
            return {(tick, change.vessel) for tick, change in changes if hasattr(change, "command")}

        def on_the_bench():
            rooms = daemon.api("GET", "/api/admin/overview")["matches"]
            return [player for room in rooms if room["kind"] == "bench" for player in room["players"]]

        with sent_in(daemon, ada, "ada", matches=9), sent_in(daemon, bob, "bob", matches=9):
            until(lambda: (ada / "heard").exists() and " 3 " in (ada / "heard").read_text())
            daemon.api("POST", "/api/admin/tournaments/pause", {"name": "cup"})  # So this stays their last game.
            daemon.cli("backup", tmp_path / "backup.zip")
            (tmp_path / "go").touch()
            first = commands()
            daemon.stop()
            shutil.rmtree(daemon.state_dir)
            daemon.cli("backup", tmp_path / "backup.zip", "--restore")
            daemon.start()
            again = commands()
    assert len({vessel for tick, vessel in first if tick > 4}) > 1
    assert {vessel for tick, vessel in again if tick > 4} == {vessel for tick, vessel in first if tick > 4}
