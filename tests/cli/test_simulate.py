import json
import os
import shlex
import signal
import subprocess
import sys

import pytest

from marabunta.bots.house import Sapper
from tests.bots.programs import alive, program
from tests.cli.game_commands import marabunta  # noqa: F401
from tests.support.daemon import BIN, PATIENCE, until

FAULTY = """
from marabunta.bots.house import Ace

class Faulty(Ace):
    def on_start(self):
        super().on_start()
        print("thinking aloud")
        if self.random.random() < 0.5:
            raise LookupError("no plan")
"""


@pytest.fixture
def simulate(marabunta):  # noqa: F811
    return lambda *args: marabunta("simulate", *args)


@pytest.fixture
def faulty(tmp_path):
    (path := tmp_path / "faulty.py").write_text(FAULTY)
    return path


def figures(done):
    assert done.error is None
    report = json.loads(done.out)
    assert report.pop("wall_seconds") > 0
    return report


def test_the_table(simulate):
    lines = simulate("hunter", "ace", "--games", 4, "--jobs", 1, "--size", "20x20x20").out.splitlines()
    assert [line.split() for line in lines[1:3]] == [
        ["hunter", "0", "0.0%", "0.0%", "to", "49.0%"],
        ["ace", "4", "100.0%", "51.0%", "to", "100.0%"],
    ]
    assert lines[3].startswith("4 games, 0 drawn, 0 at the time limit")


def test_the_same_seed_gives_the_same_report_for_any_jobs_and_one_traceback(simulate, faulty):
    alone, shared = (simulate(faulty, "hunter", "--games", 8, "--seed", 3, "--jobs", jobs, "--json") for jobs in (1, 3))
    report = figures(alone)
    assert figures(shared) == report
    assert (report["games"], report["draws"], report["wins"][1]) == (8, 0, report["faults"][0])
    assert 1 < report["faults"][0] < 8
    assert shared.err.count('raise LookupError("no plan")') == 1


def test_a_dask_cluster_plays_the_same_games(simulate, faulty):
    from distributed import LocalCluster

    args = faulty, "hunter", "--games", 6, "--json"
    local = {"host": "127.0.0.1", "protocol": "tcp", "dashboard_address": "127.0.0.1:0"}
    with LocalCluster(n_workers=1, threads_per_worker=1, **local) as cluster:
        remote = simulate(*args, "--dask", cluster.scheduler_address)
    remote.out = remote.out.replace("thinking aloud\n", "")  # The worker shares this test's terminal.
    assert figures(remote) == figures(simulate(*args, "--jobs", 1))


def test_each_game_that_was_lost_or_crashed_comes_with_the_command_that_plays_it_again(simulate, faulty):
    done = simulate(faulty, "hunter", "--games", 6, "--jobs", 1, "--seed", 3, "--size", "30x30", "--latency-ms", "5,0")
    commands = [shlex.split(line)[2:] for line in done.out.splitlines() if line.startswith("  marabunta simulate")]
    numbers = [int(command[-1]) for command in commands]
    assert f"faulty failed in {len(numbers)} games ({str(numbers)[1:-1]}), and lost them" in done.err
    for number, command in zip(numbers, commands, strict=True):
        assert figures(simulate(*command, "--json"))["crashed"] == [[number], []]


def test_all_against_all_with_a_parameter_for_one(simulate):
    args = "drifter", "ace", "ace", "--table", "--games", 2, "--jobs", 1, "--param", "3:fleet=[[0,0,0,0]]"
    table = json.loads(simulate(*args, "--size", "20x20", "--seconds", 30, "--json").out)
    assert (table["bots"], table["wins"][1], table["scores"][1]) == (["drifter-1", "ace-2", "ace-3"], [2, 0, 2], 1)
    assert simulate(*args, "--seconds", 30).out.splitlines()[1].split()[:2] == ["ace-2", "100.0%"]


def test_one_ctrl_c_stops_a_run_and_its_programs(tmp_path):
    folder = program(tmp_path, "open(f'{os.getpid()}.pid', 'w'); time.sleep(60)")
    command = [BIN / "marabunta", "simulate", folder, "ace", "--jobs", "2"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, start_new_session=True) as process:
        until(lambda: len(list(folder.glob("*.pid"))) == 2)
        os.killpg(process.pid, signal.SIGINT)
        assert (process.communicate(timeout=PATIENCE)[1], process.returncode) == ("marabunta: stopped\n", 130)
    until(lambda: not any(alive(int(file.stem)) for file in folder.glob("*.pid")))


def test_a_mode_from_a_servers_settings(simulate, tmp_path):
    (config := tmp_path / "server.toml").write_text('[modes.nap]\nlike = "duel"\nmax_rounds = 2\nround_seconds = 1')
    done = simulate("drifter", "drifter", "--games", 1, "--mode", "nap", "--config", config, "--json")
    assert figures(done).items() >= {"draws": 1, "timeouts": 1, "game_seconds": 14}.items()


@pytest.mark.parametrize(
    ("args", "fault"),
    [
        (["hunter"], "arena takes 2 to 128 bots"),
        (["hunter", "huntress"], "huntress is neither a file nor a house bot"),
        (["ace", "ace", "--mode", "chess"], "the modes are arena, league, duel"),
        (["ace", "ace", "--param", "3:a=1"], "with N up to 2"),
        (["ace", "ace", "--latency-ms", "slow"], "takes milliseconds"),
        (["ace", "ace", "--debug"], "add --game N"),
        (["ace", "ace", "--rerun", "x"], "takes one bot"),
        (["ace", "ace", "--size", "50"], "2 to 4 axes"),
        (["ace", "ace", "--size", "3x3"], "4 to 10000 cells"),
        (["ace", "ace", "--size", "5x5", "--mode", "duel"], "--size 5x5: a fair map"),
        (["ace", "ace", "--replays", f"{os.devnull}/games"], "can't write replays"),
    ],
)
def test_a_mistake_gets_its_cause(simulate, args, fault):
    assert fault in simulate(*args).error


def test_a_bot_that_kills_its_process(simulate, tmp_path):
    source = "import os\nfrom marabunta.bots import Bot\nclass Crash(Bot):\n def on_start(self): os._exit(1)"
    (path := tmp_path / "crash.py").write_text(source)
    assert "a process died" in simulate(path, "ace", "--jobs", 2).error


def test_a_fleet_that_is_cut_down_to_the_budget_is_pointed_out(simulate, tmp_path):
    (path := tmp_path / "big.py").write_text(
        "from marabunta.bots import Bot\nclass Big(Bot): fleet = [(9, 9, 0, 0)] * 2"
    )
    assert simulate(path, "ace", "--games", 1).err == "In arena, with 25 points, big's fleet is [(9, 9, 0, 0)]\n"


def test_a_refusal_in_a_worker_keeps_its_cause(simulate, tmp_path):
    done = simulate(program(tmp_path), "ace", "--mode", "tactics", "--games", 2, "--jobs", 2)
    assert "is a program, and tactics is played by turns" in done.error


@pytest.mark.parametrize("game", [0, 1])
def test_break_at_stops_the_first_bot_and_not_its_rival(simulate, monkeypatch, game):
    stops = []
    monkeypatch.setattr(sys, "breakpointhook", lambda: stops.append(type(sys._getframe(1).f_locals["bot"]).__mro__))
    simulate("sapper", "queen", "--mode", "league", "--seconds", 2, "--game", game, "--break-at", 5)
    assert [Sapper in kinds for kinds in stops] == [True]
