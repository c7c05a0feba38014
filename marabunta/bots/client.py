"""The kit over the network: a bot that plays match after match, and comes back by itself after a drop."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from twisted.application.internet import backoffPolicy
from twisted.internet.defer import Deferred, succeed
from twisted.internet.task import LoopingCall, deferLater
from twisted.internet.threads import deferToThreadPool
from twisted.python.failure import Failure

from marabunta.bots.bot import Bot
from marabunta.bots.client_connection import ClientConnection, Dialler
from marabunta.bots.match_driver import THINK_SECONDS
from marabunta.bots.programs.live import ProgramBot
from marabunta.bots.programs.process import BotFailed
from marabunta.bots.session import Session, rules_of
from marabunta.protocol.classic import Hello, InvalidMsg
from marabunta.protocol.notices import LobbyChanged, Ok
from marabunta.protocol.snapshots import UNCOUNTED, MatchState, Result
from marabunta.protocol.values import InvalidMessage, Refusal
from marabunta.store.placings import outcome_for

PASSING_REFUSALS = ("overloaded", "full", "too_many_", "name_taken")
FINAL_CLOSES = ("Disconnected by another pilot", "Invalid key")
_back_off = backoffPolicy(initialDelay=0.1, maxDelay=5, factor=2, jitter=lambda: 0)


class RemoteBot:
    def __init__(
        self,
        reactor: Any,
        bot: type[Bot] | ProgramBot,
        team: str,
        key: str | None = None,
        mode: str = "arena",
        *,
        matches: int | None = None,
        match: str | None = None,
        again: bool = False,
        any_name: bool = False,
        say: Callable[[str], None] = print,
    ) -> None:
        """With `any_name`, a name that is taken gets a number. With `again`, later matches are against house bots.

        With `match`, the key is a runner's, and it plays that one match for the team.
        """
        self._reactor, self._key, self._mode = reactor, key, mode
        self._team, self._stem, self._namesakes = team, team, 1
        self._again, self._any_name, self._say = again, any_name, say
        self._match, self._matches_left = match, 1 if match else matches
        self._line: ClientConnection | None = None
        self._program = None if isinstance(bot, type) else bot
        if self._program:
            self._program.call_soon, self._program.on_failure = reactor.callFromThread, self._program_failed
        self._held: list[Any] | None = None
        """Messages that wait while a kit bot in another process is asked for its fleets."""
        self._forfeited: str | None = None
        self.failures: list[BotFailed] = []
        """Of a program. Each lost it a match."""
        self._failed_dials = 0
        self._keys_needed = False
        self.results: list[Result] = []
        self.on_result: Callable[[Result, bool], None] = lambda result, lost: None
        self.session = Session(bot, lambda request: self._line.send(request) if self._line else None)
        self.session.on_free = self._play_on

    async def play(self, url: str, authorities: Path | None = None) -> list[Result]:
        """Until enough matches are played. A refusal that won't pass, or a fault in the bot, is raised."""
        dialler = Dialler(self._reactor, url, authorities)
        try:
            await self._keep_playing(dialler)
        finally:
            if self._program:
                await self._in_thread(self._program.close)
        return self.results

    async def _keep_playing(self, dialler: Dialler) -> None:
        while self._matches_left != 0:
            try:
                reason = await self._stay_connected(dialler)
            except Refusal as refusal:
                if not refusal.code.startswith(PASSING_REFUSALS):
                    raise
                if refusal.code == "name_taken" and self._any_name:
                    self._namesakes += 1
                    self._team = f"{self._stem[:35]}-{self._namesakes}"
                    continue
                reason = refusal.message
            if reason in FINAL_CLOSES:
                raise Refusal("closed", reason)
            if self._matches_left != 0:
                self._failed_dials += 1
                self._say(f"Not connected ({reason}); trying again in {_back_off(self._failed_dials):.1f} s")
                await deferLater(self._reactor, _back_off(self._failed_dials))

    def stop(self) -> Deferred[Any]:
        """Fires once the server has been told."""
        self._matches_left = 0
        if not (line := self._line):
            return succeed(None)
        self._release_name()
        line.hang_up()
        told: Deferred[None] = Deferred()
        line.closed.addBoth(lambda _: told.callback(None))
        return told

    async def _stay_connected(self, dialler: Dialler) -> str:
        line = ClientConnection(self._hear, before_failing=self._release_name)
        try:
            await dialler.connect(line)
        except Exception as fault:  # Refused, unreachable, timed out or not resolved: all may pass.
            return str(fault).rstrip(".")
        self._line, self._held = line, None
        thinking = LoopingCall.withCount(lambda steps: line.guarded(lambda: self._think(steps)))
        thinking.clock = self._reactor
        thinking.start(THINK_SECONDS, now=False)
        try:
            return await line.closed
        finally:
            thinking.stop()
            self._line = None
            self.session.captain.stand_down()

    def _release_name(self) -> None:
        """The next run takes the seat back, with keys or in an official game. Else it would keep it from its name."""
        match = self.session.match
        official = match and match.kind == "official" and match.state is not MatchState.MATCH_STARTING
        if not (self._keys_needed or official):
            self.session.give_up()

    def _think(self, steps: int) -> None:
        self.session.captain.pass_time(steps * THINK_SECONDS)
        self.session.captain.think()

    def _hear(self, message: Any) -> None:
        if self._held is not None:
            self._held.append(message)
        elif isinstance(message, LobbyChanged) and self._program and self._must_ask_for_fleets(self._program, message):
            self._held = [message]
        elif isinstance(message, Hello):
            self._keys_needed = message.need_keys
            self.session.login(self._team, self._key, self._match, self._mode)
        elif isinstance(message, InvalidMsg):
            raise InvalidMessage(message.errors[0])
        else:
            self.session.hear(message)
            if self.session.seated:
                self._failed_dials = 0
                # The program failed while the line was down.
                if (
                    isinstance(message, Ok)
                    and message.token
                    and self.session.match
                    and self.session.match.id == self._forfeited
                ):
                    self.session.give_up()

    def _must_ask_for_fleets(self, program: ProgramBot, lobby: LobbyChanged) -> bool:
        all_rules, line = rules_of(lobby).values(), self._line
        if program.has_fleets_for(all_rules):
            return False

        def go_on(outcome: Failure | None) -> None:
            if line and line is self._line:
                held, self._held = self._held or [], None
                if outcome:
                    line.guarded(outcome.raiseException)
                for message in held:
                    line.guarded(partial(self._hear, message))

        self._in_thread(program.learn_fleets, all_rules).addBoth(go_on)
        return True

    def _in_thread(self, action: Callable[..., None], *args: object) -> Deferred[None]:
        return deferToThreadPool(self._reactor, self._reactor.getThreadPool(), action, *args)

    def _program_failed(self, fault: BaseException) -> None:
        assert self.session.match
        if not isinstance(fault, BotFailed):  # The launcher's fault, which must not cost the team its game.
            if self._line:
                self._line.fail(fault)
            return
        self.failures.append(fault)
        self._forfeited = self.session.match.id
        self._say(f"Match {self._forfeited}: the program failed, and surrenders: {fault}")
        self.session.give_up()

    def _play_on(self, result: Result | None) -> None:
        assert self._line
        if result:
            self.results.append(result)
            team = next(player.team for player in result.players if player.name == self.session.name)
            outcome = "counts for nobody" if result.ending in UNCOUNTED else outcome_for(result, team)
            self._say(f"Match {result.id}: {outcome} ({result.ending})")
            self.on_result(result, result.winner not in (None, team))
        if result or self._forfeited or self._match:
            self._forfeited, self._matches_left = None, self._matches_left and self._matches_left - 1
        if self._program:
            self._program.end_match()
        if self._matches_left == 0:
            self._line.hang_up()
        elif result and self._again:
            self.session.play_again()
        else:
            self._say(f"{self._team} waits for a match in {self._mode}")
            self.session.quick_match(self._mode)
