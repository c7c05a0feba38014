"""The seams are real: each side works with a stand-in for the other."""

import re
from pathlib import Path
from random import Random

from zope.interface import implementer
from zope.interface.verify import verifyObject

import marabunta
from marabunta.interfaces import NOBODY, INotificationSink
from marabunta.match.engine import Match, Unsaved
from marabunta.match.modes import build_modes
from marabunta.match.record import MatchRecord, Seat
from marabunta.match.virtual_clock import VirtualClock
from marabunta.protocol.commands import FireLaser, FireTorpedo, Move, ScanRadar
from marabunta.protocol.requests import VesselCommand
from marabunta.rules.battle import Battle, finish
from marabunta.rules.fleet import new_vessel
from marabunta.rules.interfaces import IRules
from marabunta.rules.numbers import Rules
from marabunta.sockets.outbox import Outbox
from marabunta.store.replays import Recorder
from marabunta.world.interfaces import IWorld
from marabunta.world.things import WorldState
from marabunta.world.torus import Torus
from tests.match.playfield import Playfield
from tests.support.rig import Ear


def test_the_real_parts_keep_to_their_interfaces():
    battle = Playfield("duel").play.battle
    assert verifyObject(IRules, battle)
    assert verifyObject(IWorld, battle.world)
    assert all(verifyObject(INotificationSink, sink) for sink in [NOBODY, *battle.pilots])
    assert all(INotificationSink.implementedBy(kind) for kind in (Outbox, Recorder))


@implementer(IRules)
class FirstToSpeakLoses:
    def __init__(self, state, rules, fuses):
        self.pilots, self.changes, self.beaten, self.hulls_changed = [NOBODY] * len(state.vessels), [], [], False
        self.teams_left, self._state = {vessel.team for vessel in state.vessels}, state

    def tick_with(self, orders):
        for index in orders:
            self._state.vessels[index].hp = 0
            self.teams_left.discard(self._state.vessels[index].team)
        yield from ()


def test_a_match_plays_to_its_end_on_other_rules():
    clock = VirtualClock()
    record = MatchRecord("test", build_modes()["blitz"], "room", 1, 2, 0)
    match = Match(record, clock, Unsaved(), FirstToSpeakLoses)
    for name in ("ada", "bob"):
        match.join(Seat(name, [(1, 1, 1, 1)]), {0: Ear()})
    match.start()
    clock.advance(5)
    match.request(record.seat("ada"), VesselCommand(1, ScanRadar()))
    clock.advance(5)
    assert (match.over, record.result.ending, record.result.winner) == (True, "elimination", "bob")


@implementer(IWorld)
class EmptySpace:
    """Only vessels, with no index, and everyone hears everything."""

    asteroids, mines_at, resources_at = (), {}, {}

    def __init__(self, vessels):
        self.state, self.torus = WorldState((30, 30), [], vessels, {}), Torus((30, 30))
        self.living, self.fleet_sizes = list(vessels), {vessel.team: 1 for vessel in vessels}

    @property
    def vessel_at(self):
        return {vessel.at: vessel for vessel in self.living}

    def listeners(self, cell):
        return self.living

    def move_vessel(self, vessel, cell):
        vessel.at = cell

    def remove_vessel(self, vessel):
        self.living.remove(vessel)
        del self.fleet_sizes[vessel.team]

    def add_resource(self, resource):
        pass

    def new_id(self):
        return Random().getrandbits(32)


def test_the_rules_play_on_another_world():
    rules = Rules()
    ada, bob = (new_vessel(n, name, name, 1, (1, 0, 0, 0), (9 * n, 0), rules) for n, name in enumerate(["ada", "bob"]))
    battle = Battle(EmptySpace([ada, bob]), rules, fuses=None)
    for command in (Move((5, 0)), FireTorpedo((1, 0)), FireLaser((1, 0))):
        battle.command(ada, command)
        finish(battle.tick())
    assert (list(battle.teams_left), battle.beaten) == (["ada"], [bob])


def test_nothing_outside_the_match_reaches_a_matchs_parts():
    """import-linter keeps them from being imported. This keeps them from being reached through a `Match`."""
    match, package = Playfield("duel").match, Path(marabunta.__file__).parent
    parts = [name for name, part in vars(match).items() if type(part).__module__.startswith("marabunta.match.")]
    private = "|".join(name for name in parts if name.startswith("_"))
    assert sorted(name for name in parts if not name.startswith("_")) == ["clock", "record"]
    outside = [path for path in package.rglob("*.py") if path.parent.name != "match"]
    assert [path.name for path in outside if re.search(rf"(?<!self)\.({private})\b", path.read_text())] == []
