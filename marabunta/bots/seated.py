"""A bot in a seat of a match in this process: a house bot, or an entrant in the simulator."""

from collections.abc import Callable
from random import Random
from typing import Any

from twisted.internet.interfaces import IDelayedCall
from zope.interface import implementer

from marabunta.bots.bot import Bot
from marabunta.bots.match_driver import THINK_SECONDS, MatchDriver
from marabunta.interfaces import INotificationSink
from marabunta.match.engine import Match
from marabunta.match.record import Seat
from marabunta.protocol.codec import decode, encode
from marabunta.protocol.notices import Ok, Refused
from marabunta.protocol.requests import PlayRequest, VesselCommand
from marabunta.protocol.values import Refusal


@implementer(INotificationSink)
class SeatedBot:
    """It hears the same messages as a player over the network, and has no other way to see the match."""

    def __init__(self, bot_class: type[Bot], match: Match, seat: Seat, on_fault: Callable[[Any], None]) -> None:
        self._match, self._seat, self._on_fault = match, seat, on_fault
        # From the match's seed but not equal to it, which would give the map away.
        self._random = Random(Random(f"{match.record.seed}/{seat.name}").getrandbits(64))
        self._captain = MatchDriver(bot_class, self._send, self._random)
        self._inbox: list[object] = []
        self._timer: IDelayedCall | None = None
        self._stopped = False
        self._thought_at = 0.0

    def notify(self, message: object) -> None:
        if self._stopped or self._match.record.waiting:
            return
        self._inbox.append(message)
        if not self._timer:
            # Each bot thinks at its own moment between two ticks, so that no seat always acts first.
            self._thought_at = self._match.clock.seconds()
            self._timer = self._match.clock.callLater(self._random.uniform(0.01, 0.99) * THINK_SECONDS, self._think)

    def stop(self) -> None:
        self._stopped = True
        if self._timer and self._timer.active():
            self._timer.cancel()

    def _think(self) -> None:
        match, captain = self._match, self._captain
        self._timer = match.clock.callLater(THINK_SECONDS, self._think)
        match.wake()  # A tick that is overdue comes first, so the bot decides on fresh news.
        now, inbox, self._inbox = match.clock.seconds(), self._inbox, []
        try:
            captain.pass_time(now - self._thought_at)
            for message in inbox:
                captain.hear(message)
            captain.think()
        except (Exception, SystemExit) as fault:
            self.stop()
            self._on_fault(fault)
            if not match.record.result:
                match.surrender(self._seat)
        self._thought_at = now

    def _send(self, request: PlayRequest) -> None:
        match = self._match
        request = decode(encode(request))  # What the server would refuse on the wire must not reach the engine.
        try:
            match.request(self._seat, request)
        except Refusal as refusal:
            self._answer(Refused(refusal.code, refusal.message, request.ref))
        else:
            if type(request) is not VesselCommand:
                self._answer(Ok(request.ref))

    def _answer(self, answer: Ok | Refused) -> None:
        self._match.news_told().addCallback(lambda _: self.notify(answer))
