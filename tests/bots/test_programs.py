import gzip
import json
import time
from itertools import count

import pytest

from marabunta.bots.loading import entrant
from marabunta.bots.manifest import parse_manifest
from marabunta.bots.programs import pipes, process
from marabunta.bots.programs.process import BotFailed, build, launch_here
from marabunta.bots.simulator import simulate
from marabunta.bots.simulator.game import Contender, play
from marabunta.match.modes import build_modes
from marabunta.protocol.values import Refusal
from marabunta.store import notes
from tests.bots.programs import SHORT, alive, kit_bot, program, write

SLEEPER = "subprocess.Popen([sys.executable, '-S', '-c', 'import time; time.sleep(60)'], start_new_session={})"


@pytest.fixture(params=["PolledPipes", "ThreadedPipes"])
def either_pipes(request, monkeypatch):
    monkeypatch.setattr(process, "pipes_of", getattr(pipes, request.param))


def against_drifter(folder, launch=None, clock=time.monotonic, mode=SHORT, **terms):
    players = [Contender("mine", entrant(folder), launch, clock=clock), Contender("drifter", entrant("drifter"))]
    return play(mode, 1, players, "game", **terms)


def notes_of(side):
    return [json.loads(line) for line in gzip.decompress(side.notes).splitlines()]


@pytest.mark.parametrize(
    ("misdeed", "cause"),
    [
        ("1 / 0", "exited with code 1 before it answered tick 3"),
        ("os.kill(os.getpid(), 9)", "killed by signal 9"),
        ("time.sleep(60)", "ran out of time, and had not answered tick 3"),
        ("[print('x' * 999) for _ in iter(int, 1)]", "flooded its output"),
        ("[os.write(2, b'x' * 9999) for _ in iter(int, 1)]", "flooded its output"),
        ("answer['tick'] = 7", "answered tick 3 with a tick.done for tick 7"),
        ("answer['commands'] = [{'vessel': 1, 'command': {'type': 'warp'}}]", "nonsense ($.commands[0].command.type"),
        ("answer['commands'] = [{'vessel': 1, 'command': {'type': 'broadcast', 'message': 'x' * 20000}}]", "bytes at"),
        ("answer['commands'] = float('nan')", "nonsense"),
    ],
)
def test_a_program_that_misbehaves_loses_with_the_cause_and_leaves_no_process(tmp_path, either_pipes, misdeed, cause):
    children = ", ".join(SLEEPER.format(detached) + ".pid" for detached in (False, True))
    code = f"if tick == 3: open('pids', 'w').write(str([os.getpid(), {children}])); print('last words'); "
    code += f"open('ready', 'w'); {misdeed}"
    ticking = count(0, 5 if "out of time" in cause else 0.001)

    def clock():
        """It stands still until the misdeed, however slow the machine is."""
        return next(ticking) if (tmp_path / "ready").exists() else 0

    game = against_drifter(program(tmp_path, code), clock=clock, bank_seconds=12)
    side = game.sides[0]
    assert (game.winner, game.result.ending, side.timed_out) == (1, "surrender", "out of time" in cause)
    assert cause in side.failure
    assert "flooded" in cause or "| last words" in side.details
    assert cause in notes_of(side)[3]["log"]
    pids, deadline = json.loads((tmp_path / "pids").read_text()), time.monotonic() + 30
    while any(map(alive, pids)):
        assert time.monotonic() < deadline


def test_what_a_program_prints_and_draws_is_noted_at_its_tick(tmp_path):
    code = """
    if tick == 2:
        print(json.dumps({"type": "debug", "about": "tick.done"}))
        print("sending", json.dumps(answer))
        print(json.dumps(answer), file=sys.stderr)
    if tick == 4:
        answer |= {"log": "é" * 5000, "draw": [{"type": "mark", "at": [1, 2]}] * 500}
    """
    code += """if tick == 5: answer["draw"] = [{"type": "label", "at": [1, 2], "text": "🐜" * 60}] * 100"""
    game = against_drifter(program(tmp_path, code))
    taken = notes_of(game.sides[0])
    assert [note["tick"] for note in taken] == [note["received"]["tick"] for note in taken] == list(range(10))
    assert [len(note.get("log", "").splitlines()) for note in taken[:4]] == [0, 0, 3, 0]
    assert (len(taken[4]["log"]), len(taken[4]["draw"]), game.sides[0].failure) == (2000, 100, None)
    assert len(taken[5]["draw"]) == 56  # As many as a server's message holds.
    assert b"sending" not in gzip.decompress(game.replay)
    assert b"sending" in gzip.decompress(game.replay_with_notes)


def test_notes_end_at_their_limit_and_say_so(tmp_path, monkeypatch):
    monkeypatch.setattr(notes, "MOST_BYTES", 3000)
    taken = notes_of(against_drifter(program(tmp_path)).sides[0])
    assert 1 < len(taken) < 10
    assert taken[-1]["log"] == notes.FULL


def test_notes_go_on_after_a_crash_tore_their_file(tmp_path):
    replay = tmp_path / "match.jsonl.gz"
    notes.NoteFiles(replay).append({"../ada": b"one\n"})
    with notes.notes_path(replay, "../ada").open("ab") as file:
        file.write(gzip.compress(b"lost\n")[:-9])
    files = notes.NoteFiles(replay)
    files.append({"../ada": b"two\n"})
    files.append({"../ada": b"three\n"})
    with notes.notes_path(replay, "../ada").open("rb") as file:
        assert b"".join(notes.note_lines(file)) == b"one\ntwo\nthree\n"


def test_full_pipes_both_ways_are_no_deadlock(tmp_path, either_pipes):
    echo = "import os\nfor piece in iter(lambda: os.read(0, 4096), b''): os.write(1, piece)"
    child = process.ProcessTree(["python", "-S", "-c", echo], tmp_path, {}, launch_here)
    sent, back = bytes(range(256)) * 4096, b""
    child.pipes.write(sent)
    while len(back) < len(sent):
        back += b"".join(piece for _, piece in child.pipes.read(5))
    child.close()
    assert back == sent


@pytest.mark.parametrize(
    ("terms", "cause"),
    [({"bank_seconds": 1}, "ran out of time"), ({"think_seconds": 1}, "1 s in all"), ({"bank_seconds": 60}, None)],
)
def test_slow_ticks_add_up(tmp_path, terms, cause):
    ticking = count(0, 0.3)
    failure = against_drifter(program(tmp_path), clock=lambda: next(ticking), **terms).sides[0].failure
    assert cause in failure if cause else failure is None


def test_a_program_gets_its_parameters_and_fleet_and_no_key(tmp_path, monkeypatch):
    monkeypatch.setenv("MARABUNTA_KEY", "secret")
    code = "print(os.environ['MARABUNTA_PARAMS'], os.environ.get('MARABUNTA_KEY'))"
    game = against_drifter(entrant(program(tmp_path, code, "fleet = [[1, 2, 3, 4]]"), depth=3))
    assert game.sides[0].log.startswith('{"depth": 3} None\n')
    assert game.result.players[0].fleet == [(1, 2, 3, 4)]


def test_with_a_launcher_none_of_a_kit_bots_code_runs_in_this_process(tmp_path):
    body = """
    @classmethod
    def fleet_for(cls, rules): return [(rules.fleet_vessels, 0, 0, 0)]
    def on_tick(self, vessel): print("no line end", end=""); vessel.self_destruct()
    """
    folder, launched = kit_bot(tmp_path, body, "import os; open('pid', 'w').write(str(os.getpid()))"), []

    def launch(*args, **options):
        launched.append(launch_here(*args, **options))
        return launched[-1]

    game = against_drifter(folder, launch)
    assert [child.pid for child in launched] == [int((tmp_path / "pid").read_text())]
    assert (game.result.ending, game.sides[0].failure, game.sides[0].log) == ("elimination", None, "no line end\n")
    assert game.result.players[0].fleet == [(SHORT.rules.fleet_vessels, 0, 0, 0)]


def test_a_launchers_own_fault_is_no_loss(tmp_path):
    def launch(*args, **options):
        raise OSError("no sandbox")

    with pytest.raises(OSError, match="no sandbox"):
        against_drifter(program(tmp_path), launch)


def test_a_program_that_closes_its_output_is_not_waited_for(tmp_path):
    assert (
        "closed its standard output"
        in against_drifter(program(tmp_path, "os.close(1); time.sleep(60)")).sides[0].failure
    )


def test_a_command_that_is_missing_is_named(tmp_path):
    failure = against_drifter(write(tmp_path, bot_toml='run = ["no-such-runtime"]')).sides[0].failure
    assert failure.startswith("no-such-runtime could not be started")


def test_programs_do_not_play_by_turns(tmp_path):
    with pytest.raises(Refusal, match="played by turns"):
        simulate([program(tmp_path), "ace"], 1, mode=build_modes()["tactics"])


@pytest.mark.parametrize(
    ("code", "fault"),
    [("print('oops'); raise SystemExit(2)", r"(?s)code 2.*\| oops"), ("import time; time.sleep(60)", "more than")],
)
def test_a_build_that_fails_gives_its_log(tmp_path, code, fault):
    folder = program(tmp_path, toml=f"build = {json.dumps(['python', '-S', '-c', code])}")
    with pytest.raises(BotFailed, match=fault):
        build(entrant(folder), seconds=0.2 if "sleep" in code else 30)


def test_a_manifest_saved_on_windows_reads_the_same():
    text = 'run = ["node", "bot.mjs"]\n\nmode = "league"\n'
    assert parse_manifest(text.replace("\n", "\r\n").encode("utf-8-sig")) == parse_manifest(text.encode())


@pytest.mark.parametrize(
    ("content", "fault"),
    [
        (b'run = "node bot.mjs"', "run: Expected `array.*list of words"),
        (b"run = []", "run: "),
        (b'run = ["a\\u0000"]', r"run\[0\]"),
        (b'Run = ["node"]', "unknown field `Run`"),
        (b'run = ["a"]\nkit = "b.py"', "not both"),
        (b"fleet = [[1, 2, 3]]", r"fleet\[0\]"),
        (b"run = [", "bot.toml: "),
        (b"run = " + b"[" * 5000, "nested too deeply"),
        ('run = ["a"]'.encode("utf-16"), "save it as UTF-8"),
    ],
)
def test_a_bad_manifest_names_the_cause(content, fault):
    with pytest.raises(Refusal, match=fault):
        parse_manifest(content)
