"""An entrant in one seat of one game: a kit bot in this process, under watch, or a program in a process of its own."""

import os
import traceback
from collections.abc import Callable
from contextlib import nullcontext
from pathlib import Path
from typing import Any, TypeVar

import marabunta
from marabunta.bots.bot import Bot
from marabunta.bots.loading import Entrant, load
from marabunta.bots.match_driver import MatchDriver
from marabunta.bots.programs.process import BotFailed
from marabunta.bots.programs.program import Program
from marabunta.bots.session import KIT_LOCKSTEP, Driver, Lockstep, Send
from marabunta.bots.vessel import Vessel
from marabunta.bots.watchdog import Allowance, OutOfTime, Watchdog
from marabunta.protocol.lockstep import Tick
from marabunta.protocol.notices import MatchEnded, RoundStarted
from marabunta.protocol.values import Fleet
from marabunta.rules.numbers import Rules

PACKAGE = f"{Path(marabunta.__file__).parent}{os.sep}"
Answer = TypeVar("Answer")


class WatchedBot(Driver):
    """A kit bot with its own modules, that loses the game once its long calls have used up a round's bank."""

    lockstep = KIT_LOCKSTEP

    def __init__(self, entrant: Entrant, watchdog: Watchdog, bank_seconds: float, break_at: int | None = None) -> None:
        self._watchdog, self._bank_seconds, self._break_at = watchdog, bank_seconds, break_at
        self._bank, self._breaking = Allowance(bank_seconds), False
        self._modules: Any = nullcontext()
        self.kind, self._own_modules = self._run(load, entrant)
        self._modules = self._own_modules or self._modules

    def fleet_for(self, rules: Rules) -> Fleet:
        return self._run(self.kind.fleet_for, rules)

    def driver(self, send: Send) -> Driver:
        self._driver = MatchDriver(self.kind if self._break_at is None else self._with_breakpoint(), send)
        return self

    def hear(self, message: object) -> None:
        if type(message) is RoundStarted:
            self._bank.seconds = self._bank_seconds
        elif type(message) is Tick and message.tick == self._break_at:
            self._breaking = True
        self._run(self._driver.hear, message)

    def pass_time(self, seconds: float) -> None:
        self._driver.pass_time(seconds)

    def think(self) -> None:
        self._run(self._driver.think)

    def close(self) -> None:
        if self._own_modules:
            self._own_modules.put_away()

    def _with_breakpoint(self) -> type[Bot]:
        def on_tick(bot: Bot, vessel: Vessel) -> None:
            if self._breaking:
                self._breaking = False
                breakpoint()
            self.kind.on_tick(bot, vessel)  # Step into this call: it is your bot's.

        return type(self.kind.__name__, (self.kind,), {"on_tick": on_tick})

    def _run(self, action: Callable[..., Answer], *args: object) -> Answer:
        try:
            with self._modules:
                return self._watchdog.run(self._bank, action, *args)
        except OutOfTime as fault:
            frames = list(traceback.extract_tb(fault.__traceback__))
            frames = [frame for frame in frames if not frame.filename.startswith(PACKAGE)] or frames[-2:-1]
            place = f"{frames[-1].filename}, line {frames[-1].lineno}"
            cause = f"it ran out of time ({self._bank_seconds:g} s a round) in {place}"
            raise BotFailed(cause, timed_out=True) from None


class TimedProgram(Driver):
    """Each tick is free for as long as it would last on a server. The rest comes out of the round's bank."""

    lockstep: Lockstep = True

    def __init__(self, program: Program, tick_seconds: float, bank_seconds: float, total_seconds: float) -> None:
        self._program, self._tick_seconds, self._bank_seconds = program, tick_seconds, bank_seconds
        self._bank, self._total_seconds, self._total = bank_seconds, total_seconds, total_seconds
        self._untold: list[object] = []

    def fleet_for(self, rules: Rules) -> Fleet:
        return self._program.fleet_for(rules, self._bank_seconds)

    def driver(self, send: Send) -> Driver:
        self._send = send
        return self

    def hear(self, message: object) -> None:
        self._untold.append(message)  # One write a tick is much quicker than several.
        if type(message) is Tick:
            self._tell()
            done = self._program.answer(message, self._tick_seconds + self._bank)
            self._charge(self._program.spent)
            self._send(done)
        elif type(message) is RoundStarted:
            self._bank = self._bank_seconds
        elif type(message) is MatchEnded:
            self._tell()
            self._program.finish()

    def _tell(self) -> None:
        self._program.tell(self._untold)
        self._untold.clear()

    def _charge(self, seconds: float) -> None:
        self._total -= seconds
        if seconds > self._tick_seconds:
            self._bank -= seconds - self._tick_seconds
        if self._bank < 0:
            raise self._program.failure(f"it ran out of time: slow ticks used up its {self._bank_seconds:g} s", True)
        if self._total < 0:
            raise self._program.failure(f"it ran out of time: a game allows {self._total_seconds:g} s in all", True)


class FailedBot(Driver):
    """Stands in for one that could not start, so that it loses in the usual way."""

    lockstep: Lockstep = False

    def __init__(self, fault: BaseException) -> None:
        self._fault = fault

    def fleet_for(self, rules: Rules) -> Fleet:
        return Bot.fleet_for(rules)

    def driver(self, send: Send) -> Driver:
        return self

    def hear(self, message: object) -> None:
        raise self._fault
