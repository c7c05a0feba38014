"""The rules at their extremes, through `marabunta scenario`'s engine. Each case runs small, then ten times larger."""

from itertools import pairwise
from random import Random
from time import process_time
from timeit import repeat

import msgspec

from marabunta.match.scenario import Scenario, play
from marabunta.world.things import Mine
from tests.match.playfield import Playfield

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


def _longest_slice(mines, place):
    """A match lets the reactor go between two slices of a chain, so this is the longest that other battles wait."""
    game = Playfield("arena", size=(SIDE, SIDE))
    game.place("ada", 1, (0, 0))
    world = game.play.battle.world
    for number in range(mines):
        world.add_mine(Mine(world.new_id(), 0, tuple(place(number)), armed=True))
    times = [process_time()]
    game.command("ada", 1, "autodestruction")
    times.append(process_time())
    while world.state.mines and game.clock.run_next():
        times.append(process_time())
    return f"{1000 * max(end - start for start, end in pairwise(times)):.1f} ms"


def run():
    random = Random(1)
    shapes = {"line": lambda number: [number + 1, 0], "heap": lambda _: [random.randrange(40) for _ in "xy"]}
    for cells in (30, 300):
        yield f"A move of {cells} cells", _moves(cells)
    for mines in (500, 5000):
        for shape, place in shapes.items():
            slices = _longest_slice(mines, place)
            yield f"A chain of {mines} mines in a {shape}", f"{_chain(mines, place)}, in slices of {slices} at most"
