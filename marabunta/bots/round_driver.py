"""What the ways of running a bot through one round share: its vessels, its chart, its beacons and its notes."""

from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Callable, Iterable
from itertools import groupby
from operator import attrgetter
from random import Random
from typing import Any

import msgspec

from marabunta.bots.bot import Bot
from marabunta.bots.chart import Beacon, Chart
from marabunta.bots.vessel import Vessel
from marabunta.protocol import notices
from marabunta.protocol.commands import Command
from marabunta.protocol.events import Event, Kind
from marabunta.protocol.lockstep import LONGEST_LOG, MOST_DRAWINGS, Drawing, TickDone
from marabunta.protocol.requests import PlayRequest
from marabunta.protocol.snapshots import Ally, PlayerView
from marabunta.protocol.values import Cell
from marabunta.rules.numbers import from_table
from marabunta.world.torus import Torus

Send = Callable[[PlayRequest | TickDone], None]
_what, _where = attrgetter("what"), attrgetter("position")


class RoundDriver(ABC):
    in_lockstep = False

    def __init__(self, bot: Bot, snapshot: notices.StateChanged, send: Send) -> None:
        match, you = snapshot.match, snapshot.you
        self.bot, self.name, self.send = bot, you.name, send
        self.rules = rules = from_table(you.rules)
        self.chart = chart = Chart(Torus(match.size), rules.mine_radar_share, self.in_lockstep)
        chart.own_mines = set(map(chart.torus.wrap, you.mines))
        chart.mines = set(chart.own_mines)
        self.note_allies(you.allies)
        self.living: list[Vessel] = []
        self.fleet = {
            own.number: Vessel(own, rules, chart, self.living, self.order, self.in_lockstep) for own in you.vessels
        }
        self.living += [vessel for vessel in self.fleet.values() if vessel.hp]
        self.names = {vessel.name for vessel in self.fleet.values()}
        self.hears_events = type(bot).on_event is not Bot.on_event
        # A bot may use these names for its own things, so the kit keeps its own references.
        self.beacons = [Beacon(chart.torus.wrap(b.at), b.radius, b.holder, b.contested) for b in you.beacons]
        self.points = dict(match.points)
        self._hulls: dict[str, int] = {}
        self._losses: dict[str, int] = {}
        self._log: list[str] = []
        self._drawings: list[Drawing] = []
        self._note_fleets(match.players)
        bot.vessels, bot.chart, bot.rules, bot.random = self.living, chart, rules, Random(you.seed)
        bot.beacons, bot.points, bot.hulls = list(self.beacons), self.points, self._hulls
        bot.losses, bot.target_points = self._losses, match.target_points
        bot.team = next(player.team for player in match.players if player.name == you.name)
        bot.by_turns, bot._log, bot._drawings = match.turn is not None, self._log, self._drawings

    @abstractmethod
    def order(self, vessel: Vessel, command: Command, cost: float) -> bool:
        """A vessel gives a command that it can pay for. Says whether it goes out."""

    @abstractmethod
    def pass_time(self, seconds: float) -> None: ...

    @abstractmethod
    def think(self) -> None: ...

    def hear(self, message: Any) -> None:
        """Whatever it doesn't know is ignored."""
        if type(message) is notices.TallyChanged:
            self._note_fleets(message.players)
        elif type(message) is notices.ObjectiveChanged:
            self.points.update(message.points)
            for beacon, holder, contested in zip(self.beacons, message.holders, message.contested, strict=True):
                beacon.holder, beacon.contested = holder, contested
        elif type(message) is notices.AlliesChanged:
            self.note_allies(message.allies)

    def note_allies(self, allies: list[Ally]) -> None:
        self.chart.note_allies({ally.name: self.chart.torus.wrap(ally.position) for ally in allies})

    def note_state(self, vessel: Vessel, report: Any) -> None:
        vessel.hp, vessel.energy, vessel.frozen = report.hp, report.energy, report.frozen
        vessel.position = self.chart.torus.wrap(report.position)
        if not vessel.hp and vessel in self.living:
            self.living.remove(vessel)

    def note_scan(self, vessel: Vessel, seen: Iterable[Event]) -> None:
        shift_all, centre = self.chart.torus.shift_all, vessel.position
        found: dict[Kind, set[Cell]] = defaultdict(set)
        for kind, sightings in groupby(seen, _what):  # A kind at a time, for a scan may hold thousands.
            (self.chart.asteroids if kind == "asteroid" else found[kind]).update(
                shift_all(centre, map(_where, sightings))
            )
        found["vessel"] -= {other.position for other in self.living}
        self.chart.note_scan(vessel.number, vessel.position, vessel.radar_range, found)
        vessel.scanned_at = self.chart.now

    def add_notes(self, answer: TickDone) -> bool:
        """What the bot has logged and drawn since the last time, as far as it fits."""
        if not (self._log or self._drawings):
            return False
        answer.log = "\n".join(self._log)[:LONGEST_LOG].encode(errors="replace").decode()
        # Converting checks them, so that a wrong colour is an error in the bot and does not close its connection.
        answer.draw = msgspec.convert(msgspec.to_builtins(self._drawings[:MOST_DRAWINGS]), list[Drawing])
        self._log.clear()
        self._drawings.clear()
        return True

    def _note_fleets(self, players: list[PlayerView]) -> None:
        for player in players:
            self._hulls[player.team] = self._losses[player.team] = 0
        for player in players:
            self._hulls[player.team] += player.hp
            self._losses[player.team] += player.stats.losses
