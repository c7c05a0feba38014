"""A bot in a seat of a match in this process: a house bot, or an entrant in the simulator.

It goes through what `marabunta bot` would over a link, so that the simulator predicts a server. The whole round trip
falls on the messages that it hears, and none on its commands: that only shifts its own clock, whose phase is random.
"""

import math
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from random import Random
from typing import Any

from twisted.internet.interfaces import IDelayedCall
from zope.interface import implementer

from marabunta.bots.bot import Bot
from marabunta.bots.match_driver import THINK_SECONDS
from marabunta.bots.session import Playable, driver_for, last_words, lockstep_for, to_wire
from marabunta.bots.watchdog import quits_debugger
from marabunta.interfaces import INotificationSink
from marabunta.match.engine import Match
from marabunta.match.record import Seat
from marabunta.protocol.codec import decode
from marabunta.protocol.lockstep import Tick, TickDone
from marabunta.protocol.notices import Ok, Refused, StateChanged
from marabunta.protocol.requests import VesselCommand
from marabunta.protocol.values import Refusal

LOOPBACK_MS = 1
"""What a round trip takes with no network at all."""
MOST_REQUESTS = 10_000
JITTER = 0.25
"""Each round trip is longer or shorter than the link's by up to this share."""


@implementer(INotificationSink)
class SeatedBot:
    """It hears the same messages as a player over the network, and has no other way to see the match."""

    def __init__(
        self, bot: Playable, match: Match, seat: Seat, on_fault: Callable[[Any], None], latency_ms: float = 0
    ) -> None:
        self._match, self._clock, self._seat, self._on_fault = match, match.clock, seat, on_fault
        seats = match.record.seats
        place = seats.index(seat) if seat in seats else len(seats)
        # From the match's seed but not equal to it, which would give the map away.
        self._link = Random(f"{match.record.seed}/link/{place}")
        self._driver = driver_for(bot, self._send)
        self._round_trip = (latency_ms + LOOPBACK_MS) / 1000
        seat.lockstep = lockstep_for(bot)
        self._in_lockstep = match.record.mode.in_lockstep(seat.lockstep)
        # A bot with no `on_event` can't tell when a message came, so its messages wait for its next thought.
        self._reacts = self._in_lockstep or not isinstance(bot, type) or bot.on_event is not Bot.on_event
        self._inbox: deque[tuple[float, object]] = deque()
        self._outbox: list[Any] = []
        self._sent_at = self._arrives_at = -1.0
        self._thinking: IDelayedCall | None = None
        self._hearing: IDelayedCall | None = None
        self._stopped = False

    def notify(self, message: object) -> None:
        if self._stopped or self._match.record.waiting:
            return
        if (now := self._clock.seconds()) != self._sent_at:  # What is sent together arrives together, and in order.
            delay = self._round_trip * (1 + JITTER * (2 * self._link.random() - 1))
            self._sent_at, self._arrives_at = now, max(now + delay, self._arrives_at)
        self._inbox.append((self._arrives_at, message))
        if not self._hearing and (self._reacts or type(message) is StateChanged):
            self._hearing = self._clock.callLater(self._arrives_at - now, self._hear)
        if not (self._thinking or self._in_lockstep):
            self._thinking = self._clock.callLater(self._link.random() * THINK_SECONDS, self._think)

    def stop(self) -> None:
        self._stopped = True
        for timer in (self._thinking, self._hearing):
            if timer and timer.active():
                timer.cancel()

    def hear_the_rest(self) -> None:
        """Once the match is over: what is still on its way."""
        if not self._stopped:
            self._act(math.inf)
        self.stop()

    def _hear(self) -> None:
        self._act(self._clock.seconds())
        self._hearing = None
        if self._inbox and self._reacts and not self._stopped:
            self._hearing = self._clock.callLater(max(self._inbox[0][0] - self._clock.seconds(), 0), self._hear)

    def _think(self) -> None:
        self._thinking = self._clock.callLater(THINK_SECONDS, self._think)
        self._act(self._clock.seconds(), thinks=True)

    def _act(self, now: float, thinks: bool = False) -> None:
        driver, inbox, now = self._driver, self._inbox, now + 1e-6
        message = None
        try:
            while inbox and inbox[0][0] <= now:
                driver.hear(message := inbox.popleft()[1])
            if thinks:
                driver.pass_time(THINK_SECONDS)
                driver.think()
            if self._outbox:
                self._post()
        except (Exception, SystemExit) as fault:
            if quits_debugger(fault):
                raise
            self.stop()
            self._on_fault(fault)
            if type(message) is Tick:  # So that the cause is in the bot's notes.
                with suppress(Refusal):
                    self._match.request(self._seat, last_words(message, fault))
            if not self._match.record.result:
                with suppress(Refusal):
                    self._match.surrender(self._seat)

    def _send(self, request: Any) -> None:
        """Requests leave once the bot's own code has returned, so nothing that interrupts it can harm the match."""
        if len(self._outbox) >= MOST_REQUESTS:
            raise RuntimeError(f"the bot gave {MOST_REQUESTS} commands at once, and a server would drop it")
        # What the wire would refuse must not reach the engine. A house bot sends no such thing.
        self._outbox.append(request if self._seat.house else decode(to_wire(request)))

    def _post(self) -> None:
        match, requests, self._outbox = self._match, self._outbox, []
        for request in requests:
            try:
                match.request(self._seat, request)
            except Refusal as refusal:
                self._answer(Refused(refusal.code, refusal.message, request.ref))
            else:
                if type(request) not in (VesselCommand, TickDone):
                    self._answer(Ok(request.ref))

    def _answer(self, answer: Ok | Refused) -> None:
        if not self._in_lockstep:
            self._match.news_told().addCallback(lambda _: self.notify(answer))
