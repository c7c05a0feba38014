"""Stored results, with the real threads and the public routes."""

import gzip
import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from pytest_twisted import ensureDeferred
from twisted.internet import reactor
from twisted.internet.defer import Deferred
from twisted.internet.endpoints import TCP4ClientEndpoint, connectProtocol
from twisted.internet.protocol import Protocol
from twisted.internet.task import deferLater
from twisted.logger import formatEvent
from twisted.web.client import ResponseFailed

from marabunta.store.backup import restore_backup
from marabunta.store.files import StoreError
from marabunta.store.folder import StateFolder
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
    status, problem, _ = await server.http("GET", "/api/admin/backup", key=server.keys["admin"])
    assert (status, problem["message"].startswith(f"the backup failed: {path}: ")) == (503, True)
    await bob.do("match.surrender")
    await server.advance(0.2)
    await ada.expect("match.resultPending")
    assert json.loads(server.store.folder.checkpoint(match).read_bytes())["match"]["result"]["winner"] == "ada"
    assert [one["id"] for one in await server.api("GET", "/api/matches")] == ["m"]


DELETIONS = {
    "the database": lambda folder: [path.unlink() for path in folder.root.glob("marabunta.sqlite*")],
    "its main file": lambda folder: folder.database.unlink(),
    "its journal": lambda folder: Path(f"{folder.database}-wal").unlink(),
    "the folder": lambda folder: shutil.rmtree(folder.root),
}


def stored_ids(path):
    with closing(sqlite3.connect(path)) as other:
        return [match for (match,) in other.execute("SELECT id FROM matches ORDER BY seq")]


@pytest.mark.parametrize("deleted", DELETIONS)
@ensureDeferred
async def test_a_deleted_database_is_written_again_before_a_result_is_announced(server, logged, deleted):
    await server.store.results.add(result("earlier", "a", "b"))
    match, ada, bob = await started(server)
    DELETIONS[deleted](server.store.folder)
    await bob.do("match.surrender")
    await server.advance(1)
    await ada.expect("match.ended")
    assert stored_ids(server.store.folder.database) == ["earlier", match]
    assert any("was deleted or moved" in formatEvent(event) for event in logged)


@ensureDeferred
async def test_a_deleted_folder_gets_back_its_keys_lock_and_paused_matches(server):
    await server.api("POST", "/api/admin/keys/add", {"names": ["ada", "bob"]})
    match, *_ = await started(server)
    await server.api("POST", f"/api/admin/matches/{match}/pause")
    await server.advance(10)
    await server.store.disk.run(lambda: None)
    folder, keys = server.store.folder, dict(server.keys)
    shutil.rmtree(folder.root)
    await server.store.check()
    await server.advance(0.1)
    await server.until(folder.checkpoint(match).exists)
    assert (folder.address.read_text().split(), server.store.alerts.standing) == ([server.url], {})
    with pytest.raises(StoreError, match="in use by another Marabunta"):
        StateFolder(folder.root).claim()
    await server.restart()
    assert (server.keys, server.store.keys.needed, server.match(match).paused) == (keys, True, True)


@ensureDeferred
async def test_a_file_that_takes_the_databases_place_is_left_alone_and_results_wait(server):
    match, ada, bob = await started(server)
    (path := server.store.folder.database).unlink()
    path.write_bytes(b"the organiser's own")
    await bob.do("match.surrender")
    await server.advance(0.2)
    await ada.expect("match.resultPending")
    await server.store.check()
    assert "another file has taken its place" in server.store.alerts.standing["The database can't be used"]
    assert path.read_bytes() == b"the organiser's own"
    path.unlink()
    await server.store.check()
    await server.advance(1)
    await ada.expect("match.ended")
    assert (stored_ids(path), server.store.alerts.standing) == ([match], {})


@ensureDeferred
async def test_a_backup_just_after_the_database_was_deleted_is_whole(server, tmp_path):
    await server.store.results.add(result("m", "a", "b"))
    DELETIONS["the folder"](server.store.folder)
    (file := tmp_path / "backup.zip").write_bytes(await server.api("GET", "/api/admin/backup"))
    restore_backup(file, restored := StateFolder(tmp_path / "restored"))
    assert (stored_ids(restored.database), restored.keys.exists()) == (["m"], True)


@ensureDeferred
async def test_a_backup_waits_for_its_reader_who_may_hang_up(server):
    with server.store.folder.replay("m", "arena").open("wb") as replay:
        replay.truncate(10**9)
    client = await connectProtocol(TCP4ClientEndpoint(reactor, "127.0.0.1", server.port), Protocol())
    client.transport.stopReading()
    request = f"GET /api/admin/backup HTTP/1.1\r\nHost: x\r\nAuthorization: Bearer {server.keys['admin']}\r\n\r\n"
    client.transport.write(request.encode())
    channels = server.service.listeners._site.channels
    await server.until(lambda: any(one.requests and one.requests[0].sentLength for one in channels))
    await deferLater(reactor, 0.3)
    assert next(iter(channels)).requests[0].sentLength < 20 * 2**20
    client.transport.abortConnection()
    await server.until(lambda: not channels)


@ensureDeferred
async def test_a_change_that_the_database_refuses_is_not_reported_as_done(server):
    order = {"name": "cup", "format": "knockout", "teams": ["a", "b"]}
    with closing(sqlite3.connect(server.store.folder.database)) as other:
        other.execute("BEGIN IMMEDIATE")
        status, problem, _ = await server.http("POST", "/api/admin/tournaments/create", order, server.keys["admin"])
        assert (status, "not stored" in problem["message"], "locked" in problem["message"]) == (503, True, True)
        assert await server.api("POST", "/api/admin/keys/add", {"names": ["a"]})


@ensureDeferred
async def test_a_backup_that_fails_half_way_has_no_end_and_the_log_has_the_cause(server, logged):
    server.store.folder.replay("m", "official").write_bytes(bytes(3 * 2**20))
    (loop := server.store.folder.official_replays / "later" / "loop").parent.mkdir()
    loop.symlink_to(loop)
    with pytest.raises(ResponseFailed):
        await server.http("GET", "/api/admin/backup", key=server.keys["admin"])
    assert f"the backup failed: {loop}: Too many levels of symbolic links" in map(formatEvent, logged)
