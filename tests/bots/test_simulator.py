from concurrent.futures import ThreadPoolExecutor
from textwrap import dedent

import pytest

from marabunta.bots.loading import bot_class, entrant
from marabunta.bots.simulator import simulate
from marabunta.bots.simulator.statistics import wilson_interval
from marabunta.match.modes import build_modes
from marabunta.protocol.values import Refusal

MODES = build_modes()


@pytest.fixture
def bot(tmp_path):
    def write(body, name="mine"):
        lines = "".join(f"    {line}\n" for line in dedent(body).strip().splitlines())
        (path := tmp_path / f"{name}.py").write_text(f"from marabunta.bots import Bot\nclass Mine(Bot):\n{lines}")
        return entrant(str(path))

    return write


@pytest.mark.parametrize(("wins", "games", "interval"), [(50, 100, (0.4038, 0.5962)), (0, 10, (0, 0.2775))])
def test_wilsons_interval(wins, games, interval):
    assert wilson_interval(wins, games) == interval


def test_any_executor_gives_the_same_report_and_progress_adds_up():
    def report(seed, executor=None):
        done = []
        found = simulate([entrant("ace")] * 2, 6, seed, executor=executor, on_progress=done.append)
        assert sum(done) == found.games == sum(found.wins) + found.draws
        return found.wins, found.first_wins, found.game_seconds

    with ThreadPoolExecutor(3) as threads:
        assert report(1, threads) == report(1) != report(2)


def test_games_have_a_time_limit_and_level_ones_are_draws(bot):
    report = simulate([bot("pass")] * 2, 1)
    assert (report.bots, report.draws, report.timeouts, report.game_seconds) == (["mine-1", "mine-2"], 1, 1, 300)


@pytest.mark.parametrize(
    ("body", "fault"),
    [
        ("def on_start(self): 1 / 0", "ZeroDivisionError"),
        ("def __init__(self, needless): pass", "TypeError"),
        ("def on_tick(self, vessel): raise SystemExit", "SystemExit"),
        ("def on_tick(self, vessel): vessel.move((0.5, 0))", "a move takes whole numbers"),
        ("def on_tick(self, vessel): vessel.drop_mine(1e300)", "delay"),
    ],
)
@pytest.mark.parametrize("mode", ["arena", "duel", "tactics"])
def test_a_bot_that_raises_loses_that_game(bot, body, fault, mode):
    report = simulate([bot(body), entrant("drifter")], 2, mode=MODES[mode])
    assert (report.wins, report.faults, report.tracebacks[1]) == ([0, 2], [2, 0], None)
    assert fault in report.tracebacks[0]


def test_a_command_that_the_server_calls_invalid_loses_the_game(bot):
    report = simulate([bot("def on_tick(self, vessel): vessel.fire_torpedo((float('nan'), 1))"), "drifter"], 1)
    assert "null is not a number" in report.tracebacks[0]


def test_numpys_numbers_are_numbers(bot):
    body = (
        "def on_tick(self, vessel): import numpy; vessel.fire_laser(numpy.array([1, 2])); vessel.move(numpy.zeros(2))"
    )
    assert simulate([bot(body), entrant("ace")], 1).faults == [0, 0]


@pytest.mark.parametrize(
    "body",
    [
        "def on_deploy(self, vessel, radius): return (radius + 1, 0)",
        "def on_deploy(self, vessel, radius): return (0, 0)",
        "def on_reinforce(self, supplies): return [(1, 'hull', supplies + 1)]",
        "def on_reinforce(self, supplies): return []",
        "def on_tick(self, vessel): vessel.scan()",
    ],
)
def test_by_turns_a_bots_mistake_does_not_stall_the_match(bot, body):
    report = simulate([bot(body)] * 2, 1, mode=MODES["tactics"].changed(max_turns=2))
    assert (report.faults, report.timeouts) == ([0, 0], 1)
    assert report.game_seconds < 60


def test_bots_take_the_seats_in_turn(bot):
    quitter = bot("def on_tick(self, vessel): vessel.self_destruct()")
    report = simulate([quitter, bot("fleet = [(9, 0, 0, 0)]", "idle")], 4)
    assert (report.wins, report.first_wins) == ([0, 4], 2)


@pytest.mark.parametrize(
    ("mode", "entered", "fault"),
    [
        (MODES["duel"], 3, "duel takes 2 bots"),
        (MODES["duo"], 4, "duo takes 2 bots"),
        (MODES["blitz"], 1, "blitz takes 2 to 6 bots"),
        (MODES["arena"].changed(size=(4, 4)), 4, "does not fit"),
    ],
)
def test_an_impossible_series_is_refused(mode, entered, fault):
    with pytest.raises(Refusal, match=fault):
        simulate([entrant("hunter")] * entered, 1, mode=mode)


def test_a_file_saved_on_windows_loads_its_last_bot_and_its_neighbour(tmp_path):
    (tmp_path / "neighbour_of_mine.py").write_text("HULL = 7")
    source = "\ufefffrom marabunta.bots.house import Hunter\nfrom neighbour_of_mine import HULL\n"
    source += "class Base(Hunter): pass\nclass Last(Base): fleet = [(HULL, 0, 0, 0)]\n"
    (path := tmp_path / "my bot.py").write_text(source, encoding="utf-8", newline="\r\n")
    assert bot_class(entrant(str(path))).fleet == [(7, 0, 0, 0)]


@pytest.mark.parametrize(
    ("source", "fault"),
    [
        (b"from marabunta.bots import Bot", "defines no subclass"),
        (b"from marabunta.bots import Bot\nclass Mine(Bot): fleet = (1, 2, 3, 4)", r"but fleet\[0\]: Expected `array`"),
        (b"\nclass Mine(", r"SyntaxError.*line 2"),
        (b"\n\nimport no_such_module", "line 3: ModuleNotFoundError"),
        ("x = 1".encode("utf-16"), "mine.py"),
    ],
)
def test_a_file_that_does_not_load_names_the_cause(tmp_path, source, fault):
    (path := tmp_path / "mine.py").write_bytes(source)
    with pytest.raises(Refusal, match=fault):
        bot_class(entrant(str(path)))
