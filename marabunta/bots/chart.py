"""A fleet's shared map of what its radars have seen. Positions are offsets from the team's spawn centre, wrapped."""

import math
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from operator import add
from typing import Protocol

from marabunta.protocol.events import Kind
from marabunta.protocol.values import Cell
from marabunta.world.torus import Sweep, Torus

SWEEPS_KEPT = 24
SIDESTEP = 2


class Placed(Protocol):
    position: Cell


Target = Placed | Cell


@dataclass(slots=True, eq=False)
class Contact:
    """Another player's vessel.

    A scan gives positions without names, and passive radar gives names with their moves. Once two scans have tied
    the two together, the contact has a `name`, and follows that vessel's moves with no further scan.
    """

    position: Cell
    seen_at: float
    watcher: int
    """The number of our vessel that scanned it last."""
    name: str | None = None
    friendly: bool = False
    moved_at: float = -math.inf
    last_move: Cell | None = None


@dataclass(slots=True, eq=False)
class Beacon:
    position: Cell
    radius: float
    holder: str | None = None
    """The team that alone has a vessel in it."""
    contested: bool = False


class Chart:
    def __init__(self, torus: Torus, mine_share: float = 1, in_lockstep: bool = False) -> None:
        self.torus = torus
        self.now = 0.0
        self.asteroids: set[Cell] = set()
        self.mines: set[Cell] = set()
        self.own_mines: set[Cell] = set()
        """Those of `mines` that this fleet laid."""
        self.resources: set[Cell] = set()
        self.torpedoes: set[Cell] = set()
        """Where they were at the latest scan."""
        self.contacts: list[Contact] = []
        self.heard: dict[str, float] = {}
        """When each enemy was last heard to move, by name."""
        self.heard_by: dict[int, float] = {}
        """When each of our vessels last heard an enemy move, by its number."""
        self._mine_share, self._in_lockstep = mine_share, in_lockstep
        self._allies: dict[str | None, Contact] = {}
        self._named: dict[str, Contact] = {}
        self._sweeps: deque[Sweep] = deque(maxlen=SWEEPS_KEPT)
        """Newest first."""
        # For each of our vessels: the contacts' cells at its last scan, and how far it has heard each name move since.
        self._last_scan: dict[int, set[Cell]] = {}
        self._drift: dict[int, dict[str, Cell]] = {}

    def enemies(self) -> list[Contact]:
        return [contact for contact in self.contacts if not contact.friendly]

    def cell_of(self, target: Target) -> Cell:
        return getattr(target, "position", None) or self.torus.wrap(target)  # type: ignore[arg-type]

    def age(self, cell: Cell) -> float:
        """Seconds since a scan covered the cell. Infinite if no recent one did."""
        found = self.torus.first_to_cover(cell, self._sweeps)
        return self.now - found[1] if found else math.inf

    def covers(self, cells: list[Cell]) -> bool:
        """Whether scans have covered all the cells of a line."""
        first_to_cover, axes, left = self.torus.first_to_cover, self.torus.axes, len(cells)
        while left > 0:
            if not (found := first_to_cover(cells[left - 1], self._sweeps)):
                return False
            left -= 1 + (found[0] - 1) // axes  # A step adds one to the distance on each axis, at most.
        return True

    def _charted_ways(self, start: Cell, straight: Cell) -> Iterator[Cell]:
        """Of a way and the ways beside it, those that end where a scan has been."""
        shift, first_to_cover = self.torus.shift, self.torus.first_to_cover
        end = shift(start, straight)
        if first_to_cover(end, self._sweeps):
            yield straight
        if near := self.torus.nearly_covering(end, self._sweeps, SIDESTEP):
            for step in _sidesteps(self.torus.axes):
                if first_to_cover(shift(end, step), near):
                    yield tuple(map(add, straight, step))

    def note_allies(self, allies: dict[str, Cell]) -> None:
        self._allies = {name: Contact(cell, self.now, 0, name, friendly=True) for name, cell in allies.items()}
        self.contacts = [*self.enemies(), *self._allies.values()]

    def note_move(self, listener: int, name: str, movement: Cell) -> None:
        if name in self._allies:
            return
        self.heard[name] = self.heard_by[listener] = self.now
        drift, shift = self._drift.get(listener), self.torus.shift
        if drift is not None:
            drift[name] = shift(drift[name], movement) if name in drift else movement
        # Several vessels hear the same move, which must count once.
        contact = self._named.get(name)
        if contact and (contact.moved_at < self.now if self._in_lockstep else contact.watcher == listener):
            contact.position, contact.last_move = shift(contact.position, movement), movement
            contact.seen_at = contact.moved_at = self.now

    def note_scan(self, scanner: int, centre: Cell, radar: int, found: dict[Kind, set[Cell]]) -> None:
        """`found` holds the cells of all that the scan saw, asteroids and our own vessels aside."""
        manhattan, beyond = self.torus.manhattan, self.torus.beyond
        if self.mines or found["mine"]:
            rivals = beyond(centre, radar * self._mine_share, self.mines - self.own_mines)
            self.own_mines = beyond(centre, radar, self.own_mines) | (self.own_mines & found["mine"])
            self.mines = rivals | self.own_mines | found["mine"]
        self.resources = beyond(centre, radar, self.resources) | found["resource"]
        self.torpedoes = found["torpedo"]
        seen = self._identify(scanner, found["vessel"].difference(ally.position for ally in self._allies.values()))
        names = {contact.name for contact in seen if contact.name}
        self.contacts = seen + [
            old
            for old in self.contacts
            if old.friendly or (manhattan(centre, old.position) >= radar and old.name not in names)
        ]
        self._named = {contact.name: contact for contact in self.contacts if contact.name}
        self._sweeps.appendleft((centre, radar, self.now))

    def _identify(self, scanner: int, cells: set[Cell]) -> list[Contact]:
        before, self._last_scan[scanner] = self._last_scan.get(scanner, set()), cells
        drift, self._drift[scanner] = self._drift.get(scanner, {}), {}
        if not cells:
            return []
        known = {contact.position: contact for contact in self.contacts}
        contacts = {cell: known.get(cell) or Contact(cell, self.now, scanner) for cell in sorted(cells)}
        names = {contact.name for contact in contacts.values()}
        for name, way in drift.items():
            if name not in names:
                fits = [cell for start in before if (cell := self.torus.shift(start, way)) in cells]
                if len(fits) == 1 and not contacts[fits[0]].name:
                    contacts[fits[0]].name, contacts[fits[0]].moved_at = name, self.heard[name]
        for contact in contacts.values():
            contact.seen_at, contact.watcher = self.now, scanner
        return list(contacts.values())


@cache
def _sidesteps(axes: int) -> list[Cell]:
    steps = (1, -1, SIDESTEP, -SIDESTEP)
    return [tuple(step * (axis == moved) for axis in range(axes)) for step in steps for moved in range(axes)]
