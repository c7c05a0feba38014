"""A battle in words, from its feed: for `marabunta replay` and for classic observers."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple, Protocol

import msgspec

from marabunta.protocol import feed, notices
from marabunta.protocol.codec import encode
from marabunta.protocol.commands import Cause
from marabunta.protocol.values import Cell, InvalidMessage, Refusal, printable
from marabunta.rules.commands import command_table, weapon_paths
from marabunta.rules.numbers import from_table
from marabunta.world.torus import Torus

FAULTS = {
    "frozen": "acting while frozen",
    "low_energy": "too little energy",
    "too_far": "a move too long",
    "too_early": "before the end of its cooldown",
    "too_many_mines": "too many mines in place",
}
NEAR_CELLS = 8


class HasName(Protocol):
    name: str


def narrate(change: feed.Change, vessels: Sequence[HasName]) -> str | None:
    """A sentence for a notable change."""
    match change:
        case feed.Damaged():
            cause = _cause(change.cause, change.by, vessels)
            return f"{vessels[change.vessel].name} takes {change.amount} from {cause} ({change.hp} hp left)"
        case feed.Destroyed(cause="surrender"):
            return f"{vessels[change.vessel].name} surrenders"
        case feed.Destroyed(cause="autodestruction", by=None):
            return f"{vessels[change.vessel].name} self-destructs"
        case feed.Destroyed():
            return f"{vessels[change.vessel].name} is destroyed by {_cause(change.cause, change.by, vessels)}"
        case feed.Frozen():
            return f"{vessels[change.vessel].name} is frozen by {vessels[change.by].name}'s IEM"
        case feed.Commanded(fault=str(fault)):
            reason = FAULTS[fault] + (f" ({change.energy:g} left)" if fault == "low_energy" else "")
            return f"{vessels[change.vessel].name} is refused {change.command.__struct_config__.tag}: {reason}"
    return None


def chronicle(messages: Iterable[notices.FeedMessage], team: str | None = None) -> Iterator[str]:
    """A whole match, then each player's accounts. For one team or player, only what happened to them or by them."""
    accounts: dict[str, _Account] = defaultdict(_Account)
    played: _Round | None = None
    holders: list[str | None] = []
    began, turn, moment, ended = 0, None, "", False
    for message in messages:
        match message:
            case notices.SpectateWorld(world=world):
                if not played:
                    began = message.ms
                    yield f"A universe of {'×'.join(map(str, world.size))}, with {len(world.asteroids)} asteroids"
                played, holders = _Round(world, team, accounts), [beacon.holder for beacon in world.beacons]
            case notices.TurnChanged():
                turn = message.turn.number
            case notices.SpectateFrame() if played:
                # By turns, the page shows each action at a steady pace, so seconds would match nothing there.
                moment = f"{(message.ms - began) / 1000:7.1f} s" if turn is None else f"turn {turn:<4}"
                moment += "" if message.tick is None else f"  tick {message.tick:<4}"
                try:
                    yield from (f"{moment}  {line}" for line in played.tell(message))
                except (IndexError, ValueError):
                    raise InvalidMessage("it speaks of a vessel or a place that its world does not have") from None
            case notices.ObjectiveChanged():
                for number, (before, holder) in enumerate(zip(holders, message.holders, strict=False), 1):
                    if holder != before:
                        news = f"{holder} holds beacon {number}" if holder else f"{before} loses beacon {number}"
                        yield f"{moment}  {news} ({_points(message.points)})"
                holders = message.holders
            case notices.RoundStarted():
                yield f"Round {message.round_number} begins"
            case notices.RoundEnded():
                yield f"Round {message.round_number} goes to {message.winner or 'nobody'}"
            case notices.MatchResumed():
                yield "Play resumes after a restart of the server"
            case notices.MatchEnded(result=result):
                ended, points = True, result.rounds[-1].points if result.rounds else {}
                score = f": {_points(points)}" if points else ""
                yield f"{result.winner or 'Nobody'} wins the match ({result.ending}{score})"
    if not ended:
        yield "The replay ends here, before the end of the match"
    for player, account in sorted(accounts.items()):
        yield from (f"{player} {line}" for line in account.lines())


class _Approach(NamedTuple):
    """How near a shot came to an enemy."""

    gap: float = math.inf
    enemy: int = 0
    ahead: bool = False
    """The enemy lay on its line, beyond its end."""
    moved: bool = False
    """Since the shot was fired."""


class _Account:
    def __init__(self) -> None:
        self.spent: dict[str, float] = defaultdict(float)
        self.shots: Counter[str] = Counter()
        self.hits: Counter[str] = Counter()
        self.refused: Counter[str] = Counter()

    def lines(self) -> Iterator[str]:
        if self.shots:
            yield "hit with " + ", ".join(
                f"{self.hits[one]} of {n} {_weapon(one)} shots" for one, n in self.shots.items()
            )
        if spent := sorted(((energy, use) for use, energy in self.spent.items() if energy), reverse=True):
            uses = ", ".join(f"{energy:.0f} on {use}" for energy, use in spent)
            yield f"spent {sum(self.spent.values()):.0f} energy: {uses}"
        if self.refused:
            yield "had commands refused: " + ", ".join(
                f"{n} for {FAULTS[why]}" for why, n in self.refused.most_common()
            )


class _Round:
    """Follows where the vessels are, and what they have left."""

    def __init__(self, world: feed.WorldView, team: str | None, accounts: dict[str, _Account]) -> None:
        self._vessels, self._team, self._accounts = world.vessels, team, accounts
        self._ours = {index for index, one in enumerate(world.vessels) if team in (None, one.team, one.player)}
        if team is not None and not self._ours:
            teams = ", ".join(dict.fromkeys(vessel.team for vessel in world.vessels))
            raise Refusal("unknown_team", printable(f"the teams of this match are {teams}"))
        try:
            self._rules, self._torus = from_table(world.rules), Torus(world.size)
        except msgspec.ValidationError as error:
            raise InvalidMessage(f"its rules are not this release's ({error})") from None
        self._at = {index: vessel.at for index, vessel in enumerate(world.vessels) if vessel.hp}
        self._last_command: dict[int, feed.Commanded] = {}
        self._asteroids, self._ms = set(map(tuple, world.asteroids)), 0
        self._doomed: set[int] = set()
        """The vessels that the present frame destroys."""
        self._moved_at: dict[int, int] = {}
        self._immune_until: dict[int, float] = {}
        self._torpedoes = {one.id: (one.vessel, one.at, 0, _Approach()) for one in world.torpedoes}
        """Each one's owner and place, when it was fired, and its nearest approach so far."""

    def tell(self, frame: notices.SpectateFrame) -> Iterator[str]:
        self._ms = frame.ms
        # The feed doesn't say which shot did what, only whose weapon.
        hits: Counter[tuple[int | None, str]] = Counter()
        hits.update((one.by, one.cause) for one in frame.changes if isinstance(one, feed.Damaged))
        hits.update((one.by, "iem") for one in frame.changes if isinstance(one, feed.Frozen))
        self._doomed = {one.vessel for one in frame.changes if isinstance(one, feed.Destroyed)}
        for change in frame.changes:
            line = narrate(change, self._vessels)
            if line and not self._ours.isdisjoint((getattr(change, "vessel", None), getattr(change, "by", None))):
                yield line + self._last_words(change)
            if shot := self._follow(change):
                shooter, weapon, approach, end = shot
                hit = hits[shooter, weapon] > 0
                hits[shooter, weapon] -= 1
                if shooter in self._ours:
                    account = self._accounts[self._vessels[shooter].player]
                    account.shots[weapon] += 1
                    account.hits[weapon] += hit
                    if not hit:
                        yield f"{self._vessels[shooter].name}'s {_weapon(weapon)} {self._miss(weapon, approach, end)}"

    def _miss(self, weapon: str, approach: _Approach, end: Cell) -> str:
        blocked = weapon_paths(self._rules)[weapon] != "piercing" and end in self._asteroids
        if approach.gap > NEAR_CELLS:
            return "misses: it hits an asteroid" if blocked else "misses: no enemy is near its line"
        name = self._vessels[approach.enemy].name
        if weapon == "iem" and approach.gap < 1 and self._ms < self._immune_until.get(approach.enemy, 0):
            return f"misses {name}, which is immune"
        if approach.gap < 1 and approach.enemy in self._doomed:
            return f"is wasted on {name}, which another shot destroys"
        if approach.ahead:
            return f"misses {name}: it {'hits an asteroid' if blocked else 'ends'} {approach.gap:.1f} cells short"
        return f"misses {name} by {approach.gap:.1f} cells" + (", as it had moved" if approach.moved else "")

    def _follow(self, change: feed.Change) -> tuple[int, str, _Approach, Cell] | None:
        """For a shot that ends here: whose it was, its weapon, its nearest approach and its last cell."""
        match change:
            case feed.Commanded() if change.vessel in self._ours:
                self._charge(change)
            case feed.Moved():
                self._at[change.vessel], self._moved_at[change.vessel] = change.to, self._ms
            case feed.Destroyed():
                self._at.pop(change.vessel, None)
            case feed.Frozen() | feed.Thawed() if self._rules.immunity_seconds:
                thawed = isinstance(change, feed.Thawed)
                self._immune_until[change.vessel] = (
                    self._ms + 1000 * self._rules.immunity_seconds if thawed else math.inf
                )
            case feed.Beam():
                approach = self._approach(change.vessel, change.at, change.way, math.inf)
                return change.vessel, change.weapon, approach, self._torus.shift(change.at, change.way)
            case feed.TorpedoLaunched(torpedo=torpedo):
                self._torpedoes[torpedo.id] = torpedo.vessel, torpedo.at, self._ms, _Approach()
            case feed.TorpedoFlew() if change.id in self._torpedoes:
                owner, at, fired, nearest = self._torpedoes.pop(change.id)
                latest = self._approach(owner, at, self._torus.offset(at, change.to), fired)
                nearest = min(nearest._replace(ahead=False), latest)
                if change.gone:
                    return owner, "torpedo", nearest, change.to
                self._torpedoes[change.id] = owner, change.to, fired, nearest
        return None

    def _charge(self, change: feed.Commanded) -> None:
        vessel, command = self._vessels[change.vessel], change.command
        account, self._last_command[change.vessel] = self._accounts[vessel.player], change
        if change.fault:
            account.refused[change.fault] += 1
        if not change.fault or (change.fault == "too_far" and not change.free):
            row = command_table(self._rules)[type(command)]
            account.spent[row.name] += row.cost_of(command, vessel.stats)

    def _approach(self, shooter: int, start: Cell, way: Cell, fired_ms: float) -> _Approach:
        nearest, team = _Approach(), self._vessels[shooter].team
        squared = sum(part * part for part in way) or 1
        for index, at in self._at.items() if shooter in self._ours else ():
            if self._vessels[index].team != team:
                to = self._torus.offset(start, at)
                along = max(sum(a * b for a, b in zip(to, way, strict=True)) / squared, 0)
                aside, gap = (math.dist(to, [part * share for part in way]) for share in (along, min(along, 1)))
                moved = self._moved_at.get(index, -1) >= fired_ms
                nearest = min(nearest, _Approach(gap, index, along > 1 and aside < 1, moved))
        return nearest

    def _last_words(self, change: feed.Change) -> str:
        if self._team and isinstance(change, feed.Destroyed) and (last := self._last_command.get(change.vessel)):
            return f"; its last command was {encode(last.command).decode()}, which left it {last.energy:g} energy"
        return ""


def _weapon(name: str) -> str:
    return name.replace("iem", "IEM")


def _cause(cause: Cause, by: int | None, vessels: Sequence[HasName]) -> str:
    if by is None:
        return "an asteroid" if cause == "asteroid" else f"a {cause}"
    return f"a collision with {vessels[by].name}" if cause == "collision" else f"{vessels[by].name}'s {cause}"


def _points(points: dict[str, int]) -> str:
    return ", ".join(f"{team} {count}" for team, count in points.items())
