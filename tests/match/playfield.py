"""A started match on the bare engine, in virtual time, for tests of the ways of playing and of scoring."""

import msgspec

from marabunta.match.engine import Match, Unsaved
from marabunta.match.modes import build_modes
from marabunta.match.record import WHOLE_FLEET, MatchRecord, Seat
from marabunta.match.virtual_clock import VirtualClock
from marabunta.protocol.codec import decode, encode
from marabunta.protocol.notices import TurnChanged, VesselEvents
from marabunta.protocol.values import Refusal
from tests.support.rig import Ear

STURDY = (3, 1, 0, 1)
AS_IN_THE_ARENA = {"timing": "arrival", "start_energy": 100, "freeze_seconds": 5, "immunity_seconds": 0} | {
    f"{weapon}_cooldown_seconds": 0 for weapon in ("torpedo", "laser", "iem")
}


class Playfield:
    """Space is empty, and the first round has just begun. A player whose name starts with "house" is a house bot."""

    def __init__(
        self, mode, players=("ada", "bob"), fleet=(STURDY,) * 2, drawn_seed=1, begun=True, lockstep=(), **settings
    ):
        mode = build_modes(tables={mode: {"max_asteroids": 0, "max_resources": 0, **settings}})[mode]
        self.clock, self.ears, self.spectator = VirtualClock(), {name: Ear() for name in players}, Ear()
        self.record = MatchRecord("test", mode, "room", drawn_seed, len(players), opened_at=0)
        self.match = match = Match(self.record, self.clock, Unsaved())
        for name, ear in self.ears.items():
            seat = Seat(name, list(fleet), house="drifter" if name.startswith("house") else None)
            seat.lockstep = name in lockstep
            match.join(seat, {WHOLE_FLEET: ear})
        match.spectate(self.spectator)
        match.start()
        self.wait(mode.countdown_seconds if begun else 0)

    @property
    def play(self):
        return self.match._lifecycle.play

    @property
    def timeline(self):
        return self.match._timeline

    def wait(self, seconds):
        self.clock.advance(seconds)
        self.match.wake()

    def send(self, player, kind, /, **fields):
        request = decode(encode({"type": kind, **fields}))
        self.match.request(self.record.seat(player), request)

    def refusal(self, player, kind, /, **fields):
        """The code, once it is sure that the world and the turn did not change."""
        before = self._state()
        try:
            self.send(player, kind, **fields)
        except Refusal as refusal:
            assert self._state() == before
            return refusal.code
        return None

    def command(self, player, number, kind, **fields):
        self.send(player, "vessel.command", vessel=number, command={"type": kind, **fields})

    def vessel(self, player, number=1):
        return self.play.fleets[player][number - 1]

    def place(self, player, number, cell):
        self.play.battle.world.move_vessel(self.vessel(player, number), cell)

    def hit(self, attacker, victim, amount, number=1):
        battle = self.play.battle
        self.match.together(battle.damage, self.vessel(victim, number), amount, "laser", self.vessel(attacker).id)

    def wipe_out(self, player):
        for vessel in self.play.living(player):
            self.match.together(self.play.battle.damage, vessel, vessel.hp, "asteroid")

    def drop(self, player):
        self.match.disconnect(self.record.seat(player), self.ears[player])

    def come_back(self, player):
        self.match.connect(self.record.seat(player), self.ears[player])

    def leave(self, player):
        self.match.leave(self.record.seat(player))

    def surrender(self, player):
        self.match.surrender(self.record.seat(player))

    def events(self, player, number=1):
        batches = [batch for batch in self.ears[player].of(VesselEvents) if batch.vessel == number]
        return [msgspec.json.decode(encode(event)) for batch in batches for event in batch.events]

    @property
    def ranks(self):
        return {team.name: team.rank for team in self.record.result.teams}

    def _state(self):
        return encode([self.record.world, self.record.turns, self.timeline.saved()])


class TurnField(Playfield):
    """`first`, `second` and `third` name the players in their order of play."""

    def __init__(self, players=("ada", "bob"), **options):
        super().__init__("tactics", players, **options)
        self.first, self.second, self.third = [*self.record.turns.order, None][:3]

    @property
    def turn(self):
        """As last announced, as is `cause`."""
        return self.spectator.of(TurnChanged)[-1].turn

    @property
    def cause(self):
        return self.spectator.of(TurnChanged)[-1].cause

    @property
    def stage(self):
        return self.turn.player, self.turn.phase

    @property
    def idle_left(self):
        return self.timeline.left("idle") / 1000

    def clock_of(self, player):
        return self.play.time_left(player) / 1000

    def deploy(self):
        player = self.turn.player
        for vessel in self.play.living(player):
            self.send(player, "turn.deploy", vessel=vessel.number, position=[0, vessel.number - 1])

    def reinforce(self, amount=None, vessel=1, kind="energy"):
        self.send(self.turn.player, "turn.reinforce", vessel=vessel, kind=kind, amount=amount or self.turn.supplies)

    def end_turn(self, **fields):
        self.send(self.turn.player, "turn.end", **fields)

    def play_until(self, player, phase):
        """In no time at all: everyone deploys, gives all supplies to vessel 1, and passes."""
        while self.stage != (player, phase):
            {"DEPLOYMENT": self.deploy, "REINFORCEMENT": self.reinforce, "OPERATIONS": self.end_turn}[self.turn.phase]()
        return self

    def spend_clock(self, player, down_to):
        """By idling through whole turns, then waiting. It ends in the player's reinforcement, with idle time left."""
        self.play_until(player, "OPERATIONS").wait(30)
        while True:
            self.play_until(player, "REINFORCEMENT")
            if (excess := self.clock_of(player) - down_to) < 60:
                self.wait(excess)
                return self
            self.wait(60)
