"""Stored results, with the real threads and the public routes."""

import gzip
import json
import sqlite3
from contextlib import closing

from pytest_twisted import ensureDeferred
from twisted.internet import reactor
from twisted.internet.defer import Deferred
from twisted.internet.endpoints import TCP4ClientEndpoint, connectProtocol
from twisted.internet.protocol import Protocol
from twisted.logger import formatEvent

from tests.store.made_up import result


async def started(server):
    players = [await server.login(name) for name in ("ada", "bob")]
    for player in players:
        match = (await player.do("match.quick", mode="arena"))["match"]
    await server.advance(5)
    return match, *players


@ensureDeferred
async def test_a_match_is_served_once_it_is_finished(server):
    match, ada, bob = await started(server)
    assert await server.api("GET", "/api/matches") == []
    await bob.do("match.surrender")
    await server.advance(1)
    ended = await ada.expect("match.ended")
    await server.restart()
    assert await server.api("GET", f"/api/matches/{match}") == ended["result"]
    assert [one["id"] for one in await server.api("GET", "/api/matches?team=bob&mode=arena")] == [match]
    assert [one["outcome"] for one in await server.api("GET", "/api/team?name=bob")] == ["loss"]
    replay = gzip.decompress(await server.api("GET", f"/api/matches/{match}/replay")).splitlines()
    assert (json.loads(replay[0])["match"], json.loads(replay[-1])) == (match, ended)
    for path, status in [("?limit=0", 400), ("?before=x", 404), ("/x", 404), ("/..%2Fkeys.json/replay", 404)]:
        assert (await server.http("GET", f"/api/matches{path}"))[0] == status


@ensureDeferred
async def test_pruning_takes_practice_replays_and_no_result_or_official_replay(serve):
    server = await serve("[server]\npractice_replay_megabytes = 0\n")
    practice, ada, bob = await started(server)
    await server.api("POST", f"/api/admin/matches/{practice}/abort")
    official = server.lobby.reserved.reserve(["ada", "bob"]).id
    for player in (ada, bob):
        await player.do("match.quick", mode="arena")
    await server.api("POST", f"/api/admin/matches/{official}/abort")
    await server.restart()
    paths = [practice, f"{practice}/replay", official, f"{official}/replay"]
    assert [(await server.http("GET", f"/api/matches/{path}"))[0] for path in paths] == [200, 404, 200, 200]


@ensureDeferred
async def test_a_client_may_hang_up_in_the_middle_of_a_download(server):
    await server.store.results.add(result("m", "a", "b"))
    with server.store.folder.replay("m", "arena").open("wb") as replay:
        replay.truncate(10**8)
    client = await connectProtocol(TCP4ClientEndpoint(reactor, "127.0.0.1", server.port), Protocol())
    received = []
    client.dataReceived = lambda data: received.append(data) or client.transport.abortConnection()
    client.transport.write(b"GET /api/matches/m/replay HTTP/1.1\r\nHost: x\r\n\r\n")
    await server.until(lambda: received and not server.service.listeners._site.channels)
    assert received[0].startswith(b"HTTP/1.1 200")  # And the `logged` fixture finds no traceback.


@ensureDeferred
async def test_clients_that_ask_and_hang_up_put_one_read_before_a_result(server):
    reads, channels = [], server.service.listeners._site.channels
    server.store.results.standings = lambda mode: reads.append(Deferred()) or reads[-1]
    for _ in range(20):
        client = await connectProtocol(TCP4ClientEndpoint(reactor, "127.0.0.1", server.port), Protocol())
        client.transport.write(b"GET /api/standings HTTP/1.1\r\nHost: x\r\n\r\n")
        await server.until(lambda: any(channel.requests for channel in channels))
        client.transport.abortConnection()
        await server.until(lambda: not channels)
    reads[0].callback([])
    assert (await server.api("GET", "/api/matches"), len(reads)) == ([], 1)


@ensureDeferred
async def test_a_locked_database_frees_the_players_and_tells_the_organiser(server, logged):
    match, ada, bob = await started(server)
    with closing(sqlite3.connect(server.store.folder.database)) as other:
        other.execute("BEGIN IMMEDIATE")
        await bob.do("match.surrender")
        await server.advance(0.2)
        heard = await ada.up_to("match.resultPending", match=match)
        assert "match.ended" not in [message["type"] for message in heard]
        assert (await server.http("GET", f"/api/matches/{match}"))[0] == 404
        (alert,) = (await server.api("GET", "/api/admin/overview"))["alerts"]
        assert "database is locked" in alert
        assert alert in map(formatEvent, logged)
        await ada.do("match.create", mode="duel")
    await server.advance(2)
    await server.until(lambda: not server.store.alerts.standing)
    assert (await server.api("GET", f"/api/matches/{match}"))["winner"] == "ada"


@ensureDeferred
async def test_a_damaged_database_is_reported_and_battles_go_on(server, logged):
    await server.store.results.add(result("m", "a", "b"))
    await server.stop()
    with closing(sqlite3.connect(path := server.store.folder.database)) as other:
        page, size = other.execute(
            "SELECT rootpage, page_size FROM sqlite_schema, pragma_page_size WHERE name = 'placings'"
        ).fetchone()
    with path.open("r+b") as file:
        file.seek((page - 1) * size)
        file.write(b"\xff" * size)
    await server.start()
    match, ada, bob = await started(server)
    status, problem, _ = await server.http("GET", "/api/standings")
    assert (status, problem) == (503, {"code": "storage", "message": "the server can't read its storage"})
    assert any("database disk image is malformed" in formatEvent(event) for event in logged)
    await bob.do("match.surrender")
    await server.advance(0.2)
    await ada.expect("match.resultPending")
    assert json.loads(server.store.folder.checkpoint(match).read_bytes())["match"]["result"]["winner"] == "ada"
    assert [one["id"] for one in await server.api("GET", "/api/matches")] == ["m"]
