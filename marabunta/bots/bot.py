"""The class that a bot's author extends."""

from random import Random
from typing import ClassVar

from marabunta.bots.chart import Beacon, Chart, Target
from marabunta.bots.vessel import Vessel
from marabunta.protocol import lockstep
from marabunta.protocol.events import Event
from marabunta.protocol.values import Cell, Fleet
from marabunta.rules.fleet import default_fleet, trimmed_fleet
from marabunta.rules.interfaces import SupplyKind
from marabunta.rules.numbers import Rules
from marabunta.rules.supplies import spread


class Bot:
    """Override the `on_…` methods that you need. Each round gets a new instance."""

    fleet: ClassVar[Fleet] = ()
    """(H, A, S, R) for each vessel. A mode with a smaller budget takes the first ones. Empty for the mode's default."""

    # The kit sets these before `on_start`.
    vessels: list[Vessel]
    """Those that are alive."""
    chart: Chart
    rules: Rules
    random: Random
    """Seeded by the match, so that a game can be played again."""
    by_turns: bool
    team: str
    beacons: list[Beacon]
    points: dict[str, int]
    """By team."""
    hulls: dict[str, int]
    """Each team's hit points."""
    losses: dict[str, int]
    """How many vessels each team has lost in the match."""
    target_points: int | None
    _log: list[str]
    _drawings: list[lockstep.Drawing]

    @classmethod
    def fleet_for(cls, rules: Rules) -> Fleet:
        return trimmed_fleet(cls.fleet, rules) if cls.fleet else default_fleet(rules)

    @property
    def now(self) -> float:
        """Seconds of play in this round. By turns, each of your turns counts for ten."""
        return self.chart.now

    def log(self, *values: object) -> None:
        """A line for this tick of your replay, as `print` would write it."""
        self._log.append(" ".join(map(str, values)))

    def draw_mark(self, at: Target, radius: float = 0, color: str | None = None) -> None:
        self._drawings.append(lockstep.Mark(self._place(at), radius, color=color))

    def draw_line(self, start: Target, end: Target, color: str | None = None) -> None:
        self._drawings.append(lockstep.Line(self._place(start), self._place(end), color=color))

    def draw_label(self, at: Target, text: object, color: str | None = None) -> None:
        self._drawings.append(lockstep.Label(self._place(at), str(text)[: lockstep.LONGEST_LABEL], color=color))

    def _place(self, target: Target) -> Cell:
        return self.chart.torus.offset(self.chart.torus.origin, tuple(map(int, self.chart.cell_of(target))))

    def on_start(self) -> None:
        """The round begins."""

    def on_tick(self, vessel: Vessel) -> None:
        """Give a vessel its orders. Called at each tick, unless it is frozen or awaits a scan or a move.

        By turns, it is called during your operations until it gives no more commands.
        """

    def on_event(self, vessel: Vessel, event: Event) -> None:
        """A vessel heard something. Its state and the chart already account for it."""

    def on_deploy(self, vessel: Vessel, radius: int) -> Cell:
        """By turns: where to place a vessel, within `radius` of (0, 0)."""
        return vessel.position

    def on_reinforce(self, supplies: int) -> list[tuple[int, SupplyKind, int]]:
        """By turns: (vessel number, kind, amount) for each placement."""
        return spread(self.vessels, supplies, self.rules)
