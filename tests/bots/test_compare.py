import json
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from random import Random

import pytest

from marabunta.bots import Bot
from marabunta.bots.loading import entrant
from marabunta.bots.simulator import compare
from marabunta.bots.simulator.statistics import SequentialTest, elo
from tests.bots.programs import SHORT
from tests.cli.game_commands import marabunta  # noqa: F401

BRIEF = SHORT.changed(round_seconds=0.3, size=(40, 40))


class Gambler(Bot):
    fleet = [(1, 0, 0, 0)]
    risk = 0.5

    def on_start(self):
        self.quits = self.random.random() < self.risk

    def on_tick(self, vessel):
        if self.quits:
            vessel.self_destruct()


def decided(chance, random):
    test = SequentialTest(margin=0.1)
    while not (verdict := test.verdict()):
        for _ in range(10):
            test.add(((random.random() < chance) + (random.random() < chance)) / 2)
    low, high = test.interval()
    return verdict, low <= chance <= high


@pytest.mark.parametrize(("chance", "right"), [(0.5, "same"), (0.6, "better"), (0.4, "worse")])
def test_the_verdict_and_the_interval_are_right_19_times_in_20(chance, right):
    random = Random(1)
    assert Counter(decided(chance, random) for _ in range(200))[right, True] >= 190


def test_elo():
    assert [round(elo(score)) for score in (0, 0.5, 0.6, 10 / 11, 1)] == [-1200, 0, 70, 400, 1200]


def test_a_rout_ends_early_and_the_executor_changes_nothing():
    safe, rash = entrant(Gambler, risk=0), entrant(Gambler, risk=0.8)
    alone = compare(rash, safe, mode=BRIEF)
    with ThreadPoolExecutor(2) as pool:
        shared = compare(rash, safe, mode=BRIEF, executor=pool, ahead=4)
    assert (alone.verdict, alone.decided, alone.games < 60) == ("worse", True, True)
    assert alone.interval[0] < elo(0.1) < alone.interval[1] < 0
    assert (shared.games, shared.wins, shared.elo) == (alone.games, alone.wins, alone.elo)


def test_by_ticks_a_bot_splits_every_pair_with_itself():
    found = compare(Gambler, Gambler, mode=BRIEF)
    assert (found.verdict, found.decided, found.elo, found.wins[0]) == ("same", True, 0, found.wins[1])


def test_against_third_bots():
    found = compare(
        entrant(Gambler, risk=0), entrant(Gambler, risk=1), [Gambler, entrant(Gambler, risk=0.2)], mode=BRIEF
    )
    assert (found.verdict, found.games % 8, found.wins[1]) == ("better", 0, 0)
    assert 0 < found.interval[0] < found.elo < found.interval[1]


def test_the_command(marabunta):  # noqa: F811
    args = "compare", "ace", "drifter", "--jobs", 1, "--size", "20x20"
    assert json.loads(marabunta(*args, "--json").out).items() >= {"verdict": "better", "games": 20}.items()
    assert marabunta(*args, "--games", 2).out.startswith("ace could not be told from drifter: +1200 Elo (-")
