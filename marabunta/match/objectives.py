"""What a round is played for. An objective scores each tick, says when the round is decided, and ranks the teams."""

import inspect
from abc import ABC, abstractmethod
from collections.abc import Collection
from typing import Any, ClassVar, get_args

from marabunta.match.record import MatchRecord
from marabunta.protocol.snapshots import Ending, ObjectiveName
from marabunta.protocol.values import Cell
from marabunta.world.things import Vessel
from marabunta.world.torus import Torus

Merit = tuple[Any, ...]
"""A team with more ranks higher."""


class Objective(ABC):
    """One is made for each round. What must outlast a restart goes in the record."""

    has_beacons: ClassVar[bool] = False
    counts_points: ClassVar[bool] = False
    """Up to the mode's `target_points`. By turns it is then decided only once each team has scored as often."""

    def __init__(self, record: MatchRecord) -> None:
        assert record.world
        self.record, self.world = record, record.world

    @abstractmethod
    def tick(self, scoring: Collection[str]) -> bool:
        """Let these teams score: all in real time, and by turns the one whose turn begins. True if there is news."""

    @abstractmethod
    def decided(self) -> Ending | None:
        """How the round ends now, if it does while several teams are left."""

    @abstractmethod
    def merit(self, team: str) -> Merit:
        """What ranks two teams that are both alive, or that fell together."""

    def ranking(self) -> dict[str, Merit]:
        """The living come first, by merit, then damage dealt, then share of hit points. The rest, by their fall."""
        fleets: dict[str, list[Vessel]] = {team: [] for team in self.record.teams}
        for vessel in self.world.vessels:
            fleets[vessel.team].append(vessel)
        merits: dict[str, Merit] = {}
        for team, vessels in fleets.items():
            if hp := sum(vessel.hp for vessel in vessels):
                dealt = sum(vessel.tally.damage_dealt for vessel in vessels)
                merits[team] = (True, *self.merit(team), dealt, hp / sum(vessel.max_hp for vessel in vessels))
            else:
                merits[team] = (False, self.world.fallen.get(team, -1), *self.merit(team))
        return merits


class Elimination(Objective):
    """Only the last team with a vessel."""

    def tick(self, scoring: Collection[str]) -> bool:
        return False

    def decided(self) -> Ending | None:
        return None

    def merit(self, team: str) -> Merit:
        return ()


class Beacons(Objective):
    """A team that alone has a vessel in a beacon scores a point, until one has the target."""

    has_beacons = counts_points = True

    def __init__(self, record: MatchRecord) -> None:
        super().__init__(record)
        record.points = {team: record.points.get(team, 0) for team in record.teams}
        self._torus = Torus(self.world.size)
        self._cells: list[Cell | None] = [None] * len(self.world.vessels)
        self._inside: list[list[int]] = [[] for _ in self.world.vessels]
        """For each vessel, the beacons that its cell in `_cells` lies in."""

    def tick(self, scoring: Collection[str]) -> bool:
        cells = [vessel.at if vessel.hp else None for vessel in self.world.vessels]
        changed = cells != self._cells and self._find_holders(cells)
        scored = False
        for beacon in self.world.beacons:
            if beacon.holder and beacon.holder in scoring:
                self.record.points[beacon.holder] += 1
                scored = True
        mode = self.record.mode
        return changed or (scored and (mode.turn_based or self.world.ticks % mode.rules.ticks(1) == 0))

    def decided(self) -> Ending | None:
        return "points" if max(self.record.points.values()) >= self.record.mode.target_points else None

    def merit(self, team: str) -> Merit:
        return (self.record.points[team],)

    def _find_holders(self, cells: list[Cell | None]) -> bool:
        beacons, distance, radius = self.world.beacons, self._torus.distance, self.record.mode.rules.beacon_radius
        present: list[set[str]] = [set() for _ in beacons]
        for vessel, cell, before in zip(self.world.vessels, cells, self._cells, strict=True):
            if cell != before:
                near = [index for index, one in enumerate(beacons) if cell and distance(cell, one.at) <= radius]
                self._inside[vessel.id] = near
            for index in self._inside[vessel.id]:
                present[index].add(vessel.team)
        self._cells, changed = cells, False
        for beacon, teams in zip(beacons, present, strict=True):
            contested = len(teams) > 1
            holder = teams.pop() if len(teams) == 1 else None
            changed |= (beacon.holder, beacon.contested) != (holder, contested)
            beacon.holder, beacon.contested = holder, contested
        return changed


OBJECTIVES: dict[ObjectiveName, type[Objective]] = {"elimination": Elimination, "beacons": Beacons}

if set(OBJECTIVES) != set(get_args(ObjectiveName)) or any(map(inspect.isabstract, OBJECTIVES.values())):
    raise ImportError("each objective needs a class that scores, decides and ranks")


def objective_of(record: MatchRecord) -> Objective:
    return OBJECTIVES[record.mode.objective](record)
