"""The rules at their extremes, through `marabunta scenario`'s engine. Each case runs small, then ten times larger."""

from random import Random
from timeit import repeat

import msgspec

from marabunta.match.scenario import Scenario, play

SIDE = 9000
FAR_AWAY = {"team": "B", "stats": [9, 0, 0, 0], "at": [7000, 7000]}


def _seconds(**scenario):
    scenario = msgspec.convert({"size": [SIDE, SIDE], "rules": {"energy_per_tick": 5}, **scenario}, Scenario)
    return min(repeat(lambda: list(play(scenario)), "import gc; gc.enable()", repeat=3, number=1))


def _moves(cells, ticks=2000):
    vessel = {"team": "A", "stats": [0, 0, 9, 0], "at": [0, 0]}
    orders = [
        {"tick": tick, "vessel": "A:1", "send": {"type": "move", "direction": [cells * (-1) ** tick, 0]}}
        for tick in range(ticks)
    ]
    return f"{_seconds(vessels=[vessel, FAR_AWAY], commands=orders, ticks=ticks) / ticks * 1e6:.0f} µs each"


def _chain(mines, place):
    trigger = {"team": "A", "stats": [0, 0, 0, 0], "at": [0, 0]}
    witness = {"team": "A", "stats": [0, 0, 0, 9], "at": [-20, -20]}
    laid = [{"at": place(number), "vessel": "A:2"} for number in range(mines)]
    order = {"tick": 0, "vessel": "A:1", "send": {"type": "autodestruction"}}
    return f"{1000 * _seconds(vessels=[trigger, witness, FAR_AWAY], mines=laid, commands=[order], ticks=1):.0f} ms"


def run():
    random = Random(1)
    for cells in (30, 300):
        yield f"A move of {cells} cells", _moves(cells)
    for mines in (500, 5000):
        yield f"A chain of {mines} mines in a line", _chain(mines, lambda number: [number + 1, 0])
        yield f"A chain of {mines} mines in a heap", _chain(mines, lambda _: [random.randrange(40) for _ in "xy"])
