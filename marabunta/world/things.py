"""Everything that a world holds, as plain data that can be saved."""

from operator import attrgetter

from msgspec import Struct, field

from marabunta.protocol.snapshots import Tally
from marabunta.protocol.values import Cell, Stats

# The indexes' order depends on their history, which a resumed match has lost. Answers whose order matters are sorted.
by_id = attrgetter("id")


class Vessel(Struct, eq=False):
    id: int
    """Its index in `WorldState.vessels`, which keeps the destroyed too."""
    player: str
    team: str
    number: int
    name: str
    stats: Stats
    at: Cell
    heading: tuple[float, ...]
    hp: int
    max_hp: int
    radar: int
    energy: float
    frozen: bool = False
    mines: int = 0
    tally: Tally = field(default_factory=Tally)
    ready_at: dict[str, int] = {}
    """For each command with a cooldown, the `WorldState.ticks` from which it is accepted again."""
    immune_until: int = 0
    """The `WorldState.ticks` from which an IEM can freeze it again."""
    blast_proof_until: int = 0
    """And from which a blast can hurt it again."""

    @property
    def shown_energy(self) -> float:
        """Rounded down, so that a player can afford all that the figure suggests."""
        return int(self.energy * 100 + 1e-7) / 100

    def cooldowns(self, ticks: int) -> dict[str, int]:
        return {command: at - ticks for command, at in self.ready_at.items() if at > ticks}


class Mine(Struct, eq=False):
    id: int
    owner: int
    at: Cell
    armed: bool = False


class Torpedo(Struct, eq=False):
    id: int
    owner: int
    launched_from: Cell
    direction: tuple[float, ...]
    speed: float
    reach: float
    lifetime: int
    """In ticks, as is `age`."""
    at: Cell
    age: int = 0
    steps: int = 0


class Resource(Struct, eq=False):
    id: int
    at: Cell
    energy: float
    wreck: bool = False


class Beacon(Struct):
    at: Cell
    holder: str | None = None
    contested: bool = False


class WorldState(Struct):
    size: Cell
    asteroids: list[Cell]
    vessels: list[Vessel]
    resources: dict[int, Resource]
    mines: dict[int, Mine] = {}
    torpedoes: dict[int, Torpedo] = {}
    ordered_moves: dict[int, Cell] = {}
    """By vessel, in the order in which they will happen."""
    fallen: dict[str, int] = {}
    """For each beaten team, `ticks` when it lost its last vessel. Teams that fall between two checks are level."""
    ticks: int = 0
    next_id: int = 0
    seed: int = 0
    draws: int = 0
    """How many times chance was consulted. With `seed`, it is the whole random state."""
    beacons: list[Beacon] = []
