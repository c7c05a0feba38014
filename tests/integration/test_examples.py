"""The files in examples/, and what docs/bots.md and docs/tactics.md tell their readers to type."""

import re
import runpy
import shlex
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import msgspec
import pytest
from pytest_twisted import ensureDeferred

from marabunta import bots
from marabunta.bots.house import HOUSE_BOTS
from marabunta.bots.loading import Entrant, bot_class, entrant
from marabunta.bots.manifest import parse_manifest
from marabunta.bots.simulator import simulate
from marabunta.match.modes import build_modes
from marabunta.protocol.codec import decode
from marabunta.protocol.notices import TurnChanged
from tests.cli.game_commands import marabunta  # noqa: F401
from tests.support.daemon import BIN, PATIENCE, Daemon

ROOT = Path(__file__).parents[2]
FIRST_BOT = ROOT / "examples/first_bot.py"
PAGES = "bots.md", "tactics.md", "workbench.md"
BOTS_PAGE, TACTICS_PAGE, WORKBENCH_PAGE = ((ROOT / "docs" / name).read_text() for name in PAGES)
SHORT_BATTLES = """
[rules]
torpedo_damage = 200
max_asteroids = 0
max_resources = 0
[modes.arena]
size = [10, 10]
wait_seconds = 0.1
sparring_seconds = 0
[modes.league]
round_seconds = 0.5
wait_seconds = 0
countdown_seconds = 0
intermission_seconds = 0
[modes.tactics]
size = [14, 14]
seats = 2
wait_seconds = 0
countdown_seconds = 0
intermission_seconds = 0
max_turns = 1
"""


def blocks(page, language):
    return re.findall(f"```{language}\n(.*?)```", page, re.DOTALL)


def typed(page, *commands):
    lines = [shlex.split(line)[1:] for block in blocks(page, "sh") for line in block.splitlines()]
    return [args for args in lines if args[0] in commands]


@pytest.fixture(scope="module")
def daemon(tmp_path_factory):
    with Daemon(tmp_path_factory.mktemp("examples"), SHORT_BATTLES, args=["--sparring"]) as daemon:
        yield daemon


def output_of(*command):
    done = subprocess.run(command, capture_output=True, text=True, timeout=PATIENCE, cwd=ROOT)
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout


def test_the_first_bot_beats_the_hunter_in_the_simulator():
    report = simulate([entrant(str(FIRST_BOT)), entrant("hunter")], 10)
    assert (report.wins[0] > 5, report.faults, report.timeouts) == (True, [0, 0], 0)


@ensureDeferred
async def test_the_first_bot_wins_from_a_servers_seat(serve, monkeypatch):
    monkeypatch.setitem(HOUSE_BOTS, "first", bot_class(entrant(str(FIRST_BOT))))
    server = await serve()
    ada = await server.login("ada")
    await ada.do("match.create", mode="blitz", seats=2, fleet=[[1, 0, 0, 0]])
    await ada.do("match.addBot", bot="first")
    await ada.do("match.start")
    await server.advance(96)
    assert (await ada.expect("match.ended"))["result"]["winner"] == "house:first"


@pytest.mark.parametrize(
    ("page", "ending"),
    [(BOTS_PAGE, "elimination|points|time"), (TACTICS_PAGE, "elimination|points|time")],
    ids=["league", "tactics"],
)
def test_the_first_bot_finishes_a_battle_over_the_network(daemon, page, ending):
    (args,) = typed(page, "bot")
    said = output_of(BIN / "marabunta", *args, "--url", daemon.ws_url, "--matches", "1")
    match, team = re.search(rf"Match (\w+): \w+ \(({ending})\)\n", said)[1], said.split()[0]
    (player,) = [one for one in daemon.api("GET", f"/api/matches/{match}")["players"] if one["name"] == team]
    assert player["bot"]


@ensureDeferred
async def test_the_plain_bot_wins_on_the_classic_protocol(serve):
    server = await serve(SHORT_BATTLES)
    (target,) = await server.enlist("Target")
    command = [sys.executable, ROOT / "examples/plain_bot.py", "Plain", server.url.replace("http", "ws") + "/ws"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True) as process:
        try:
            await server.until(lambda: getattr(server.lobby.registry.seat_of.get("Plain"), "connected", False))
            await server.advance(0.1)
            await server.until(lambda: launched(server))
            await server.advance(1)
            await server.until(lambda: process.poll() is not None)
        finally:
            process.kill()
        assert process.stdout.read() == "won\n"
    await target.expect("end")


def launched(server):
    return any(match.record.world.torpedoes for match in server.lobby.registry.place_of.values())


def test_the_pages_commands_run(marabunta, tmp_path, monkeypatch):  # noqa: F811
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    commands = typed(BOTS_PAGE + TACTICS_PAGE, "simulate", "replay")
    assert len(commands) == 3
    for args in commands:
        done = marabunta(*args)
        assert (done.error, done.err, "first_bot" in done.out) == (None, "", True)


def test_the_workbenchs_commands_and_messages(marabunta, tmp_path, monkeypatch):  # noqa: F811
    monkeypatch.chdir(tmp_path)
    for args in typed(WORKBENCH_PAGE, "new", "simulate", "compare"):
        done = marabunta(*args, *([] if args[0] == "new" else ["--seconds", 3, "--games", 2, "--jobs", 1]))
        assert (done.error, done.err, "ants" in done.out) == (None, "", True)
    assert len(decode(blocks(WORKBENCH_PAGE, "json")[0]).draw) == 3
    assert parse_manifest(blocks(WORKBENCH_PAGE, "toml")[0].encode()).mode == "league"


def test_optuna_tunes_a_class():
    said = subprocess.run([sys.executable, ROOT / "examples/tune.py", "2", "1"], capture_output=True, text=True).stdout
    assert re.fullmatch(r"\{'scan_every': [\d.]+, 'fire_within': \d+\} (better|worse|same) [+-]\d+ Elo\n", said)


def test_the_pages_code_runs(tmp_path, capsys):
    (first, *others), (script,) = blocks(BOTS_PAGE, "python"), blocks(WORKBENCH_PAGE, "python")
    assert FIRST_BOT.read_text().endswith(first)
    for number, (source, mode) in enumerate(zip(others, ("arena", "tactics"), strict=True)):
        shown = Entrant(f"shown{number}", str(tmp_path / "shown.py"), source.encode())
        report = simulate([shown, entrant("ace")], 1, mode=build_modes()[mode])
        assert (report.tracebacks, report.timeouts) == ([None, None], 0)
    (tmp_path / "script.py").write_text(script)
    runpy.run_path(str(tmp_path / "script.py"), run_name="__main__")
    assert capsys.readouterr().out == "[4, 0]\n"


def test_the_page_names_every_house_bot_and_method():
    methods = [name for kind in (bots.Bot, bots.Vessel, bots.Session) for name in vars(kind) if name[0] != "_"]
    assert [name for name in [*HOUSE_BOTS, *methods] if f"`{name}" not in BOTS_PAGE + WORKBENCH_PAGE] == []


def test_the_tactics_page_shows_real_messages_and_the_defaults():
    assert len([decode(message) for message in re.findall(r"`(\{.*?\})`", TACTICS_PAGE)]) == 4
    assert msgspec.json.decode(blocks(TACTICS_PAGE, "json")[0], type=TurnChanged).turn.player == "ada"
    assert build_modes(tables=tomllib.loads(blocks(TACTICS_PAGE, "toml")[0])["modes"]) == build_modes()
