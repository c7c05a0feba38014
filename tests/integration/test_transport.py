"""Peers that don't read, don't speak or are gone."""

import socket
from random import Random

import pytest
from pytest_twisted import ensureDeferred
from twisted.internet import reactor
from twisted.internet.task import Clock, deferLater

from marabunta.sockets import liveness
from tests.support.network import plug_in, unplug

UNSOLICITED_PONG = b"\x8a\x00"


def one_round(server):
    liveness.visits(clock := Clock(), server.service.sockets.connections).start(1, now=False)
    clock.pump([1] * liveness.ROUND_SECONDS)


@ensureDeferred
async def test_pongs_that_are_never_read_count_as_unread_output(serve):
    server = await serve("[limits]\nmessages_per_second = 1000000\nunread_bytes = 50000")
    client = await server.dial()
    (connection,) = server.service.sockets.connections
    connection.transport.getHandle().setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, 4096)
    client.transport.stopReading()
    client.ws.send_ping(bytes(125))
    client.transport.write(b"".join(client.ws.data_to_send()) * 10_000)
    await server.until(lambda: not server.service.sockets.connections)
    assert connection.outbox.goodbye.reason == "Too much output unread"


@ensureDeferred
async def test_a_quiet_connection_gets_a_pong_before_a_proxy_would_cut_it(server):
    assert 2 * liveness.ROUND_SECONDS < 60
    quiet, busy = await server.dial(), await server.dial()
    received = {quiet: [], busy: []}
    for client in received:
        hear = client.dataReceived
        client.dataReceived = lambda data, client=client, hear=hear: received[client].append(data) or hear(data)
    for _ in range(2):
        await busy.drain()
        one_round(server)
    await server.until(lambda: received[quiet])
    assert (received[quiet], UNSOLICITED_PONG in b"".join(received[busy])) == ([UNSOLICITED_PONG], False)
    assert await quiet.drain() == []


@pytest.mark.skipif(not hasattr(socket, "TCP_INFO"), reason="needs Linux")
@ensureDeferred
async def test_a_peer_that_went_silent_is_found_while_output_flows_and_one_at_a_breakpoint_stays(server, monkeypatch):
    assert liveness.SILENT_SECONDS + liveness.ROUND_SECONDS < 60
    monkeypatch.setattr(liveness, "SILENT_SECONDS", 0.1)
    gone, stopped = await server.dial(), await server.dial()
    to_gone, to_stopped = server.service.sockets.connections
    unplug(gone.transport.getHandle())
    stopped.transport.stopReading()
    to_gone.outbox.notify({"type": "news"})
    to_stopped.outbox.notify({"type": "news", "enough to fill its window": "x" * 3_000_000})
    await server.until(lambda: one_round(server) or to_gone.outbox.goodbye)
    await deferLater(reactor, 0.2)
    one_round(server)
    assert (to_gone.outbox.goodbye.reason, to_stopped.outbox.goodbye) == ("No answer from the network", None)
    stopped.transport.startReading()
    assert [message["type"] for message in await stopped.drain()] == ["news"]


@pytest.mark.skipif(not hasattr(socket, "TCP_INFO"), reason="needs Linux")
@pytest.mark.parametrize("mode", ["tactics", "league"])
@ensureDeferred
async def test_a_game_stands_still_while_both_cables_are_out_though_no_bot_is_in_lockstep(server, monkeypatch, mode):
    monkeypatch.setattr(liveness, "UNREACHABLE_SECONDS", 0.1)
    order = {"name": "cup", "format": "knockout", "mode": mode, "teams": ["ada", "bob"]}
    await server.api("POST", "/api/admin/tournaments/create", order)
    await server.api("POST", "/api/admin/tournaments/start", {"name": "cup"})
    players = [await server.login(team, bot=True) for team in order["teams"]]
    for player in players:
        match = server.match((await player.do("match.quick", mode=mode))["match"])
    await server.advance(1)

    async def stands_still():
        seen = []
        for _ in range(2):
            await server.advance(5)
            match.wake()
            seen.append((match.view().left_ms, match.view().turn))
        return seen[0] == seen[1]

    for player in players:
        assert not await stands_still()
        unplug(player.transport.getHandle())
        await server.until(lambda player=player: match.record.seat(player.name).unreachable)
    assert (await stands_still(), match.room.outage) == (True, True)
    for player in players:
        plug_in(player.transport.getHandle())
        player.send("ping")
    await server.until(lambda: not any(seat.unreachable for seat in match.record.seats))
    assert (await stands_still(), match.room.outage) == (False, False)


@ensureDeferred
async def test_what_piled_up_during_a_stall_is_no_flood_but_more_than_that_is(serve):
    server = await serve("[limits]\nmessages_per_second = 10")
    client = await server.dial()
    (connection,) = server.service.sockets.connections
    connection.excuse(60)
    for _ in range(600):
        client.send("ping")
    assert len(await client.drain()) == 600
    for _ in range(500):
        client.send("ping")
    assert (await client.expect("closed"))["code"] == 1008


@ensureDeferred
async def test_output_keeps_its_order_while_the_socket_fills_and_drains(server):
    client, random = await server.dial(), Random(1)
    (connection,) = server.service.sockets.connections
    connection.transport.getHandle().setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, 65536)
    for n in range(200):
        connection.outbox.notify({"type": "news", "n": n, "text": "x" * random.choice([1, 1, 3000, 100_000])})
        random.choice([client.transport.stopReading, client.transport.startReading])()
        await deferLater(reactor, 0)
    client.transport.startReading()
    assert [message["n"] for message in await client.drain()] == list(range(200))
