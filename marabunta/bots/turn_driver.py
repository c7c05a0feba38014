"""Runs a bot through a round by turns, one request at a time, with the same `on_tick` as in real time."""

from collections import Counter
from typing import Any

from marabunta.bots.bot import Bot
from marabunta.bots.realtime_driver import RealTimeDriver
from marabunta.bots.round_driver import Send
from marabunta.bots.vessel import Vessel
from marabunta.protocol.commands import Command, Move
from marabunta.protocol.lockstep import TickDone
from marabunta.protocol.notices import Ok, Refused, StateChanged, TurnChanged
from marabunta.protocol.requests import Deploy, EndTurn, Reinforce, TurnMove
from marabunta.protocol.snapshots import Phase, TurnView
from marabunta.rules.commands import command_table
from marabunta.rules.supplies import spread

TURN_SECONDS = 10
"""How much older a turn makes the chart: all that was seen in the last one is stale."""
COMMANDS_PER_VESSEL = 6


class TurnDriver(RealTimeDriver):
    def __init__(self, bot: Bot, snapshot: StateChanged, send: Send) -> None:
        super().__init__(bot, snapshot, send)
        assert snapshot.match.turn
        self._turn: TurnView = snapshot.match.turn
        self._unanswered: set[object] = set()
        self._open_turn(snapshot.match.turn)
        self.hear(snapshot)

    def hear(self, message: Any) -> None:
        super().hear(message)
        if isinstance(message, Ok | Refused):
            self._unanswered.discard(message.ref)
            self._refused |= isinstance(message, Refused)
        elif isinstance(message, TurnChanged):
            self._note(message.turn)
        elif isinstance(message, StateChanged) and message.match.turn:
            self._note(message.match.turn)
            for own in message.you.vessels:
                self.fleet[own.number].has_attacked |= own.acted

    def pass_time(self, seconds: float) -> None:
        """Only turns age the chart."""

    def think(self) -> None:
        self.add_notes(TickDone(0))  # By turns there is no tick to keep them under.
        turn = self._turn
        if turn.player != self.name or self._unanswered or any(self.in_flight.values()) or not self.living:
            return
        # After a refusal the kit's own choices finish the phase, so that a bot's mistake can't stall the match.
        if turn.phase is Phase.DEPLOYMENT:
            self._deploy()
        elif turn.phase is Phase.REINFORCEMENT:
            placements = [] if self._refused else self.bot.on_reinforce(turn.supplies)
            for placement in placements or spread(self.living, turn.supplies, self.rules):
                self._request(Reinforce(*placement))
        else:
            self._operate()

    def order(self, vessel: Vessel, command: Command, cost: float) -> bool:
        if self._turn.player != self.name or self._turn.phase is not Phase.OPERATIONS:
            return False
        if isinstance(command, Move):
            self._moves[vessel] = command
            return True
        if self._given[vessel] >= COMMANDS_PER_VESSEL:
            return False
        self._given[vessel] += 1
        vessel.has_attacked |= command_table(self.rules)[type(command)].attack
        return super().order(vessel, command, cost)

    def _note(self, turn: TurnView) -> None:
        if turn.number != self._turn.number:
            self._open_turn(turn)
        self._turn = turn

    def _open_turn(self, turn: TurnView) -> None:
        self._turn, self._refused, self._ending = turn, False, False
        self._moves: dict[Vessel, Move] = {}
        self._given: Counter[Vessel] = Counter()
        self._deploying: Vessel | None = None
        for vessel in self.living:
            vessel.has_attacked, vessel.destination = False, None
            self.in_flight[vessel] = {}
        if turn.player == self.name:
            self.chart.now += TURN_SECONDS

    def _deploy(self) -> None:
        if self._refused and self._deploying:
            vessel, position = self._deploying, self._deploying.position
        elif waiting := [vessel for vessel in self.living if not vessel.has_attacked]:
            vessel, position = waiting[0], self.bot.on_deploy(waiting[0], self.rules.zone_radius)
        else:
            return
        self._deploying, self._refused, vessel.has_attacked = vessel, False, True
        self._request(Deploy(vessel.number, tuple(map(int, position))))

    def _operate(self) -> None:
        for vessel in self.living:
            if not vessel.frozen:
                given = self._given.total()
                self._moves.pop(vessel, None)
                vessel.destination = None
                self.bot.on_tick(vessel)
                if self._given.total() > given:  # The next vessel decides once this one's outcome is known.
                    return
        moves = [
            TurnMove(vessel.number, move.direction)
            for vessel, move in self._moves.items()
            if vessel.hp and not vessel.frozen and vessel.can_afford(vessel.cost(move))
        ]
        self._request(EndTurn([] if self._ending else moves))
        self._ending = True

    def _request(self, request: Any) -> None:
        request.ref = next(self.refs)
        self._unanswered.add(request.ref)
        self.send(request)
