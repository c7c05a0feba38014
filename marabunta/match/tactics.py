"""Play by turns: deployment, reinforcement and operations, on the same world and rules as in real time."""

from marabunta.match.supplies import SupplyKind, spread
from marabunta.match.turns import TurnTaking
from marabunta.match.views import shown_energy
from marabunta.protocol import feed
from marabunta.protocol.commands import ATTACKS, Command, Move, fit
from marabunta.protocol.requests import Deploy, EndTurn, Reinforce
from marabunta.protocol.signals import Refreshed
from marabunta.protocol.snapshots import Phase
from marabunta.protocol.values import Refusal
from marabunta.rules.movement import harvest
from marabunta.world.things import Mine, Vessel

MOVE_FAULTS = {"frozen": "is frozen", "low_energy": "has too little energy", "too_far": "can't move that far"}


class Tactics(TurnTaking):
    def open_turn(self) -> None:
        turns = self.turns
        turns.acted = set()
        if turns.turns_had[turns.player] == 1:
            turns.phase, turns.supplies = Phase.DEPLOYMENT, 0
        else:
            turns.phase = Phase.REINFORCEMENT
            turns.supplies = max(len(self.living(turns.player)), self.mode.rules.min_supplies)

    def close_turn(self) -> None:
        """A vessel that was not deployed stays on its spawn point, which is the computer's choice for it."""
        turns, battle, rules = self.turns, self.battle, self.mode.rules
        if turns.phase is Phase.DEPLOYMENT:
            return
        if fleet := self.living(turns.player):
            for number, kind, amount in spread(fleet, turns.supplies, rules):
                self._supply(self.vessel(turns.player, number), kind, amount)
        self.world.state.ticks += 1
        battle.move_vessels(fleet, harvesting=False)
        for mine in self.world.state.mines.values():
            if not mine.armed and self.world.state.vessels[mine.owner].player == turns.player:
                battle.arm(mine)
        for vessel in self.living(turns.player):
            harvest(battle, vessel, [vessel.at], ticks=1000 / rules.tick_ms)
            if turns.thaw_after.get(vessel.id) == turns.turns_had[turns.player]:
                battle.thaw(vessel)

    def command(self, vessel: Vessel, command: Command) -> None:
        turns, attack = self.turns, isinstance(command, ATTACKS)
        self.check_turn(vessel.player, Phase.OPERATIONS)
        if isinstance(command, Move):
            raise Refusal("wrong_phase", "by turns, vessels move with turn.end")
        if attack and vessel.id in turns.acted:
            raise Refusal("already_attacked", f"vessel {vessel.number} has attacked in this turn")
        self.world.state.ticks += 1
        fired = self.battle.command(vessel, command) and attack
        while self.world.state.torpedoes:
            self.battle.fly_torpedoes()
        self.battle.tell(vessel, Refreshed())
        self.match.herald.frame()
        if self.end_if_decided():
            return
        if not self.living(vessel.player):
            self.pass_turn("acted")
        elif fired:
            turns.acted.add(vessel.id)
            self.restart_idle_timer()
            self.tell("acted")

    def turn_request(self, player: str, request: Deploy | Reinforce | EndTurn) -> None:
        match request:
            case Deploy():
                self._deploy(player, request)
            case Reinforce():
                self._reinforce(player, request)
            case EndTurn():
                self._end_turn(player, request)

    def mine_laid(self, mine: Mine, seconds: float) -> None:
        """It arms when the turn ends, whatever its delay."""

    def mine_gone(self, mine: Mine) -> None:
        """It has no timer to cancel."""

    def freeze(self, vessel: Vessel) -> bool:
        """A vessel stays frozen through its next turn, and is immune until the turn after that is over."""
        turns = self.turns
        had = turns.turns_had[vessel.player]
        finished = had - (turns.player == vessel.player)
        if finished <= turns.thaw_after.get(vessel.id, -1):
            return False
        turns.thaw_after[vessel.id] = had + 1
        return True

    def _deploy(self, player: str, request: Deploy) -> None:
        turns, world, torus = self.turns, self.world, self.world.torus
        self.check_turn(player, Phase.DEPLOYMENT)
        vessel = self.vessel(player, request.vessel)
        if vessel.id in turns.acted:
            raise Refusal("already_deployed", f"vessel {vessel.number} is deployed")
        if len(request.position) != torus.axes:
            raise Refusal("invalid_position", f"a position has {torus.axes} components here")
        centre, radius = self.record.centres[vessel.team], self.mode.rules.zone_radius
        cell = torus.shift(centre, request.position)
        if cell != vessel.at and torus.distance(centre, cell) > radius:
            raise Refusal("outside_zone", f"deploy within {radius} cells of your zone's centre")
        other = world.vessel_at.get(cell, vessel)
        if other.player != player or other.id in turns.acted or cell in world.asteroids:
            raise Refusal("occupied", "that cell is taken")

        way = torus.offset(vessel.at, cell)
        if other is vessel:
            world.move_vessel(vessel, cell)
        else:  # A vessel that is not deployed yet makes room.
            world.swap_vessels(vessel, other)
            self.battle.changes.append(feed.Moved(other.id, other.at, torus.offset(cell, other.at)))
            self.battle.tell(other, Refreshed())
        self.battle.changes.append(feed.Moved(vessel.id, cell, way))
        self.battle.tell(vessel, Refreshed())
        turns.acted.add(vessel.id)
        if len(turns.acted) < len(self.living(player)):
            self.tell("acted")
        else:
            self.pass_turn("acted")

    def _reinforce(self, player: str, request: Reinforce) -> None:
        turns = self.turns
        self.check_turn(player, Phase.REINFORCEMENT)
        vessel = self.vessel(player, request.vessel)
        if not 1 <= request.amount <= turns.supplies:
            raise Refusal("invalid_amount", f"you have {turns.supplies} supplies to place")
        self._supply(vessel, request.kind, request.amount)
        if not turns.supplies and not self.time_left(player):
            self.pass_turn("clock_spent")
            return
        if not turns.supplies:
            turns.phase = Phase.OPERATIONS
            self.restart_idle_timer()
        self.tell("acted")

    def _supply(self, vessel: Vessel, kind: SupplyKind, amount: int) -> None:
        rules = self.mode.rules
        self.turns.supplies -= amount
        if kind == "energy":
            vessel.energy = min(vessel.energy + amount * rules.supply_energy, rules.max_energy)
        else:
            vessel.hp = min(vessel.hp + amount * rules.supply_hull, vessel.max_hp)
            self.battle.hulls_changed = True
        self.battle.changes.append(feed.Supplied(vessel.id, vessel.hp, shown_energy(vessel)))
        self.battle.tell(vessel, Refreshed())

    def _end_turn(self, player: str, request: EndTurn) -> None:
        self.check_turn(player, Phase.OPERATIONS)
        moves: dict[Vessel, Move] = {}
        for place, order in enumerate(request.moves):  # All are checked before any is made: a refusal changes nothing.
            vessel, move = self.vessel(player, order.vessel), Move(order.direction)
            fit(move, self.world.torus.axes, f"$.moves[{place}]")
            if vessel in moves:
                raise Refusal("invalid_move", f"vessel {vessel.number} can move only once")
            if fault := self.battle.fault(vessel, move, self.mode.rules.cost(move, vessel.stats)):
                raise Refusal("invalid_move", f"vessel {vessel.number} {MOVE_FAULTS[fault]}")
            moves[vessel] = move
        for vessel, move in moves.items():
            self.battle.command(vessel, move)
        self.pass_turn("acted")
