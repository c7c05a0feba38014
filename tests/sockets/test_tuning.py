import socket
from types import SimpleNamespace

import pytest
from twisted.internet import tcp
from twisted.internet.protocol import Protocol
from twisted.internet.task import Clock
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
    ("sockets", "writing", "stalled", "worked", "timeout", "slept"),
    [
        (1, 0, 0, 0, 0.1, 0),
        (500, 0, 0, 0.004, 0.1, 0.006),
        (500, 0, 0, 0.02, 0.1, 0),
        (500, 0, 0, 0, 0, 0),
        (500, 1, 0, 0, 0.1, 0),
        (500, 1, 1, 0, 0.1, 0.01),
    ],
    ids=["few", "a crowd", "busy", "work is due", "a download", "one who doesn't read"],
)
def test_polls_are_paced_only_in_a_crowd_with_time_to_spare(
    monkeypatch, sockets, writing, stalled, worked, timeout, slept
):
    pauses, polls, clock = [], [], Clock()
    monkeypatch.setattr(tuning, "time", SimpleNamespace(sleep=pauses.append, monotonic=clock.seconds))
    reactor = SimpleNamespace(doIteration=polls.append, _writes=range(writing))
    tuning.tune_polls(reactor, Post(reactor), range(sockets), range(stalled))
    clock.advance(worked)
    reactor.doIteration(timeout)
    assert (sum(pauses), *polls) == pytest.approx((slept, timeout - slept))
