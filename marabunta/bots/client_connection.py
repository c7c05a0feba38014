"""A client's end of a WebSocket, and how it reaches a server."""

import json
import re
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, get_args
from urllib.parse import urlsplit

import msgspec
from autobahn.twisted.websocket import WebSocketClientFactory, WebSocketClientProtocol
from OpenSSL.crypto import Error as BadCertificate
from service_identity import CertificateError, VerificationError
from twisted.internet.defer import Deferred
from twisted.internet.endpoints import HostnameEndpoint, wrapClientTLS
from twisted.internet.ssl import Certificate, optionsForClientTLS, trustRootFromCertificates

from marabunta.bots.session import to_wire
from marabunta.protocol.classic import Hello, InvalidMsg
from marabunta.protocol.events import Event
from marabunta.protocol.lockstep import RefusedOrder
from marabunta.protocol.notices import Notice
from marabunta.protocol.snapshots import CommandView, RoomView
from marabunta.protocol.values import Refusal

PING_SECONDS = 20
"""A server that lost its power closes nothing: only an unanswered ping shows that it is gone."""
ServerMessage = Hello | InvalidMsg | Notice
_decode = msgspec.json.Decoder(ServerMessage).decode
_TYPES = [kind.__struct_config__.tag for kind in get_args(ServerMessage)]
_OPEN_LISTS: dict[str, Any] = {"events": Event, "refused": RefusedOrder, "rooms": RoomView, "commands": CommandView}


def known_part(payload: bytes) -> Any:
    """A later release may send messages, and items in them, of kinds that this one lacks. They are left out."""
    try:
        return _decode(payload)
    except msgspec.ValidationError:
        message = json.loads(payload, object_hook=_without_unknown_items)
        return msgspec.convert(message, ServerMessage) if message["type"] in _TYPES else None


def _without_unknown_items(fields: dict[str, Any]) -> dict[str, Any]:
    for name in _OPEN_LISTS.keys() & fields.keys():
        items, fields[name] = fields[name], []
        for item in items if isinstance(items, list) else ():
            with suppress(msgspec.ValidationError):
                msgspec.convert(item, _OPEN_LISTS[name])
                fields[name].append(item)
    return fields


class ClientConnection(WebSocketClientProtocol):
    """`closed` fires with the reason, or fails with what `hear` raised."""

    def __init__(self, hear: Callable[[Any], None], before_failing: Callable[[], None]) -> None:
        super().__init__()
        self._hear, self._before_failing = hear, before_failing
        self.closed: Deferred[str] = Deferred()
        self._fault: BaseException | None = None

    def onMessage(self, payload: bytes, isBinary: bool) -> None:
        self.guarded(lambda: self._hear(known_part(payload)))

    def guarded(self, action: Callable[[], object]) -> None:
        try:
            if self.state == self.STATE_OPEN:
                action()
        except (Exception, SystemExit) as fault:
            self._before_failing()
            self.fail(fault)

    def fail(self, fault: BaseException) -> None:
        self._fault = fault
        self.hang_up()

    def send(self, request: object) -> None:
        if self.state == self.STATE_OPEN:
            self.sendMessage(to_wire(request))

    def hang_up(self) -> None:
        if self.state == self.STATE_OPEN:
            self.sendClose(1000)
        elif self.state == self.STATE_CONNECTING:
            self.dropConnection(abort=True)

    def connectionLost(self, reason: Any = None) -> None:
        super().connectionLost(reason)
        if reason.check(VerificationError, CertificateError):
            self._fault = Refusal("untrusted", f"the server's certificate is not for {self.factory.host}")
        elif "certificate verify failed" in str(reason.value):
            advice = "is out of date, or from an unknown authority (name yours with --ca)"
            self._fault = Refusal("untrusted", f"the server's certificate {advice}")
        if self._fault:
            self.closed.errback(self._fault)
        else:
            self.closed.callback(self.remoteCloseReason or self.wasNotCleanReason or "closed")


class Dialler:
    """`wss://` checks the certificate and its host name, against the system's authorities or those of a file."""

    def __init__(self, reactor: Any, url: str, authorities: Path | None) -> None:
        self._reactor = reactor
        try:
            parts = urlsplit(url)
            host, port, secure = parts.hostname, parts.port, parts.scheme == "wss"
            if parts.scheme not in ("ws", "wss") or not host or parts.fragment:
                raise ValueError
            self._endpoint: Any = HostnameEndpoint(reactor, host, port or (443 if secure else 80))
            if secure:
                trusted = _trust_root(authorities) if authorities else None
                self._endpoint = wrapClientTLS(optionsForClientTLS(host, trusted), self._endpoint)
        except ValueError:
            raise Refusal("invalid_url", f"{url} is not an address such as ws://HOST:8080/ws or wss://…") from None
        if authorities and not secure:
            raise Refusal("invalid_url", f"--ca needs a wss:// address, and {url} is not encrypted")
        self._url = parts._replace(path=parts.path.rstrip("/") or "/ws").geturl()

    async def connect(self, line: ClientConnection) -> None:
        factory = WebSocketClientFactory(self._url, reactor=self._reactor)
        factory.setProtocolOptions(autoPingInterval=PING_SECONDS, autoPingTimeout=PING_SECONDS)
        factory.protocol = lambda: line  # type: ignore[assignment]
        await self._endpoint.connect(factory)


def _trust_root(path: Path) -> Any:
    blocks = re.findall(b"-----BEGIN CERTIFICATE-----.+?-----END CERTIFICATE-----", path.read_bytes(), re.DOTALL)
    try:
        if blocks:
            return trustRootFromCertificates([Certificate.loadPEM(block) for block in blocks])
    except BadCertificate:
        pass
    raise Refusal("invalid_authority", f"{path} is not a certificate in PEM form")
