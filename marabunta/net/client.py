"""The kit over the network: a connection that comes back by itself, and a bot that plays match after match on it."""

from collections.abc import Callable
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import msgspec
from autobahn.twisted.websocket import WebSocketClientFactory, WebSocketClientProtocol
from twisted.application.internet import backoffPolicy
from twisted.internet.defer import Deferred
from twisted.internet.endpoints import HostnameEndpoint, wrapClientTLS
from twisted.internet.interfaces import IStreamClientEndpoint
from twisted.internet.ssl import Certificate, optionsForClientTLS
from twisted.internet.task import LoopingCall, deferLater

from marabunta.bots.bot import Bot
from marabunta.bots.captain import THINK_SECONDS
from marabunta.bots.session import Session
from marabunta.protocol.classic import Hello, InvalidMsg
from marabunta.protocol.codec import encode
from marabunta.protocol.notices import Notice
from marabunta.protocol.snapshots import Result
from marabunta.protocol.values import InvalidMessage, Refusal
from marabunta.store.results import outcome_for

PASSING_REFUSALS = ("overloaded", "full", "too_many_")
FINAL_CLOSES = ("Disconnected by another pilot", "Invalid key")
_decode = msgspec.json.Decoder(Hello | InvalidMsg | Notice).decode
_back_off = backoffPolicy(initialDelay=0.1, maxDelay=5, factor=2, jitter=lambda: 0)


class Line(WebSocketClientProtocol):
    """`closed` fires with the reason, or fails with what `hear` raised."""

    def __init__(self, hear: Callable[[Any], None]) -> None:
        super().__init__()
        self._hear = hear
        self.closed: Deferred[str] = Deferred()
        self._fault: Exception | None = None

    def onMessage(self, payload: bytes, isBinary: bool) -> None:
        self.guarded(lambda: self._hear(_decode(payload)))

    def guarded(self, action: Callable[[], object]) -> None:
        try:
            if not self._fault:
                action()
        except Exception as fault:
            self._fault = fault
            self.sendClose(1000)

    def send(self, request: object) -> None:
        if self.state == self.STATE_OPEN:
            self.sendMessage(encode(request))

    def connectionLost(self, reason: Any = None) -> None:
        super().connectionLost(reason)
        text = str(reason.value)
        if "certificate verify failed" in text or "VerificationError" in repr(reason.value):
            self._fault = Refusal("untrusted", f"the server's certificate is refused: {text}")
        if self._fault:
            self.closed.errback(self._fault)
        else:
            self.closed.callback(self.remoteCloseReason or self.wasNotCleanReason or "closed")


def endpoint_for(reactor: Any, url: str, authority: Path | None) -> IStreamClientEndpoint:
    """`wss://` checks the certificate and its host name, against the system's authorities or the one given."""
    parts = urlsplit(url)
    if parts.scheme not in ("ws", "wss") or not parts.hostname:
        raise Refusal("invalid_url", f"{url} is not a ws:// or wss:// address")
    plain = HostnameEndpoint(reactor, parts.hostname, parts.port or (443 if parts.scheme == "wss" else 80))
    if parts.scheme == "ws":
        return plain
    trusted = Certificate.loadPEM(authority.read_bytes()) if authority else None
    secure: IStreamClientEndpoint = wrapClientTLS(optionsForClientTLS(parts.hostname, trusted), plain)
    return secure


class RemoteBot:
    def __init__(
        self,
        reactor: Any,
        bot_class: type[Bot],
        team: str,
        key: str | None,
        mode: str,
        *,
        matches: int | None = None,
        again: bool = False,
        say: Callable[[str], None] = print,
    ) -> None:
        self._reactor, self._team, self._key, self._mode = reactor, team, key, mode
        self._matches_left, self._again, self._say = matches, again, say
        self._line: Line | None = None
        self._failures = 0
        self.results: list[Result] = []
        self.session = Session(bot_class, lambda request: self._line.send(request) if self._line else None)
        self.session.on_free = self._play_on

    async def play(self, url: str, authority: Path | None = None) -> list[Result]:
        """Until enough matches are played. A refusal that won't pass, or a fault in the bot, is raised."""
        endpoint = endpoint_for(self._reactor, url, authority)
        while True:
            try:
                reason = await self._stay_connected(endpoint, url)
            except Refusal as refusal:
                if not refusal.code.startswith(PASSING_REFUSALS):
                    raise
                reason = refusal.message
            if self._matches_left == 0:
                return self.results
            if reason in FINAL_CLOSES:
                raise Refusal("closed", reason)
            self._failures += 1
            self._say(f"No connection ({reason}); trying again in {_back_off(self._failures):.1f} s")
            await deferLater(self._reactor, _back_off(self._failures))

    async def _stay_connected(self, endpoint: IStreamClientEndpoint, url: str) -> str:
        line = self._line = Line(self._hear)
        factory = WebSocketClientFactory(url, reactor=self._reactor)
        factory.protocol = lambda: line  # type: ignore[assignment]
        try:
            await endpoint.connect(factory)
        except Exception as fault:  # Refused, unreachable, timed out or not resolved: all may pass.
            return str(fault).rstrip(".")
        thinking = LoopingCall.withCount(lambda steps: line.guarded(lambda: self._think(steps)))
        thinking.clock = self._reactor
        thinking.start(THINK_SECONDS, now=False)
        try:
            return await line.closed
        finally:
            thinking.stop()

    def _think(self, steps: int) -> None:
        self.session.captain.pass_time(steps * THINK_SECONDS)
        self.session.captain.think()

    def _hear(self, message: Any) -> None:
        if isinstance(message, Hello):
            self.session.login(self._team, self._key)
        elif isinstance(message, InvalidMsg):
            raise InvalidMessage(message.errors[0])
        else:
            self.session.hear(message)
            if self.session.seated:
                self._failures = 0

    def _play_on(self, result: Result | None) -> None:
        assert self._line
        if result:
            self.results.append(result)
            team = next(player.team for player in result.players if player.name == self._team)
            self._say(f"Match {result.id}: {outcome_for(result, team)} ({result.ending})")
            self._matches_left = self._matches_left and self._matches_left - 1
        if self._matches_left == 0:
            self._line.sendClose(1000)
        elif result and self._again:
            self.session.play_again()
        else:
            self._say(f"Waiting for a match in {self._mode}")
            self.session.quick_match(self._mode)
