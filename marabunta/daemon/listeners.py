"""The ports. They are bound at once, so that a busy one stops the start, and served once matches have resumed."""

from contextlib import suppress
from ipaddress import ip_address
from pathlib import Path
from typing import Any

from cryptography.x509 import load_pem_x509_certificates
from OpenSSL.crypto import X509
from twisted.application.service import Service
from twisted.internet.defer import Deferred, gatherResults, maybeDeferred
from twisted.internet.endpoints import SSL4ServerEndpoint, _parse, serverFromString
from twisted.internet.error import CannotListenError
from twisted.python.failure import Failure

from marabunta.http.site import Site
from marabunta.store.folder import StateFolder

BACKLOG = 4096
"""Twisted's 50 would turn bots away when a whole hall reconnects."""
ACCEPTS = 16
"""In one turn of the reactor, so that a crowd's TLS handshakes keep no tick waiting."""


class CannotListen(Exception):
    """The text names the endpoint and the cause."""


class Listeners(Service):
    def __init__(self, reactor: Any, endpoints: list[str], site: Site, folder: StateFolder) -> None:
        self._site, self._folder = site, folder
        self._ports = [_bind(reactor, endpoint, site) for endpoint in endpoints]
        self.urls = [
            url for port, endpoint in zip(self._ports, endpoints, strict=True) if (url := _url(port, endpoint))
        ]

    def accept(self) -> None:
        with suppress(OSError):  # The store's watch tries again, and tells the organiser.
            self._folder.publish_address(self.urls)
        for port in self._ports:
            port.startReading()

    def stopService(self) -> Deferred[Any]:
        super().stopService()
        self._folder.withdraw_address()
        for channel in list(self._site.channels):
            channel.forceAbortClient()
        return gatherResults([maybeDeferred(port.stopListening) for port in self._ports])


def _bind(reactor: Any, endpoint: str, site: Site) -> Any:
    outcome: list[Any] = []
    maybeDeferred(lambda: _server(reactor, endpoint).listen(site)).addBoth(outcome.append)
    (port,) = outcome
    if isinstance(port, Failure):
        cause = port.value.socketError if isinstance(port.value, CannotListenError) else port.value
        raise CannotListen(f"can't listen on {endpoint}: {getattr(cause, 'strerror', None) or cause}")
    port.stopReading()
    port.socket.listen(BACKLOG)
    accept = port.doRead

    def accept_a_few() -> None:
        port.numberAccepts = ACCEPTS  # Twisted would raise it for as long as clients keep coming.
        accept()

    port.doRead = accept_a_few
    return port


def _server(reactor: Any, endpoint: str) -> Any:
    server = serverFromString(reactor, endpoint)
    if isinstance(server, SSL4ServerEndpoint):
        # Twisted takes only the first certificate of a file such as fullchain.pem.
        options: Any = server._sslContextFactory
        given, named = _parse(endpoint)
        named = dict(zip(("privateKey", "certKey"), given[2:], strict=False)) | named
        file = Path(named.get("certKey") or named.get("privateKey", "server.pem"))
        _, *rest = load_pem_x509_certificates(file.read_bytes())
        options.extraCertChain = options.extraCertChain or [X509.from_cryptography(one) for one in rest]
    return server


def _url(port: Any, endpoint: str) -> str | None:
    """Where this machine reaches the port."""
    bound = port.getHost()
    if not hasattr(bound, "port"):
        return None
    address = ip_address(bound.host)
    host = ("127.0.0.1" if address.version == 4 else "::1") if address.is_unspecified else bound.host
    scheme = "https" if endpoint.startswith(("ssl:", "tls:")) else "http"
    return f"{scheme}://{f'[{host}]' if ':' in host else host}:{bound.port}"
