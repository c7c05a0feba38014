from collections import Counter
from itertools import pairwise

import pytest

from marabunta.bots import Bot
from marabunta.bots.house import HOUSE_BOTS
from marabunta.bots.loading import entrant
from marabunta.bots.simulator import simulate
from marabunta.match.modes import build_modes
from marabunta.protocol import feed
from marabunta.protocol.notices import SpectateFrame, SpectateWorld, TurnChanged
from marabunta.rules.fleet import checked_fleet
from marabunta.store.replays import read_replay

MODES = build_modes()


def watch(folder, names, mode, games=2):
    """The report, and every (ms, bot, change) that has a vessel."""
    report = simulate([entrant(name) for name in names], games, mode=mode, replays=folder)
    assert report.tracebacks == [None] * len(names)
    changes = []
    for message in (message for replay in sorted(folder.iterdir()) for message in read_replay(replay)):
        if isinstance(message, SpectateWorld):
            players = [vessel.player for vessel in message.world.vessels]
        elif isinstance(message, SpectateFrame):
            changes += [(message.ms, players[one.vessel], one) for one in message.changes if hasattr(one, "vessel")]
        elif isinstance(message, TurnChanged):
            assert message.cause in ("started", "acted")
    return report, changes


def commands(changes, bot):
    return Counter(
        change.command.__struct_config__.tag
        for _, player, change in changes
        if player == bot and isinstance(change, feed.Commanded)
    )


@pytest.mark.parametrize("size", [(40, 40), (16, 16, 16), (9, 9, 9, 9)], ids=["2D", "3D", "4D"])
@pytest.mark.parametrize("mode", ["arena", "tactics"])
@pytest.mark.parametrize("names", [("drifter", "cadet", "hunter", "sapper"), ("ace", "ace")], ids="-".join)
def test_house_bots_earn_no_penalty_and_hit_no_asteroid(tmp_path, size, mode, names):
    dense = build_modes(tables={mode: {"size": size, "cells_per_asteroid": 20, "round_seconds": 45, "max_turns": 15}})
    _, changes = watch(tmp_path, names, dense[mode])
    causes = {change.cause for _, _, change in changes if isinstance(change, feed.Damaged)}
    assert "torpedo" in causes
    assert causes.isdisjoint({"penalty", "asteroid"})


@pytest.mark.parametrize("name", HOUSE_BOTS)
def test_a_house_bots_fleet_suits_every_mode(name):
    for mode in MODES.values():
        assert len(checked_fleet(HOUSE_BOTS[name].fleet_for(mode.rules), mode.rules)) >= 3


def test_the_drifter_is_harmless_and_the_sapper_uses_mines_and_iems(tmp_path):
    _, changes = watch(tmp_path, ["drifter", "sapper"], MODES["arena"].changed(round_seconds=40))
    assert commands(changes, "drifter").keys() == {"move", "scan_radar"}
    assert commands(changes, "sapper").keys() >= {"drop_mine", "fire_iem"}
    assert any(isinstance(change, feed.Damaged) and change.cause == "mine" for _, _, change in changes)


def test_the_cadet_leaves_a_person_time(tmp_path):
    _, changes = watch(tmp_path, ["cadet", "drifter"], MODES["arena"].changed(round_seconds=90), games=1)
    orders = [(ms, change) for ms, _, change in changes if isinstance(change, feed.Commanded)]
    shots = [(ms, order.vessel) for ms, order in orders if order.command.__struct_config__.tag == "fire_torpedo"]
    times = [ms for ms, _ in shots]
    assert times[0] >= 20_000
    assert min(later - earlier for earlier, later in pairwise(times)) >= 3000
    assert len({vessel for _, vessel in shots}) == 1


@pytest.mark.parametrize(
    ("strong", "weak", "mode"),
    [("hunter", "drifter", "arena"), ("ace", "hunter", "arena"), ("ace", "hunter", "tactics")],
)
def test_the_pecking_order(strong, weak, mode):
    report = simulate([entrant(strong), entrant(weak)], 10, mode=MODES[mode])
    assert report.wins[0] >= 7


def test_the_ace_finds_its_way_across_a_large_universe():
    report = simulate([entrant("ace"), entrant("hunter")], 1, mode=MODES["arena"].changed(size=(200, 200)))
    assert (report.wins, report.timeouts) == ([1, 0], 0)


def test_in_a_duo_allies_do_not_fight_each_other(tmp_path):
    _, changes = watch(tmp_path, ["hunter", "drifter"], MODES["duo"].changed(max_rounds=1))
    hit = Counter(bot.partition(".")[0] for _, bot, change in changes if isinstance(change, feed.Damaged))
    assert hit["drifter"] > 5 * hit["hunter"]


class Idle(Bot):
    def on_tick(self, vessel):
        pass


@pytest.mark.parametrize("mode", ["arena", "league", "duel", "tactics"])
@pytest.mark.parametrize("name", [name for name in HOUSE_BOTS if name != "drifter"])
def test_an_armed_house_bot_always_beats_one_that_does_nothing(name, mode):
    assert simulate([name, Idle], 4, mode=mode).wins == [4, 0]


class Miner(Bot):
    def on_tick(self, vessel):
        vessel.drop_mine(delay=100)


def test_the_kit_sends_no_mine_past_the_limit(tmp_path):
    _, changes = watch(tmp_path, [Miner, Idle], MODES["league"].changed(round_seconds=20), games=1)
    rules = MODES["league"].rules
    assert commands(changes, "Miner") == {"drop_mine": rules.fleet_vessels * rules.mines_per_vessel}


@pytest.mark.parametrize("size", [(120, 120), (40, 40, 40), (20, 20, 20, 20)], ids=["2D", "3D", "4D"])
def test_queen_fights_and_earns_no_penalty_in_the_league(tmp_path, size):
    _, changes = watch(tmp_path, ["queen", "cadet"], MODES["league"].changed(size=size, round_seconds=40), games=1)
    causes = {change.cause for _, _, change in changes if isinstance(change, feed.Damaged)}
    assert commands(changes, "queen").keys() >= {"move", "fire_torpedo", "fire_iem", "drop_mine"}
    assert causes.isdisjoint({"penalty", "asteroid"})
