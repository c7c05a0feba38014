"""Runs a bot through a match, from what a player is told. It does no I/O, and is given the time."""

from typing import Any, Literal

from marabunta.bots.bot import Bot
from marabunta.bots.lockstep_driver import LockstepDriver
from marabunta.bots.realtime_driver import RealTimeDriver
from marabunta.bots.round_driver import RoundDriver, Send
from marabunta.bots.turn_driver import TurnDriver
from marabunta.protocol.lockstep import Tick
from marabunta.protocol.notices import StateChanged
from marabunta.protocol.snapshots import MatchState

THINK_SECONDS = 0.1


class MatchDriver:
    def __init__(self, bot_class: type[Bot], send: Send, lockstep: bool | Literal["by_ticks"] = "by_ticks") -> None:
        """`lockstep` is what the login asked for."""
        self._bot_class, self._send, self._lockstep = bot_class, send, lockstep
        self._driver: RoundDriver | None = None
        self._snapshot: StateChanged | None = None
        self._round: tuple[str, int] | None = None
        self._paused = False

    def hear(self, message: Any) -> None:
        if type(message) is StateChanged:
            self._note(message)
        elif type(message) is Tick and self._snapshot:
            driver = self._driver
            # A crash of the server takes the match back a little, so what the bot knows is no longer true.
            if not isinstance(driver, LockstepDriver) or message.tick < driver.answer.tick:
                self._driver = LockstepDriver(self._bot_class(), self._snapshot, self._send)
        if self._driver:
            self._driver.hear(message)

    def pass_time(self, seconds: float) -> None:
        if self._driver and not self._paused:
            self._driver.pass_time(seconds)

    def think(self) -> None:
        if self._driver and not self._paused:
            self._driver.think()

    def stand_down(self) -> None:
        """The connection or the seat is gone. In lockstep the same instance can go on, since ticks are numbered."""
        if not isinstance(self._driver, LockstepDriver):
            self._driver = self._round = None

    def _note(self, snapshot: StateChanged) -> None:
        match = snapshot.match
        self._snapshot, self._paused = snapshot, match.paused is not None
        if match.state is not MatchState.ROUND_ONGOING:
            self._driver = self._round = None
        elif match.paused == "restart":
            if self._round != (match.id, match.round_number):  # A backup may bring back an earlier one.
                self._driver = None
            self.stand_down()
        elif self._round != (match.id, match.round_number):
            self._round, self._driver = (match.id, match.round_number), None
            in_lockstep = match.timing == "tick" if self._lockstep == "by_ticks" else self._lockstep
            if match.turn or not in_lockstep:
                self._driver = (TurnDriver if match.turn else RealTimeDriver)(self._bot_class(), snapshot, self._send)
                self._driver.bot.on_start()
