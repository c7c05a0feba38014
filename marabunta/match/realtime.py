"""Play in real time: the world ticks, and commands take effect on arrival or at the next tick."""

from collections.abc import Callable
from itertools import chain

from marabunta.match.lockstep import Lockstep
from marabunta.match.outage import OutageWatch
from marabunta.match.play import Parts, Play
from marabunta.match.record import Seat
from marabunta.protocol.commands import Command
from marabunta.protocol.lockstep import MOST_ORDERS, RefusedOrder, TickDone
from marabunta.protocol.requests import Deploy, EndTurn, Ref, Reinforce
from marabunta.protocol.signals import Declined
from marabunta.protocol.snapshots import Ending, MatchState
from marabunta.protocol.values import InvalidMessage, Refusal
from marabunta.rules.commands import prepare
from marabunta.rules.interfaces import Queued, Work
from marabunta.rules.numbers import to_ms
from marabunta.world.things import Mine, Vessel

REVEALS_PER_TICK = 4000
"""The apocalypse tells each vessel about every other. A crowd hears it over several ticks, so that no tick is long."""
LONGEST_EXCUSE_SECONDS = 10
MOST_HELD_REPLIES = 1000
COMMANDS_WAIT = ("chain", "organiser", "restart")


class RealTime(Play):
    def __init__(self, parts: Parts, end_round: Callable[[Ending], None]) -> None:
        super().__init__(parts, end_round)
        self._by_ticks = self.mode.by_ticks
        self._most_queued = MOST_ORDERS // self.mode.rules.fleet_vessels
        self._lockstep = Lockstep(parts, self.reports)
        self._held_replies: list[Callable[[], None]] = []
        self._excused: dict[Vessel, int] = {}
        """Until when, at least. A bot that counts energy by its own watch is wrong until the vessel is full."""
        self._outage = OutageWatch(parts, self, self._lockstep)
        if self.record.label:
            self.timeline.may_tick = self._outage.may_tick
        else:
            self.timeline.may_tick = self._lockstep.all_have_answered if self._by_ticks else None
        self.timeline.handlers.update(
            arm=lambda mine: self.battle.arm(self.world.mines[mine]),
            thaw=lambda vessel: self.battle.thaw(self.world.vessels[vessel]),
            apocalypse=self._apocalypse,
        )
        if self.record.state is MatchState.ROUND_ONGOING:  # It comes from a checkpoint.
            self.timeline.start_ticks(self.mode.rules.tick_ms, self._tick)
            for order in chain(*self.record.orders.values()):  # A move is read back as floats.
                prepare(order.command, len(self.mode.size), self.mode.rules)

    def begin(self) -> None:
        self._lockstep.begin()
        self.timeline.start_ticks(self.mode.rules.tick_ms, self._tick)
        if self.mode.apocalypse_seconds is not None:
            self.timeline.set("apocalypse", to_ms(self.mode.apocalypse_seconds))

    def announce(self, resumed: bool) -> None:
        self.notifications.battle_is_on()
        if resumed:
            self._lockstep.resume()
            self._outage.resume()
            self._carry_out_waiting()
        else:
            self._lockstep.send_ticks()

    def end(self) -> None:
        self._lockstep.forget_unanswered()
        self.record.orders = {}
        self._send_held_replies()

    def seat_changed(self, seat: Seat) -> None:
        """Vessels fly on without their pilots, and the next tick sees who is left."""
        self._lockstep.send_again(seat)

    def excuse(self, seconds: float) -> None:
        until = self.timeline.now + to_ms(min(seconds, LONGEST_EXCUSE_SECONDS) + 1)
        self._excused = {vessel: max(until, self._excused.get(vessel, 0)) for vessel in self.world.vessels if vessel.hp}

    def command(self, vessel: Vessel, command: Command, ref: Ref = None, careful: bool = False) -> None:
        self._give(vessel, command, ref, careful or vessel in self._excused)

    def request(self, seat: Seat, request: Deploy | Reinforce | EndTurn | TickDone) -> None:
        if type(request) is not TickDone:
            raise Refusal("wrong_state", f"{self.mode.name} is not played by turns")
        # A bot that is in time knows its vessels exactly, so it needs no excuse, and gets the same game everywhere.
        in_time = self._lockstep.take(seat, request, self.world.ticks)
        for order in request.commands:
            try:
                prepare(order.command, len(self.mode.size), self.mode.rules, "command")
                vessel = self.vessel(seat.name, order.vessel)
                self._give(vessel, order.command, None, careful=not in_time)
            except InvalidMessage as fault:
                self.reports.refuse(seat, RefusedOrder(order.vessel, order.command, "invalid_command", str(fault)))
            except Refusal as refusal:
                self.reports.refuse(seat, RefusedOrder(order.vessel, order.command, refusal.code, refusal.message))

    def after_commands(self, vessel: Vessel, action: Callable[[], None]) -> None:
        if vessel.id in self.record.orders and len(self._held_replies) < MOST_HELD_REPLIES:
            self._held_replies.append(action)
        else:
            action()

    def go_on(self) -> None:
        work, self.unfinished = self.unfinished, None
        if work:
            self._do(work)
            self.notifications.frame()
        if not self.unfinished:
            self.timeline.release("chain")
            self._carry_out_waiting()

    def mine_laid(self, mine: Mine, seconds: float) -> None:
        self.timeline.set("arm", to_ms(seconds), mine.id)

    def mine_gone(self, mine: Mine) -> None:
        self.timeline.cancel("arm", mine.id)

    def freeze(self, vessel: Vessel) -> bool:
        self.timeline.set("thaw", to_ms(self.mode.rules.freeze_seconds), vessel.id)
        return True

    def _give(self, vessel: Vessel, command: Command, ref: Ref, careful: bool) -> None:
        if self._by_ticks or not self.timeline.holds.isdisjoint(COMMANDS_WAIT):
            queue = self.record.orders.setdefault(vessel.id, [])
            if len(queue) >= self._most_queued:
                raise Refusal("too_many_commands", f"a vessel takes {self._most_queued} commands a tick at most")
            queue.append(Queued(command, ref, careful))
            return
        if batch := self.reports.batches.get(vessel.id):
            batch.last_ref = ref
        self.battle.command(vessel, command, careful)
        if aftermath := self.battle.aftermath():
            self._do(aftermath)

    def _carry_out_waiting(self) -> None:
        """Where commands take effect on arrival: those that came during a chain of mines, or a pause."""
        if self._by_ticks or not self.timeline.holds.isdisjoint(COMMANDS_WAIT):
            return
        waiting, self.record.orders = self.record.orders, {}
        for index, orders in waiting.items():
            for order in orders:
                vessel = self.world.vessels[index]
                try:
                    if vessel.hp:
                        self._give(vessel, order.command, order.ref, order.careful)
                except Refusal as refusal:
                    self.battle.pilots[index].notify(Declined(order.command, refusal.code, refusal.message, order.ref))
                self.notifications.vessel_events()
        if not self.unfinished:
            self._send_held_replies()

    def _do(self, work: Work) -> None:
        for _ in work:
            self.unfinished = work
            self.timeline.hold("chain")
            return

    def _tick(self) -> None:
        self._do(self._stages())

    def _stages(self) -> Work:
        if self._by_ticks:
            orders, self.record.orders = self.record.orders, {}
            replies, self._held_replies = self._held_replies, []
            for index, queue in orders.items():
                if batch := self.reports.batches.get(index):
                    batch.last_ref = queue[-1].ref
            yield from self.battle.tick_with(orders)
            for reply in replies:
                reply()
        else:
            yield from self.battle.tick()
        news = self.objective.tick(self.record.points)
        self.notifications.frame(even_if_empty=True, tick=self.world.ticks if self._by_ticks else None)
        if news:
            self.notifications.objective()
        if self._excused:
            now, full = self.timeline.now, self.mode.rules.max_energy
            self._excused = {
                one: end for one, end in self._excused.items() if one.hp and (now < end or one.energy < full)
            }
        if not self.end_if_decided():
            self._lockstep.send_ticks()

    def _send_held_replies(self) -> None:
        replies, self._held_replies = self._held_replies, []
        for reply in replies:
            reply()

    def _apocalypse(self, first: int) -> None:
        vessels, tick_ms = self.world.vessels, self.mode.rules.tick_ms
        share = max(REVEALS_PER_TICK // len(vessels), 1)
        for vessel in vessels[first : first + share]:
            if vessel.hp:
                self.battle.reveal_all_to(vessel)
        if first + share < len(vessels):
            self.timeline.set("apocalypse", tick_ms, first + share)
        else:
            interval = to_ms(self.mode.apocalypse_interval_seconds) - first // share * tick_ms
            self.timeline.set("apocalypse", max(interval, tick_ms))
