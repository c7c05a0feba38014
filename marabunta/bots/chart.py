"""A fleet's shared map of what its radars have seen. Positions are offsets from the team's spawn centre, wrapped."""

import math
from collections import deque
from dataclasses import dataclass
from typing import NamedTuple

from marabunta.protocol.events import Kind
from marabunta.protocol.values import Cell
from marabunta.world.torus import Torus

SWEEPS_KEPT = 24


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
    friendly: bool | None = False
    """None while it might be an ally's."""
    moved_at: float = -math.inf
    last_move: Cell | None = None


class Sweep(NamedTuple):
    centre: Cell
    radar: int
    at: float


class Chart:
    def __init__(self, torus: Torus, allies: set[str], home_radius: int) -> None:
        self.torus = torus
        self.now = 0.0
        self.asteroids: set[Cell] = set()
        self.mines: set[Cell] = set()
        self.resources: set[Cell] = set()
        self.torpedoes: set[Cell] = set()
        """Where they were at the latest scan."""
        self.contacts: list[Contact] = []
        self._allies, self._home_radius = allies, home_radius
        self._named: dict[str, Contact] = {}
        self._sweeps: deque[Sweep] = deque(maxlen=SWEEPS_KEPT)
        # For each of our vessels: the contacts' cells at its last scan, and how far it has heard each name move since.
        self._last_scan: dict[int, set[Cell]] = {}
        self._drift: dict[int, dict[str, Cell]] = {}

    def enemies(self) -> list[Contact]:
        return [contact for contact in self.contacts if contact.friendly is False]

    def age(self, cell: Cell) -> float:
        """Seconds since a scan covered the cell. Infinite if no recent one did."""
        for centre, radar, at in self._sweeps:
            if self.torus.manhattan(centre, cell) < radar:
                return self.now - at
        return math.inf

    def covers(self, cells: list[Cell]) -> bool:
        """Whether scans have covered all the cells of a line."""
        manhattan, span = self.torus.manhattan, len(cells) * self.torus.axes
        if any(manhattan(sweep.centre, cells[0]) + span < sweep.radar for sweep in self._sweeps):
            return True
        return all(self.age(cell) < math.inf for cell in reversed(cells))

    def note_move(self, listener: int, name: str, movement: Cell) -> None:
        drift, shift = self._drift.get(listener), self.torus.shift
        if drift is not None:
            drift[name] = shift(drift[name], movement) if name in drift else movement
        contact = self._named.get(name)
        if contact and contact.watcher == listener:  # Others hear the same move, which must count once.
            contact.position, contact.last_move = shift(contact.position, movement), movement
            contact.seen_at = contact.moved_at = self.now

    def note_scan(self, scanner: int, centre: Cell, radar: int, found: dict[Kind, set[Cell]]) -> None:
        """`found` holds the cells of all that the scan saw, our own vessels aside."""

        def unseen(cell: Cell) -> bool:
            return self.torus.manhattan(centre, cell) >= radar

        self.asteroids |= found["asteroid"]
        self.mines = set(filter(unseen, self.mines)) | found["mine"]
        self.resources = set(filter(unseen, self.resources)) | found["resource"]
        self.torpedoes = found["torpedo"]
        seen = self._identify(scanner, found["vessel"])
        names = {contact.name for contact in seen if contact.name}
        self.contacts = seen + [old for old in self.contacts if unseen(old.position) and old.name not in names]
        self._named = {contact.name: contact for contact in self.contacts if contact.name}
        self._sweeps.appendleft(Sweep(centre, radar, self.now))

    def _identify(self, scanner: int, cells: set[Cell]) -> list[Contact]:
        before, self._last_scan[scanner] = self._last_scan.get(scanner, set()), cells
        drift, self._drift[scanner] = self._drift.get(scanner, {}), {}
        known = {contact.position: contact for contact in self.contacts}
        contacts = {cell: known.get(cell) or self._newcomer(cell, scanner) for cell in sorted(cells)}
        names = {contact.name for contact in contacts.values()}
        for name, way in drift.items():
            if name not in names:
                fits = [cell for start in before if (cell := self.torus.shift(start, way)) in cells]
                if len(fits) == 1 and not contacts[fits[0]].name:
                    contacts[fits[0]].name = name
                    contacts[fits[0]].friendly = name.rpartition(":")[0] in self._allies
        for cell, contact in contacts.items():
            if contact.friendly is None and cell in before:  # An ally that sits still was known from its spawn point.
                contact.friendly = False
            contact.seen_at, contact.watcher = self.now, scanner
        return list(contacts.values())

    def _newcomer(self, cell: Cell, scanner: int) -> Contact:
        if not self._allies:
            return Contact(cell, self.now, scanner)
        at_home = self.torus.distance(self.torus.origin, cell) <= self._home_radius
        return Contact(cell, self.now, scanner, friendly=True if at_home and not self._sweeps else None)
