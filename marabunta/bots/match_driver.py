"""Runs a bot through a match, from what a player is told. It does no I/O, and is given the time."""

from collections.abc import Callable
from random import Random

from marabunta.bots.bot import Bot
from marabunta.bots.realtime_driver import RealTimeDriver
from marabunta.bots.turn_driver import TurnDriver
from marabunta.protocol.notices import StateChanged
from marabunta.protocol.requests import PlayRequest
from marabunta.protocol.snapshots import MatchState

THINK_SECONDS = 0.1


class MatchDriver:
    def __init__(self, bot_class: type[Bot], send: Callable[[PlayRequest], None], random: Random) -> None:
        self._bot_class, self._send, self._random = bot_class, send, random
        self._driver: RealTimeDriver | None = None
        self._round: tuple[str, int] | None = None
        self._paused = False

    def hear(self, message: object) -> None:
        if type(message) is StateChanged:
            match = message.match
            self._paused = match.paused is not None
            if match.state is not MatchState.ROUND_ONGOING or match.paused == "restart":
                self.stand_down()  # A restart takes the match back a little, so what the bot knows is no longer true.
            elif self._round != (match.id, match.round_number):
                self._round = match.id, match.round_number
                kind = TurnDriver if match.turn else RealTimeDriver
                self._driver = kind(self._bot_class(), message, self._send, self._random)
                self._driver.bot.on_start()
        if self._driver:
            self._driver.hear(message)

    def pass_time(self, seconds: float) -> None:
        if self._driver and not self._paused:
            self._driver.pass_time(seconds)

    def think(self) -> None:
        if self._driver and not self._paused:
            self._driver.think()

    def stand_down(self) -> None:
        self._driver = self._round = None
