"""Hand-placed battles, played on the real engine in virtual time."""

from collections import Counter
from collections.abc import Iterator
from typing import Annotated, Any

from msgspec import Meta, Struct, field
from zope.interface import implementer

from marabunta.interfaces import INotificationSink
from marabunta.match.engine import Match, Unsaved
from marabunta.match.modes import ARENA, build_modes
from marabunta.match.record import MatchRecord, Schedule, Seat
from marabunta.match.virtual_clock import VirtualClock
from marabunta.protocol.classic_wording import in_classic_words
from marabunta.protocol.commands import Command
from marabunta.protocol.signals import Goodbye, Signal
from marabunta.protocol.snapshots import MatchState, Timing
from marabunta.protocol.values import Cell, InvalidMessage, Size, check_name
from marabunta.rules.commands import prepare
from marabunta.rules.fleet import new_vessel
from marabunta.rules.numbers import Amount, Rules, Stat
from marabunta.world.things import Mine, Resource, Vessel, WorldState
from marabunta.world.torus import Torus

Tick = Annotated[int, Meta(ge=0, le=100_000)]


class Part(Struct, forbid_unknown_fields=True):
    pass


class PlacedVessel(Part):
    team: str
    stats: tuple[Stat, Stat, Stat, Stat]
    at: Cell
    energy: Amount | None = None

    def __post_init__(self) -> None:
        check_name(self.team, "team")


class PlacedResource(Part):
    at: Cell
    energy: Amount | None = None


class PlacedMine(Part):
    at: Cell
    vessel: str
    """Who laid it. It is armed."""


class PlannedCommand(Part):
    tick: Tick
    vessel: str
    send: Command


class Scenario(Part):
    size: Size
    vessels: Annotated[list[PlacedVessel], Meta(min_length=1, max_length=1000)]
    ticks: Tick
    name: str = "scenario"
    asteroids: list[Cell] = []
    resources: list[PlacedResource] = []
    mines: list[PlacedMine] = []
    commands: list[PlannedCommand] = []
    rules: Rules = field(default_factory=Rules)
    timing: Timing = "arrival"
    seed: int = 0
    expect: Any = None


class Heard(Struct):
    scenario: str
    tick: int
    vessel: str
    event: Any


@implementer(INotificationSink)
class Pilot:
    """Hears what a classic pilot would."""

    def __init__(self, vessel: str, heard: list[tuple[str, object]]) -> None:
        self._vessel, self._heard = vessel, heard
        self._open = True

    def notify(self, message: object) -> None:
        if isinstance(message, Goodbye):
            self._open = False
        elif isinstance(message, Signal):
            for part in in_classic_words(message):
                self.notify(part)
        elif self._open:
            self._heard.append((self._vessel, message))


def play(scenario: Scenario) -> Iterator[Heard]:
    """Every vessel's events. A scenario that makes no sense is an `InvalidMessage`, before any event."""
    clock = VirtualClock()
    match = Match(_record(scenario), clock, Unsaved())
    assert match.record.world
    vessels = {vessel.name: vessel for vessel in match.record.world.vessels}
    orders = _orders_by_tick(scenario, vessels)
    heard: list[tuple[str, object]] = []
    for vessel in vessels.values():
        match.board(match.record.seat(vessel.player), vessel.number, Pilot(vessel.name, heard))
    match.wake()
    heard.clear()  # The battle has begun at tick 0.
    for tick in range(scenario.ticks + 1):
        clock.advance(scenario.rules.tick_ms / 1000 if tick else 0)
        for order in orders.get(tick, ()):
            vessel = vessels[order.vessel]
            match.command(match.record.seat(vessel.player), vessel.number, order.send)
            clock.advance(0)  # A long chain of mines goes off in slices.
        yield from (Heard(scenario.name, tick, name, event) for name, event in heard)
        heard.clear()
        if match.record.result and match.record.result.ending == "failed":
            raise RuntimeError(f"the engine met a fault at tick {tick}")
        if match.over:
            return


def _orders_by_tick(scenario: Scenario, vessels: dict[str, Vessel]) -> dict[int, list[PlannedCommand]]:
    orders: dict[int, list[PlannedCommand]] = {}
    for index, order in enumerate(scenario.commands):
        _named(vessels, order.vessel, f"commands[{index}]")
        prepare(order.send, len(scenario.size), scenario.rules, f"$.commands[{index}].send")
        orders.setdefault(order.tick, []).append(order)
    return orders


def _named(vessels: dict[str, Vessel], name: str, where: str) -> Vessel:
    if name not in vessels:
        raise InvalidMessage(f"$.{where}.vessel: there is no vessel {name[:50]!r}")
    return vessels[name]


def _record(scenario: Scenario) -> MatchRecord:
    """An arena whose countdown is about to end."""
    world = _world(scenario)
    mode = build_modes(scenario.rules)[ARENA].changed(size=scenario.size, timing=scenario.timing)
    seats: dict[str, Seat] = {}
    for vessel in world.vessels:
        seat = seats.setdefault(vessel.team, Seat(vessel.team, [], team=vessel.team))
        seat.fleet.append(vessel.stats)
        seat.pilot_tokens.append("")
    record = MatchRecord(scenario.name, mode, "arena", scenario.seed, len(seats), 0, seats=list(seats.values()))
    record.state, record.round_number, record.world = MatchState.ROUND_STARTING, 1, world
    record.schedule = Schedule(0, [(0, "phase", 0)])
    return record


def _world(scenario: Scenario) -> WorldState:
    torus, rules = Torus(scenario.size), scenario.rules

    def cell(position: Cell, where: str) -> Cell:
        if len(position) != torus.axes:
            raise InvalidMessage(f"$.{where}: a position has {torus.axes} components in this universe")
        return torus.wrap(position)

    asteroids = list(dict.fromkeys(cell(at, f"asteroids[{index}]") for index, at in enumerate(scenario.asteroids)))
    world = WorldState(scenario.size, asteroids, [], {}, seed=scenario.seed)
    taken, numbers = set(asteroids), Counter[str]()
    for index, placed in enumerate(scenario.vessels):
        at = cell(placed.at, f"vessels[{index}].at")
        if at in taken:
            raise InvalidMessage(f"$.vessels[{index}].at: an asteroid or another vessel is on that cell")
        if (placed.energy or 0) > rules.max_energy:
            raise InvalidMessage(f"$.vessels[{index}].energy: a vessel holds {rules.max_energy:g} at most")
        taken.add(at)
        numbers[placed.team] += 1
        vessel = new_vessel(index, placed.team, placed.team, numbers[placed.team], placed.stats, at, rules)
        vessel.energy = vessel.energy if placed.energy is None else placed.energy
        world.vessels.append(vessel)
    for index, deposit in enumerate(scenario.resources):
        world.next_id += 1
        energy = rules.resource_energy if deposit.energy is None else deposit.energy
        world.resources[world.next_id] = Resource(world.next_id, cell(deposit.at, f"resources[{index}].at"), energy)
    by_name = {vessel.name: vessel for vessel in world.vessels}
    for index, mine in enumerate(scenario.mines):
        world.next_id += 1
        owner = _named(by_name, mine.vessel, f"mines[{index}]")
        owner.mines += 1
        world.mines[world.next_id] = Mine(world.next_id, owner.id, cell(mine.at, f"mines[{index}].at"), armed=True)
    return world
