"""A final on a disk that fills up: a real one, which is a small tmpfs in a mount namespace."""

import json
import subprocess
import sys
from contextlib import suppress
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

from websockets.sync.client import connect

from marabunta.store.backup import is_whole
from soak.install import hear
from tests.support.daemon import Daemon, until

MEGABYTES = 40
TEAMS = ["Ants", "Bees"]


def run(short):
    command = ["unshare", "--map-root-user", "--mount", sys.executable, "-m", __name__]
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True, timeout=300).stdout.strip()


def fill(disk):
    with suppress(OSError), (disk / "filler").open("ab", buffering=0) as filler:
        while True:
            filler.write(bytes(4096))


def alerts(daemon):
    return daemon.api("GET", "/api/admin/overview")["alerts"]


def backs_up(daemon, file):
    daemon.cli("backup", file, "--replace")
    return is_whole(file)


def lose_a_final_on_a_full_disk(daemon, disk, name):
    """The top seed loses, so that a forgotten result would crown the wrong team."""
    daemon.api("POST", "/api/admin/tournaments/create", {"name": name, "format": "knockout", "teams": TEAMS})
    daemon.api("POST", "/api/admin/tournaments/start", {"name": name})
    with connect(daemon.ws_url, proxy=None) as loser, connect(daemon.ws_url, proxy=None) as winner:
        for team, bot in zip(TEAMS, (loser, winner), strict=True):
            bot.send(json.dumps({"type": "login", "name": team, "bot": True}))
            bot.send(json.dumps({"type": "match.quick", "mode": "arena"}))
        hear(loser, "round.started")
        fill(disk)
        loser.send('{"type": "match.surrender"}')
        hear(winner, "match.resultPending")
    assert any("No space left" in alert for alert in alerts(daemon)), alerts(daemon)


def crowns_the_winner(daemon, name):
    champion = until(lambda: daemon.api("GET", f"/api/tournament?name={name}")["champion"])
    until(lambda: not alerts(daemon))
    return champion == TEAMS[1]


def main(folder):
    (disk := folder / "disk").mkdir()
    subprocess.run(["mount", "-t", "tmpfs", "-o", f"size={MEGABYTES}m", "tmpfs", disk], check=True)
    daemon = Daemon(folder, env={"TMPDIR": str(disk)})
    daemon.state_dir, backup = disk / "state", folder / "backup.zip"
    try:
        with daemon:
            (daemon.state_dir / "replays/official/old.jsonl.gz").write_bytes(Random(1).randbytes(20 * 2**20))
            assert backs_up(daemon, backup), "with less room than the backup takes"
            lose_a_final_on_a_full_disk(daemon, disk, "stopped")
            assert backs_up(daemon, backup), "with no room at all"
            refusal = daemon.cli("backup", disk / "backup.zip", check=False)
            assert "No space left on device" in refusal.stderr, refusal.stderr
        assert "is kept, to be stored at the next start" in daemon.log, daemon.log
        (disk / "filler").unlink()
        with daemon:
            assert crowns_the_winner(daemon, "stopped")
            lose_a_final_on_a_full_disk(daemon, disk, "killed")
            daemon.kill()
            fill(disk)
            daemon.start()
            daemon.cli("matches")  # It is found, though no new file could be written.
            (disk / "filler").unlink()
            assert crowns_the_winner(daemon, "killed")
        fill(disk)
        assert daemon.launch().wait(30) == 1
        assert "disk is full" in daemon.log.splitlines()[-1], daemon.log
        assert "Traceback" not in daemon.log, daemon.log
    finally:
        subprocess.run(["umount", "--lazy", disk], check=True)
    print(f"on a full {MEGABYTES} MB disk, two backups were whole, and results outlived a stop and a kill")


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        main(Path(scratch))
