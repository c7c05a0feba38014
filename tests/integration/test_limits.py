"""Every cap refuses quickly and clearly, and frees its place afterwards."""

import json

import pytest
from pytest_twisted import ensureDeferred
from twisted.internet import reactor
from twisted.internet.defer import Deferred
from twisted.internet.endpoints import TCP4ClientEndpoint, connectProtocol
from twisted.internet.protocol import Protocol

from marabunta.lobby import limits
from tests.support.server import FLEET

UPGRADE = (
    b"GET /ws HTTP/1.1\r\nHost: x\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n"
    b"Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\nSec-WebSocket-Version: 13\r\n\r\n"
)
AFAR = "127.0.0.9"


@pytest.fixture(autouse=True)
def only_one_address_is_local(monkeypatch):
    monkeypatch.setattr(limits, "is_local", lambda address: address in ("", "127.0.0.1"))


class Raw(Protocol):
    def __init__(self):
        self.data, self.lost = b"", Deferred()

    @classmethod
    async def send(cls, server, data, source="127.0.0.1"):
        raw = await connectProtocol(
            TCP4ClientEndpoint(reactor, "127.0.0.1", server.port, bindAddress=(source, 0)), cls()
        )
        raw.transport.write(data)
        return raw

    def dataReceived(self, data):
        self.data += data

    def connectionLost(self, reason=None):
        self.lost.callback(None)

    async def refusal(self):
        await self.lost.addTimeout(10, reactor)
        head, _, body = self.data.partition(b"\r\n\r\n")
        return int(head.split()[1]), json.loads(body)["message"]


@ensureDeferred
async def test_connections(serve):
    server = await serve("[limits]\nconnections = 3\nconnections_per_address = 1")
    first = await server.dial(source=AFAR)
    assert await (await Raw.send(server, UPGRADE, AFAR)).refusal() == (
        503,
        "your address has its limit of 1 connections",
    )
    await server.dial()
    await server.dial()
    assert await (await Raw.send(server, UPGRADE)).refusal() == (503, "the server has its limit of 3 connections")
    assert (await server.http("GET", "/healthz"))[0] == 200
    await first.hang_up()
    await server.until(lambda: server.service.sockets.quota.total == 2)
    assert (await server.dial(source=AFAR)).hello["type"] == "hello"


@ensureDeferred
async def test_half_open_handshakes_make_room_for_newcomers(serve):
    server = await serve("[limits]\nhandshakes = 3\nhandshakes_per_address = 1")
    oldest = await Raw.send(server, b"GET /ws HT", AFAR)
    assert (await (await Raw.send(server, UPGRADE, AFAR)).refusal())[0] == 503
    for _ in range(3):
        await Raw.send(server, b"")
    assert (await server.dial()).hello["type"] == "hello"
    await oldest.lost.addTimeout(30, reactor)


@ensureDeferred
async def test_a_request_that_drips_in_is_cut_off_but_a_silent_websocket_is_not(serve, logged):
    server = await serve("[limits]\nhandshake_seconds = 2")
    silent, dripping = await server.dial(), await Raw.send(server, b"GET / HTTP/1.1\r\nX: ")
    await server.until(lambda: dripping.transport.write(b"x") or dripping.lost.called)
    assert await silent.drain() == []
    assert [event for event in logged if "Timing out" in event["log_format"]] == []


@pytest.mark.parametrize(
    "rest", [b"Content-Length: 999999999999\r\n\r\nabc", b"Transfer-Encoding: chunked\r\n\r\n" + b"1\r\nx\r\n" * 101]
)
@ensureDeferred
async def test_request_bodies(serve, rest):
    server = await serve("[limits]\nrequest_bytes = 100")
    raw = await Raw.send(server, b"POST /api/admin/keys/add HTTP/1.1\r\nHost: x\r\n" + rest)
    assert await raw.refusal() == (413, "a request's body has at most 100 bytes")


@ensureDeferred
async def test_logins_rooms_and_fleets_of_one_address(serve):
    server = await serve("[limits]\nlogins_per_address = 2\nmatches_per_address = 1\nfleets_per_address = 2")
    ada, bob = await server.login("ada", AFAR), await server.login("bob", AFAR)
    assert await (await server.dial(source=AFAR)).refusal("login", name="cyd") == "too_many_logins"
    await ada.do("match.create", mode="duel")
    assert await bob.refusal("match.create", mode="duel") == "too_many_matches"
    await server.register("Local")
    await server.register("Ants", source=AFAR)
    await server.register("Ants", source=AFAR)
    assert await bob.refusal("match.quick", mode="duel") == "too_many_fleets"
    desk = await server.dial(source=AFAR)
    desk.send("start", team="Bees", vessels=FLEET)
    reason = "Server busy: your address has its limit of 2 fleets"
    assert await desk.next() == {"type": "closed", "code": 1013, "reason": reason}
    await ada.do("match.leave")
    await bob.do("match.create", mode="duel")


@ensureDeferred
async def test_no_way_in_passes_the_cap_on_matches(serve):
    server = await serve("[limits]\nmatches = 2")
    await server.room("duel", "ada", "bob")
    await server.battle()
    cyd = await server.login("cyd")
    for kind in ("match.create", "match.quick", "match.exhibition"):
        assert await cyd.refusal(kind, mode="duel") == "too_many_matches"
    desk = await server.dial()
    desk.send("start", team="Wasps", vessels=FLEET)
    assert (await desk.next())["code"] == 1013


@ensureDeferred
async def test_spectators(serve):
    server = await serve("[limits]\nspectators = 1")
    match, (ada, bob) = await server.room("duel", "ada", "bob")
    await ada.do("spectate.join", match=match)
    assert await bob.refusal("spectate.join", match=match) == "too_many_spectators"
    await ada.hang_up()
    await bob.expect("match.stateChanged")
    await bob.do("spectate.join", match=match)


@ensureDeferred
async def test_mines(serve):
    (ant,), _ = await (await serve("[rules]\nmines_per_vessel = 1")).battle()
    ant.send("drop_mine")
    ant.send("drop_mine")
    assert await ant.drain() == [
        {"type": "invalid_msg", "errors": ["$: vessel 1 has all the mines in place that it may"]}
    ]


@ensureDeferred
async def test_late_ticks_refuse_practice_but_not_official_matches(server):
    ada, strain = await server.login("ada"), server.lobby.registry.overload
    for _ in range(20):
        strain.note(0.04)
    await server.advance(2)
    assert await ada.refusal("match.quick", mode="duel") == "overloaded"
    server.lobby.reserved.reserve(["Ants", "Bees"])
    await server.register("Ants")
    await server.advance(2)
    await ada.do("match.quick", mode="duel")


@ensureDeferred
async def test_house_bots(serve):
    _, (ada,) = await (await serve("[limits]\nhouse_bots = 1")).room("blitz", "ada", start=False)
    assert [await ada.refusal("match.addBot") for _ in range(2)] == [None, "too_many_bots"]


@ensureDeferred
async def test_a_packet_of_pipelined_requests_gets_one_answer(server):
    raw = await Raw.send(server, b"GET /api/schema HTTP/1.1\r\nHost: x\r\n\r\n" * 100)
    await raw.lost.addTimeout(10, reactor)
    assert raw.data.count(b"HTTP/1.1 200") == 1


@ensureDeferred
async def test_clients_that_stall_share_one_allowance(serve):
    server = await serve("[limits]\nunread_bytes = 1_000_000_000\nunread_bytes_in_all = 1_000_000")
    stalled = await server.dial()
    stalled.transport.stopReading()
    for _ in range(990):
        stalled.send("ping", n="x" * 16_000)
    await server.until(lambda: not server.service.sockets.connections)
    assert server.service.sockets.stalled == set()


@ensureDeferred
async def test_leaving_and_returning_in_a_loop(server):
    match, (ada, _) = await server.room("duel", "ada", "bob")
    codes = [(await ada.ask("match.leave"), await ada.refusal("match.join", match=match))[1] for _ in range(41)]
    assert codes == [None] * 40 + ["too_many_returns"]
    await server.advance(0.25)
    await ada.do("match.join", match=match)
