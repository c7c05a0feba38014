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


def test_an_idle_socket_gets_the_bytes_at_once(link):
    transport, far = link
    tuning.eager_writer(transport)(b"now")
    assert far.recv(10) == b"now"


def test_bytes_keep_their_order_when_the_socket_fills(link):
    transport, far = link
    write, chunks, received = tuning.eager_writer(transport), [bytes([n]) * 1_000_000 for n in range(12)], bytearray()
    for chunk in chunks:
        write(chunk)
        received += far.recv(300_000)
    while len(received) < 12_000_000:
        transport.doWrite()
        received += far.recv(2**20)
    assert received == b"".join(chunks)


def test_other_transports_such_as_tls_are_never_bypassed():
    transport = StringTransport()
    assert tuning.eager_writer(transport) == transport.write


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
