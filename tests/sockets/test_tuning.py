import socket
from types import SimpleNamespace

import pytest
from twisted.internet import tcp
from twisted.internet.protocol import Protocol
from twisted.internet.testing import MemoryReactor, StringTransport

from marabunta.sockets import tuning
from marabunta.sockets.outbox import Post


@pytest.fixture
def link():
    """A Twisted transport that no reactor drains, and the other end of its socket."""
    with socket.create_server(("127.0.0.1", 0)) as listener, socket.create_connection(listener.getsockname()) as far:
        near, address = listener.accept()
        with near:
            yield tcp.Server(near, Protocol(), address, SimpleNamespace(_realPortNumber=0), 0, MemoryReactor()), far


def test_the_socket_is_used_directly_only_while_twisted_holds_nothing_for_it(link):
    transport, far = link
    tuning.direct_send(transport)(b"now")
    assert far.recv(10) == b"now"
    transport.write(b"later")
    assert tuning.direct_send(transport) is None
    transport.doWrite()
    assert tuning.direct_send(transport)


def test_other_transports_such_as_tls_are_never_bypassed():
    assert tuning.direct_send(StringTransport()) is None


@pytest.mark.parametrize(
    ("sockets", "writing", "stalled", "timeout", "slept"),
    [
        (1, 0, 0, 0.1, 0),
        (500, 0, 0, 0.1, 0.005),
        (500, 0, 0, 0.001, 0.001),
        (500, 0, 0, 0, 0),
        (500, 0, 0, None, 0),
        (500, 1, 0, 0.1, 0),
        (500, 1, 1, 0.1, 0.005),
    ],
)
def test_the_pause_between_polls_delays_no_timer_or_download(monkeypatch, sockets, writing, stalled, timeout, slept):
    pauses, polls = [], []
    monkeypatch.setattr(tuning.time, "sleep", pauses.append)
    reactor = SimpleNamespace(doIteration=polls.append, _writes=range(writing))
    tuning.tune_polls(reactor, Post(reactor), range(sockets), range(stalled))
    reactor.doIteration(timeout)
    assert (sum(pauses), polls) == (slept, [timeout and pytest.approx(timeout - slept)])
