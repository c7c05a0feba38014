"""Play by turns: deployment, reinforcement and operations, on the same world and rules as in real time."""

from marabunta.match.record import Seat
from marabunta.match.turns import TurnTaking
from marabunta.protocol.commands import Command, Move, fit
from marabunta.protocol.lockstep import TickDone
from marabunta.protocol.requests import Deploy, EndTurn, Ref, Reinforce
from marabunta.protocol.snapshots import Phase
from marabunta.protocol.values import Refusal
from marabunta.rules.commands import command_table, reason_for
from marabunta.rules.supplies import spread
from marabunta.world.things import Mine, Vessel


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
        turns = self.turns
        if turns.phase is Phase.DEPLOYMENT:
            return
        if fleet := self.living(turns.player):
            for number, kind, amount in spread(fleet, turns.supplies, self.mode.rules):
                self.battle.supply(self.vessel(turns.player, number), kind, amount)
            turns.supplies = 0
        self.battle.end_turn(turns.player)
        for vessel in self.living(turns.player):
            if turns.thaw_after.get(vessel.id) == turns.turns_had[turns.player]:
                self.battle.thaw(vessel)

    def command(self, vessel: Vessel, command: Command, ref: Ref = None, careful: bool = False) -> None:
        turns, attack = self.turns, command_table(self.mode.rules)[type(command)].attack
        self.reports.batches[vessel.id].last_ref = ref
        self.check_turn(vessel.player, Phase.OPERATIONS)
        if isinstance(command, Move):
            raise Refusal("wrong_phase", "by turns, vessels move with turn.end")
        if attack and vessel.id in turns.acted:
            raise Refusal("already_attacked", f"vessel {vessel.number} has attacked in this turn")
        fired = self.battle.operate(vessel, command, careful) and attack
        self.notifications.frame()
        if self.end_if_one_is_left():
            return
        if not self.living(vessel.player):
            self.pass_turn("acted")
        elif fired:
            turns.acted.add(vessel.id)
            self.restart_idle_timer()
            self.tell("acted")

    def request(self, seat: Seat, request: Deploy | Reinforce | EndTurn | TickDone) -> None:
        match request:
            case Deploy():
                self._deploy(seat.name, request)
            case Reinforce():
                self._reinforce(seat.name, request)
            case EndTurn():
                self._end_turn(seat.name, request)
            case TickDone():
                raise Refusal("wrong_state", f"{self.mode.name} is played by turns, and has no ticks")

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
        turns = self.turns
        self.check_turn(player, Phase.DEPLOYMENT)
        vessel = self.vessel(player, request.vessel)
        if vessel.id in turns.acted:
            raise Refusal("already_deployed", f"vessel {vessel.number} is deployed")
        self.battle.deploy(vessel, self.record.centres[vessel.team], request.position, turns.acted)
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
        self.battle.supply(vessel, request.kind, request.amount)
        turns.supplies -= request.amount
        if not turns.supplies and not self.time_left(player):
            self.pass_turn("clock_spent")
            return
        if not turns.supplies:
            turns.phase = Phase.OPERATIONS
            self.restart_idle_timer()
        self.tell("acted")

    def _end_turn(self, player: str, request: EndTurn) -> None:
        self.check_turn(player, Phase.OPERATIONS)
        moves: dict[Vessel, Move] = {}
        for place, order in enumerate(request.moves):  # All are checked before any is made: a refusal changes nothing.
            vessel, move = self.vessel(player, order.vessel), Move(order.direction)
            fit(move, len(self.mode.size), f"$.moves[{place}]")
            if vessel in moves:
                raise Refusal("invalid_move", f"vessel {vessel.number} can move only once")
            if fault := self.battle.move_fault(vessel, move):
                raise Refusal("invalid_move", reason_for(fault, vessel))
            moves[vessel] = move
        for vessel, move in moves.items():
            self.battle.command(vessel, move, careful=False)
        self.pass_turn("acted")
