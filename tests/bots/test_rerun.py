import gzip

import pytest

from marabunta.bots.loading import entrant
from marabunta.bots.simulator import simulate
from marabunta.bots.simulator.game import Terms
from marabunta.bots.simulator.rerun import rerun
from marabunta.match.modes import build_modes
from marabunta.protocol.values import Refusal
from tests.bots.programs import SHORT, program
from tests.bots.served import events

MODES = build_modes()
CLUMSY = """
from random import Random
random, size = Random(tick), 1 + tick % 7
kinds = ["move", "fire_torpedo", "fire_laser", "fire_iem"]
aimed = [{"type": random.choice(kinds), "direction": [random.randint(-size, size), 0]} for _ in range(3)]
commands = random.sample([*aimed, {"type": "scan_radar"}, {"type": "drop_mine"}], 2)
answer["commands"] = [{"vessel": random.randint(0, 7), "command": command} for command in commands]
"""


def recorded(folder, bots, mode):
    simulate(bots, 1, mode=mode, replays=folder)
    return folder / "game-0-0.jsonl.gz"


@pytest.mark.parametrize(("mode", "rivals"), [("league", 1), ("duel", 1), ("duo", 1), ("blitz", 3)])
def test_the_same_bot_plays_the_same_game_against_recorded_commands_refused_ones_too(tmp_path, mode, rivals):
    short = MODES[mode].changed(round_seconds=6, size=(30, 30), max_rounds=min(MODES[mode].max_rounds, 2))
    clumsy = program(tmp_path / "clumsy", CLUMSY)
    replay = recorded(tmp_path, ["ace", clumsy, "hunter", "sapper"][: rivals + 1], short)
    assert any(getattr(change, "fault", None) for _, change in events(replay))
    for bot, team in zip(("ace", clumsy), short.teams or (None, None), strict=True):
        report, game = rerun(entrant(bot), replay, team, Terms())
        (again := tmp_path / "again.jsonl.gz").write_bytes(game.replay)
        assert (report.diverged_at, report.winner) == (None, report.recorded_winner)
        assert events(again) == events(replay)


def test_the_first_difference_is_named_with_its_commands(tmp_path):
    replay = recorded(tmp_path, [program(tmp_path / "idle"), "drifter"], SHORT)
    scans = "if tick >= 6: answer['commands'] = [{'vessel': 2, 'command': {'type': 'scan_radar'}}]"
    report, _ = rerun(entrant(program(tmp_path / "new", scans)), replay, "idle", Terms())
    assert (report.diverged_at, report.diverged_in_round, report.recorded) == (6, 1, [])
    assert report.given == [{"vessel": 2, "command": {"type": "scan_radar"}}]


def test_a_bot_that_now_fails_has_diverged(tmp_path):
    replay = recorded(tmp_path, [program(tmp_path / "idle"), "drifter"], SHORT)
    report, _ = rerun(entrant(program(tmp_path / "new", "assert tick < 4")), replay, "idle", Terms())
    assert (report.diverged_at, report.winner) == (4, "drifter")


def test_what_cannot_be_played_again_says_why(tmp_path):
    ace, replay = entrant("ace"), recorded(tmp_path, ["hunter", "drifter"], SHORT)
    with pytest.raises(Refusal, match="--as whose seat the bot takes: hunter, drifter"):
        rerun(ace, replay, None, Terms())
    replay.write_bytes(gzip.decompress(replay.read_bytes())[:-200])
    with pytest.raises(Refusal, match="ends before its match does"):
        rerun(ace, replay, "hunter", Terms())
    with pytest.raises(Refusal, match="timed by ticks"):
        rerun(ace, recorded(tmp_path, ["ace", "drifter"], MODES["arena"].changed(round_seconds=1)), None, Terms())
