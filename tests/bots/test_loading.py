import sys
from bdb import BdbQuit
from concurrent.futures import ThreadPoolExecutor
from types import ModuleType

import pytest

from marabunta.bots import Bot
from marabunta.bots.loading import bot_class, entrant
from marabunta.bots.simulator import simulate
from marabunta.bots.simulator.game import Contender, play
from marabunta.protocol.values import Refusal
from tests.bots.programs import SHORT, kit_bot, write

OBEYS = "def on_tick(self, vessel):\n    {}\n    if brain.QUITS: vessel.self_destruct()"


class Tunable(Bot):
    quits, rate, depth, style = False, 0.5, 2, "bold"

    def on_tick(self, vessel):
        if self.quits:
            vessel.self_destruct()


@pytest.mark.parametrize(
    ("head", "in_tick", "place"),
    [
        ("import brain", "pass", "."),
        ("", "import brain", "."),
        ("", "import importlib; brain = importlib.import_module('brain')", "."),
        ("from parts import brain", "pass", "parts"),
        ("import sys, os; sys.path.insert(0, os.path.dirname(__file__) + '/lib')", "import brain", "lib"),
    ],
)
@pytest.mark.parametrize("threads", [0, 2])
def test_each_bot_has_its_own_modules(tmp_path, head, in_tick, place, threads):
    for name, quits in (("old", True), ("new", False)):
        write(kit_bot(tmp_path / name, OBEYS.format(in_tick), head) / place, brain_py=f"QUITS = {quits}")
    path = sys.path.copy()
    with ThreadPoolExecutor(2) as pool:
        bots = [tmp_path / "old/bot.py", tmp_path / "new"]
        report = simulate(bots, 4, mode=SHORT, executor=pool if threads else None)
    assert (report.wins, report.tracebacks) == ([0, 4], [None, None])
    assert (sys.path, "brain" in sys.modules) == (path, False)


def test_a_module_of_the_calling_script_is_not_the_bots(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "brain", ours := ModuleType("brain"))
    ours.__file__, ours.QUITS = str(tmp_path / "brain.py"), False
    folder = kit_bot(tmp_path / "bot", OBEYS.format("pass"), "import brain", brain_py="QUITS = True")
    assert simulate([folder, "drifter"], 1, mode=SHORT).wins == [0, 1]
    assert sys.modules["brain"] is ours


def test_no_state_passes_between_seats_or_games(tmp_path):
    body = "def on_start(self):\n    brain.STARTS.append(1)\n    assert brain.STARTS == [1]"
    folder = kit_bot(tmp_path, body, "import brain", brain_py="STARTS = []")
    assert simulate([folder, folder], 3, mode=SHORT).faults == [0, 0]


def test_a_class_takes_parameters():
    assert simulate([entrant(Tunable, quits=True), Tunable], 2, mode=SHORT).wins == [0, 2]
    tuned = bot_class(entrant(Tunable, rate=1, depth=3, style=7, fleet=[[1, 2, 3, 4]]))
    assert (tuned.rate, tuned.depth, tuned.style, tuned.fleet) == (1.0, 3, "7", [(1, 2, 3, 4)])
    assert (Tunable.rate, Tunable.fleet) == (0.5, ())


@pytest.mark.parametrize(
    ("params", "fault"),
    [
        ({"rat": 1}, "no class attribute rat to set; it has depth, fleet, quits, rate, style"),
        ({"on_tick": 1}, "no class attribute on_tick"),
        ({"rate": "fast"}, "rate is like 0.5, and can't be 'fast'"),
        ({"fleet": [[1, 2]]}, r"fleet\[0\]"),
    ],
)
def test_a_wrong_parameter_is_refused(params, fault):
    with pytest.raises(Refusal, match=fault):
        simulate([entrant(Tunable, **params), "ace"], 1)


def test_a_folder_says_which_file_fleet_and_mode(tmp_path):
    source = "from marabunta.bots.house import Ace\nclass Mine(Ace): pass"
    write(tmp_path, a_py="", b_py=source)
    with pytest.raises(Refusal, match=r"needs a bot\.toml"):
        entrant(tmp_path)
    write(tmp_path, bot_toml='kit = "b.py"\nfleet = [[1, 1, 1, 1]]\nmode = "chess"')
    assert bot_class(entrant(tmp_path)).fleet_for(SHORT.rules) == [(1, 1, 1, 1)]
    with pytest.raises(Refusal, match="the modes are"):
        simulate([tmp_path, "ace"], 1)
    with pytest.raises(Refusal, match="the folder has no file"):
        entrant(write(tmp_path / "inner", bot_toml='kit = "../b.py"'))


@pytest.mark.parametrize(
    ("hang", "in_thread"),
    [
        ("while True: pass", False),
        ("while True: pass", True),
        ("while True: vessel.nearest_enemy()", False),
        ("import time; time.sleep(60)", False),
        ("while True:\n        try: sum(range(99999))\n        except: pass", False),
    ],
)
def test_a_bot_that_hangs_loses_and_is_named_with_its_line(tmp_path, hang, in_thread):
    players = [
        Contender("mine", entrant(kit_bot(tmp_path, f"def on_tick(self, vessel):\n    {hang}"))),
        Contender("a", entrant("ace")),
    ]
    with ThreadPoolExecutor(1) as pool:
        run = (lambda *args, **terms: pool.submit(play, *args, **terms).result()) if in_thread else play
        game = run(SHORT, 1, players, "game", bank_seconds=1)
    assert (game.winner, game.sides[0].timed_out, sys.gettrace()) == (1, True, None)
    assert game.sides[0].failure.endswith(tuple(f"bot.py, line {line}" for line in (5, 6, 7)[: hang.count("\n") + 1]))


def test_quitting_the_debugger_stops_the_run(tmp_path):
    body = (
        "def on_tick(self, vessel): import io, pdb; pdb.Pdb(stdin=io.StringIO('q'), stdout=io.StringIO()).set_trace()"
    )
    with pytest.raises(BdbQuit):
        simulate([kit_bot(tmp_path, body), "ace"], 3, mode=SHORT)
