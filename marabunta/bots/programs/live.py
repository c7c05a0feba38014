"""A program in a seat on a server. Each match starts it anew, and a thread waits on it so that the reactor need not."""

from collections.abc import Callable, Iterable
from contextlib import closing
from queue import SimpleQueue
from threading import Thread
from typing import Any

from marabunta.bots.loading import Entrant
from marabunta.bots.programs.process import BotFailed, Launcher, launch_here
from marabunta.bots.programs.program import Debugging, Program, declared_fleet
from marabunta.bots.session import Driver, Lockstep, Send, is_playing, last_words
from marabunta.protocol import notices
from marabunta.protocol.lockstep import Tick, TickDone
from marabunta.protocol.snapshots import MatchState
from marabunta.protocol.values import Fleet
from marabunta.rules.fleet import default_fleet
from marabunta.rules.numbers import Rules

SPARE_SECONDS = 5
"""The server stops waiting when the bank is empty. A program that is silent for this much longer has hung."""
FLEET_SECONDS = 10
NEW_TICKS = (notices.RoundStarted, notices.MatchResumed)
NOT_FOR_PROGRAMS = (notices.Ok, notices.Refused, notices.LobbyChanged)


class ProgramBot(Driver):
    lockstep: Lockstep = True

    def __init__(
        self,
        entrant: Entrant,
        launch: Launcher = launch_here,
        on_log: Callable[[str], object] | None = None,
        debugging: Debugging | None = None,
    ) -> None:
        """`on_log` is called on another thread."""
        self._entrant, self._launch, self._on_log, self._debugging = entrant, launch, on_log, debugging
        self.call_soon: Callable[..., object]
        """The client sets it to the reactor's `callFromThread`."""
        self.on_failure: Callable[[BaseException], None]
        """The client sets it. It is given a `BotFailed`, or whatever the launcher raised."""
        self._fleets: dict[Rules, Fleet] = {}
        self._match: str | None = None
        """The one that it has a seat in. A program that failed there is not started again."""
        self._inbox: SimpleQueue[object] | None = None
        self._programs: set[Program] = set()
        self._threads: list[Thread] = []

    def has_fleets_for(self, all_rules: Iterable[Rules]) -> bool:
        return all(rules in self._fleets or declared_fleet(self._entrant, rules) for rules in all_rules)

    def learn_fleets(self, all_rules: Iterable[Rules]) -> None:
        """Ask a kit bot, which blocks. One that can't say will fail again in its match, and lose it."""
        self._fleets = {rules: default_fleet(rules) for rules in all_rules}
        try:
            with closing(Program(self._entrant, self._launch)) as program:
                for rules in self._fleets:
                    self._fleets[rules] = program.fleet_for(rules, FLEET_SECONDS)
        except BotFailed as fault:
            if self._on_log:
                self._on_log(str(fault))

    def fleet_for(self, rules: Rules) -> Fleet:
        return declared_fleet(self._entrant, rules) or self._fleets[rules]

    def driver(self, send: Send) -> Driver:
        self._send = send
        return self

    def hear(self, message: object) -> None:
        if type(message) is notices.StateChanged and message.match.id != self._match:
            self.end_match()
            if is_playing(message) and message.match.state not in (MatchState.MATCH_STARTING, MatchState.MATCH_ENDED):
                self._match, self._inbox = message.match.id, SimpleQueue()
                thread = Thread(target=self._play, args=[self._inbox], daemon=True)
                self._threads = [*filter(Thread.is_alive, self._threads), thread]
                thread.start()
        if self._inbox and not isinstance(message, NOT_FOR_PROGRAMS):
            self._inbox.put(message)

    def end_match(self) -> None:
        """The client calls it once the seat is gone. The same match may come again, from a server's backup."""
        if self._inbox:
            self._inbox.put(None)
        self._match = self._inbox = None

    def close(self, patience: float = 1) -> None:
        """Block until no process is left."""
        self.end_match()
        for thread in self._threads:
            thread.join(patience)
        for program in list(self._programs):
            program.kill()
        for thread in self._threads:
            thread.join()

    def _play(self, inbox: SimpleQueue[object]) -> None:
        message: Any = None
        answered: TickDone | None = None
        try:
            with closing(Program(self._entrant, self._launch, self._on_log, self._debugging)) as program:
                self._programs.add(program)
                try:
                    for message in iter(inbox.get, None):
                        if type(message) is notices.StateChanged and message.match.turn:
                            raise BotFailed(f"{message.match.mode} is played by turns, which programs don't play")
                        if type(message) is not Tick:
                            program.tell([message])
                            answered = None if isinstance(message, NEW_TICKS) else answered
                            continue
                        # A tick comes again if its answer was lost with a connection. The program hears it once.
                        if not answered or answered.tick != message.tick:
                            program.tell([message])
                            answered = program.answer(message, message.bank_ms / 1000 + SPARE_SECONDS)
                        self.call_soon(self._answer, inbox, answered)
                    program.finish()
                finally:
                    self._programs.discard(program)
        except Exception as fault:
            if type(message) is Tick and isinstance(fault, BotFailed):
                self.call_soon(self._answer, inbox, last_words(message, fault))
            self.call_soon(self._fail, inbox, fault)

    def _answer(self, inbox: object, done: TickDone) -> None:
        if inbox is self._inbox:
            self._send(done)

    def _fail(self, inbox: object, fault: BaseException) -> None:
        if inbox is self._inbox:
            self._inbox = None
            self.on_failure(fault)
