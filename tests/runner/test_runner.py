"""A real daemon, runner and sandboxes. Each bot that misbehaves aims only at those, and stops by itself."""

import json
import os
import subprocess

import pytest

from marabunta.bots.starters import starter_files
from tests.ladder.league import zip_of
from tests.runner.processes import RunnerProcess, idler, open_ladder
from tests.support.daemon import BIN, Daemon, until

SETTINGS = """
[modes.league]
round_seconds = 2
[ladder]
first_games = 1
most_games = 1
memory_megabytes = 150
scratch_megabytes = 2
processes = 24
"""
TRIES = {
    "port": ("socket.create_connection(('127.0.0.1', {port}), 2)", "Network is unreachable"),
    "state": ("open('{state}/keys.json')", "No such file or directory: '{state}/keys.json'"),
    "cache": ("os.listdir('{cache}/packages')", "No such file or directory: '{cache}/packages'"),
    "memory": ("a = [b'x' * 10**7 for _ in range(60)]; time.sleep(5); 1 / 0", "more than 150 MB of memory"),
    "processes": ("os.system('for _ in $(seq 200); do sleep 5 & done; wait'); 1 / 0", "more than 24 processes"),
    "output": ("[print('x' * 1000) for _ in range(100_000)]; 1 / 0", "flooded its output"),
    "scratch": ("open('/tmp/bot/big', 'wb').write(bytes(10**7)); 1 / 0", "filled its scratch folder, which holds 2 MB"),
}


@pytest.fixture(scope="module")
def daemon(tmp_path_factory):
    with Daemon(tmp_path_factory.mktemp("ladder"), SETTINGS) as daemon:
        yield daemon


@pytest.fixture(scope="module")
def runner(daemon):
    with RunnerProcess(daemon, "--jobs", "1") as runner:
        yield runner
        assert runner.stop() == 0, runner.log
        assert "could not be played" not in runner.log


def submit(daemon, team, *args):
    command = [BIN / "marabunta", "submit", *args, "--url", daemon.ws_url, "--team", team.lower()]
    return subprocess.run([*command, "--key", daemon.keys[team]], capture_output=True, text=True, timeout=60)


def test_each_bot_that_misbehaves_fails_alone_with_the_cause_in_its_log(daemon, runner):
    places = {"port": daemon.port, "state": daemon.state_dir, "cache": runner.cache}
    *rogues, honest = open_ladder(daemon, *TRIES, "honest")
    for team in rogues:
        team.submit(idler(TRIES[team.name][0].format(**places)))
    for team in rogues:
        assert team.tried(1)["state"] == "failed"
        assert TRIES[team.name][1].format(**places) in team.call("versions/1/log")["log"]
    assert honest.tried(honest.submit(idler()))["active"]


def test_a_bot_finds_no_file_of_its_rivals_and_each_has_its_own_log_and_notes(daemon, runner):
    thief, victim = open_ladder(daemon, "thief", "victim")
    look = "print('found', [path for root in ('/tmp/bot', '/proc/*/cwd') for path in glob.glob(root + '/prize.py')])"
    thief.tried(thief.submit(idler(look)))
    victim.tried(victim.submit(idler(look), "prize.py"))
    game = thief.call("challenge", b'{"opponent": "victim"}')["id"]
    until(lambda: any(one["id"] == game and one["state"] == "finished" for one in thief.call("games")))
    assert set(thief.call(f"games/{game}/log")["log"].splitlines()[:-1]) == {"found []"}
    assert "/tmp/bot/prize.py" in victim.call(f"games/{game}/log")["log"]
    assert json.loads(thief.fetch(f"matches/{game}/notes").splitlines()[0])["log"] == "found []"


@pytest.mark.parametrize("language", ["python", "javascript", "go"])
def test_each_starter_passes_its_trial(daemon, runner, language):
    (team,) = open_ladder(daemon, language)
    version = team.submit(zip_of(starter_files(language)), "bot.zip")
    assert team.tried(version, 120)["active"], team.call("versions/1/log")


def test_submit_tells_the_outcome_and_goes_back(daemon, runner, tmp_path):
    open_ladder(daemon, "Ants")
    (tmp_path / "main.py").write_bytes(idler())
    manifest = 'run = ["python3", "built.py"]\nbuild = ["sh", "-c", "{}"]'
    (tmp_path / "bot.toml").write_text(manifest.format("cp main.py built.py"))
    assert "Version 1 passed its trial game, and is now active" in submit(daemon, "Ants", tmp_path).stdout
    assert not (tmp_path / "built.py").exists()

    (tmp_path / "bot.toml").write_text(manifest.format(f"echo oops; cat {daemon.state_dir}/keys.json"))
    failed = submit(daemon, "Ants", tmp_path)
    assert (failed.returncode, "| oops" in failed.stdout, "No such file" in failed.stdout) == (1, True, True)
    assert "Version 2 failed: the build exited with code 1. Version 1 stays active." in failed.stdout
    assert "failed its trial game" in submit(daemon, "Ants", "--version", "2").stderr
    assert json.loads(submit(daemon, "Ants", "--version", "1", "--json").stdout)["active"]


def test_a_kit_bot_runs_only_in_the_sandbox(daemon, runner, tmp_path):
    (team,) = open_ladder(daemon, "kit")
    code = f"from marabunta.bots import Bot\nopen('{tmp_path}/ran', 'w')\nclass Mine(Bot): pass"
    assert team.tried(team.submit(code.encode()))["state"] == "failed"
    assert not (tmp_path / "ran").exists()


def test_without_bubblewrap_the_runner_says_why_and_stops(daemon, tmp_path):
    environment = os.environ | {"PATH": str(BIN), "CACHE_DIRECTORY": str(tmp_path)}
    command = [BIN / "marabunta", "runner", "--state-dir", daemon.state_dir]
    done = subprocess.run(command, env=environment, capture_output=True, text=True, timeout=30)
    assert (done.returncode, "bubblewrap is not installed" in done.stderr) == (1, True)
