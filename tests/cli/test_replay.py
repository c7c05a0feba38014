import gzip

import pytest

from marabunta.bots.simulator import simulate
from marabunta.match.modes import build_modes
from marabunta.match.narration import chronicle
from marabunta.store.replays import Recorder, ReplayFile, read_replay
from tests.cli.game_commands import marabunta  # noqa: F401
from tests.match.playfield import AS_IN_THE_ARENA, STURDY, Playfield

EAST = {"direction": [1, 0]}
STORY = [
    "A universe of 60×60, with 0 asteroids",
    "Round 1 begins",
    "    3.1 s  bob:1 is frozen by ada:1's IEM",
    "    4.1 s  bob:1 is refused scan_radar: acting while frozen",
    "    4.1 s  bob:1 takes 1 from a penalty (60 hp left)",
    "    4.2 s  bob:1 takes 60 from ada:1's torpedo (0 hp left)",
    "    4.2 s  bob:1 is destroyed by ada:1's torpedo",
    "    5.1 s  cy:1 self-destructs",
    "Round 1 goes to ada",
    "ada wins the match (elimination)",
]
ACCOUNTS = [
    "ada hit with 1 of 1 IEM shots, 1 of 1 torpedo shots",
    "ada spent 40 energy: 30 on fire_iem, 10 on fire_torpedo",
    "bob had commands refused: 1 for acting while frozen",
]


class Feed(list):
    notify, __hash__ = list.append, object.__hash__


@pytest.fixture
def replay(marabunta, tmp_path):  # noqa: F811
    """`replay.halfway` is the file's length after the first second of play."""
    game = Playfield("blitz", ("ada", "bob", "cy"), fleet=[STURDY], begun=False, torpedo_damage=99, **AS_IN_THE_ARENA)
    game.match.record_to(recorder := Recorder(game.record))
    for player, x in (("ada", 0), ("bob", 3), ("cy", 30)):
        game.place(player, 1, (x, 0))
    game.match._news.world()
    file = ReplayFile(tmp_path / "battle.jsonl.gz")

    def run(*args):
        return marabunta("replay", file.path, *args)

    game.wait(3)
    game.command("ada", 1, "fire_iem", **EAST)
    game.wait(1)
    file.append(recorder.take())
    run.path, run.halfway = file.path, file.path.stat().st_size
    game.command("bob", 1, "scan_radar")
    game.wait(0.1)
    game.command("ada", 1, "fire_torpedo", **EAST)
    game.wait(0.9)
    game.command("cy", 1, "autodestruction")
    game.wait(4)
    file.append(recorder.take(), last=True)
    return run


def test_the_story_of_a_battle(replay):
    assert replay().out.splitlines() == STORY + ACCOUNTS


def test_why_did_my_vessel_die(replay):
    last = STORY[6] + '; its last command was {"type":"scan_radar"}, which left it 100 energy'
    assert replay("--team", "bob").out.splitlines() == [*STORY[:6], last, *STORY[8:], ACCOUNTS[2]]


def test_a_file_cut_short_is_told_up_to_the_cut(replay):
    replay.path.write_bytes(replay.path.read_bytes()[: replay.halfway + 9])
    assert replay().out.splitlines()[:4] == [*STORY[:3], "The replay ends here, before the end of the match"]


def test_an_unzipped_file_tells_the_same_story(replay):
    replay.path.write_bytes(gzip.decompress(replay.path.read_bytes()))
    assert replay().out.splitlines() == STORY + ACCOUNTS


def test_misses_are_told_with_how_near_they_came_and_refusals_with_the_energy_left():
    game = Playfield("arena", ("ada", "bob"), fleet=[STURDY], start_energy=65, energy_per_tick=0)
    game.place("ada", 1, (0, 0))
    game.place("bob", 1, (4, 2))
    game.match.spectate(seen := Feed())
    for weapon in ("fire_torpedo", "fire_laser", "fire_iem"):
        game.command("ada", 1, weapon, **EAST)
    game.wait(3)
    assert [line.rpartition("  ")[2] for line in chronicle(seen, "ada")][1:] == [
        "ada:1's laser misses bob:1 by 2.0 cells",
        "ada:1 is refused fire_iem: too little energy (5 left)",
        "ada:1 takes 1 from a penalty (60 hp left)",
        "ada:1's torpedo misses bob:1 by 2.0 cells",
        "The replay ends here, before the end of the match",
        "ada hit with 0 of 1 laser shots, 0 of 1 torpedo shots",
        "ada spent 60 energy: 50 on fire_laser, 10 on fire_torpedo",
        "ada had commands refused: 1 for too little energy",
    ]


@pytest.mark.parametrize(
    ("target", "weapon", "told"),
    [
        ((25, 25), "torpedo", "torpedo misses: no enemy is near its line"),
        ((13, 0), "laser", "laser misses bob:1: it ends 3.0 cells short"),
        ((4, 0), "iem", "IEM misses bob:1, which is immune"),
        ((9, 0), "torpedo", "torpedo misses bob:1 by 1.0 cells, as it had moved"),
    ],
)
def test_a_miss_says_why(target, weapon, told):
    game = Playfield("arena", ("ada", "bob"), fleet=[(3, 1, 0, 0)], immunity_seconds=5)
    game.place("ada", 1, (0, 0))
    game.place("bob", 1, target)
    game.match.spectate(seen := Feed())
    for _ in range(2):
        game.command("ada", 1, f"fire_{weapon}", **EAST)
        game.command("bob", 1, "move", direction=[0, int(weapon == "torpedo")])
    game.wait(2)
    assert f"ada:1's {told}" in "\n".join(chronicle(seen))


def test_a_simulated_game_by_turns_is_told_by_its_turns_and_takes_time(tmp_path):
    simulate(["ace", "hunter"], 1, mode=build_modes()["tactics"].changed(size=(20, 20)), replays=tmp_path)
    messages = list(read_replay(tmp_path / "game-0-0.jsonl.gz"))
    stamps = [line.split()[:2] for line in chronicle(messages) if " takes " in line]
    assert {word for word, _ in stamps} == {"turn"}
    assert int(stamps[0][1]) < int(stamps[-1][1])
    assert messages[-1].result.ended_at > messages[-1].result.started_at


def test_mistakes(replay):
    assert "the teams of this match are ada, bob, cy" in replay("--team", "Bob").error
    replay.path.write_text("a shopping list\n")
    assert "this is not a Marabunta replay" in replay().error
    replay.path.unlink()
    assert "No such file" in replay().error


def test_a_shot_at_a_vessel_that_the_same_tick_destroys_is_told_as_wasted():
    game = Playfield("duel", ("ada", "bob"), fleet=[[0, 0, 0, 0]] * 2, start_energy=100)
    for player, number, cell in ("ada", 1, (0, 0)), ("ada", 2, (6, 0)), ("bob", 1, (3, 0)), ("bob", 2, (30, 30)):
        game.place(player, number, cell)
    game.match.spectate(seen := Feed())
    game.command("ada", 1, "fire_laser", **EAST)
    game.command("ada", 2, "fire_laser", direction=[-1, 0])
    game.wait(1)
    assert sum("laser is wasted on bob:1, which another shot destroys" in line for line in chronicle(seen, "ada")) == 1
