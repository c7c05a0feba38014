"""What one client can cost the others, and which pages may connect."""

import pytest
from pytest_twisted import ensureDeferred
from twisted.internet import reactor
from twisted.internet.task import deferLater
from twisted.logger import formatEvent

from marabunta.lobby.limits import Limits
from marabunta.match.virtual_clock import VirtualClock
from marabunta.sockets import cpu_share
from marabunta.sockets.auth import is_trusted_page
from marabunta.sockets.outbox import Post
from tests.support.server import FLEET


@ensureDeferred
async def test_a_team_that_loops_waits_and_the_queue_is_not_flooded(server):
    queue = [await server.login(f"team{number}") for number in range(20)]
    for player in queue:
        await player.do("match.quick", mode="arena", fleet=FLEET)
    post, looper = server.service.sockets.post, await server.dial()
    before = post.bytes_queued
    for _ in range(400):
        looper.send("start", team="looper", vessels=FLEET)
    await looper.expect("new_vessels")
    await deferLater(reactor, 1)  # Enough to answer them all, if nothing held the looper back.
    for player in queue:
        await player.do("match.setFleet", fleet=FLEET)
    assert len([one for one in looper.heard if one["type"] == "new_vessels"]) < 100
    assert post.bytes_queued - before < 20e6  # All 400 would cause ten times that.
    assert "closed" not in [client.heard[-1]["type"] for client in (looper, *queue)]


@pytest.mark.parametrize(
    ("spender", "other", "shared"),
    [
        ((1, "192.0.2.1", "ada", True), (2, "192.0.2.2", "ada", True), True),
        ((1, "192.0.2.1", "ada", True), (2, "192.0.2.1", "bob", True), False),
        ((1, "192.0.2.1", None, True), (2, "192.0.2.1", "bob", True), False),
        ((1, "192.0.2.1", "ada", False), (2, "192.0.2.2", "ada", False), False),
        ((1, "192.0.2.1", "ada", False), (2, "192.0.2.1", "bob", False), True),
        ((1, "127.0.0.1", "ada", False), (2, "127.0.0.1", "bob", False), False),
        ((1, "127.0.0.1", "ada", False), (1, "127.0.0.1", "bob", False), True),
        ((1, "127.0.0.1", None, False), (2, "127.0.0.1", None, False), True),
    ],
)
def test_who_waits_for_whose_work(spender, other, shared):
    clock = VirtualClock()
    books = cpu_share.Budget(clock, Post(clock), Limits())
    for _ in range(30):
        with books.charged_to(books.accounts(*spender), 1):
            pass
    assert books.must_wait(books.accounts(*other)) == shared
    clock.advance(30 * 0.1 / 0.02 - 10 - 1)
    assert books.must_wait(books.accounts(*spender))
    clock.advance(1)
    assert not books.must_wait(books.accounts(*spender))


def test_the_connections_of_one_team_go_one_at_a_time():
    clock, served = VirtualClock(), []
    books = cpu_share.Budget(clock, Post(clock), Limits())

    def spend(connection):
        with books.charged_to(books.accounts(connection, "", "ada", True), 1):
            served.append((connection, round(clock.seconds(), 1)))

    for connection in range(6):
        books.when_paid(books.accounts(connection, "", "ada", True), lambda connection=connection: spend(connection))
    clock.advance(60)
    assert served == list(enumerate([0, 0.2, 0.4, 5, 10, 15]))


@pytest.mark.parametrize("way_out", [["match.leave"], ["match.surrender"], ["match.surrender", "match.leave"]])
@ensureDeferred
async def test_house_bots_stop_when_the_last_player_has_gone_for_good(server, way_out):
    looper = await server.login("looper")
    for _ in range(3):
        await looper.do("match.create", mode="blitz")
        await looper.do("match.fill", bot="drifter")
        await looper.do("match.start")
        for request in way_out:
            await looper.do(request)
    await server.settle()
    assert len(server.lobby.house.at_work) == (len(way_out) == 1)


@ensureDeferred
async def test_an_address_has_a_limit_of_house_bots(serve, monkeypatch):
    monkeypatch.setattr("marabunta.lobby.house.is_local", lambda address: False)
    server = await serve("[limits]\nhouse_bots_per_address = 3")
    ada, bob, cy = await server.login("ada"), await server.login("bob"), await server.login("cy", "127.0.0.2")
    for player in (ada, bob, cy):
        await player.do("match.create", mode="blitz")
    assert [await player.refusal("match.fill") for player in (ada, bob, cy)] == [None, "too_many_bots", None]


@ensureDeferred
async def test_an_observer_can_watch_a_bench_whose_fleets_would_not_fit_its_universe(serve):
    server = await serve("[modes.arena]\nsize = [10, 10]")
    teams = [f"team{number}" for number in range(20)]
    await server.api("POST", "/api/admin/tournaments/create", {"name": "cup", "format": "swiss", "teams": teams})
    for order in ("start", "pause"):
        await server.api("POST", f"/api/admin/tournaments/{order}", {"name": "cup"})
    for team in teams:
        await server.register(team, [[1, 1, 1, 1]] * 6)
    ((id_, bench),), observer = server.lobby.registry.benches.items(), await server.dial()
    observer.send("rq_world_report", universe=id_)
    report = await observer.expect("world_report")
    assert (len(bench.record.seats), report["size"], report["vessels"]) == (20, [10, 10], [])


@pytest.mark.parametrize(
    ("origin", "host", "trusted"),
    [
        (None, "contest.example", True),
        ("https://contest.example", "contest.example", True),
        ("http://localhost:3000", "127.0.0.1:8080", True),
        ("http://[::1]:3000", "127.0.0.1:8080", True),
        ("http://192.168.1.7:3000", "contest.example", True),
        ("https://team.example", "contest.example", True),
        ("https://some-site.example", "127.0.0.1:8080", False),
        ("http://localhost.some-site.example", "localhost:8080", False),
        ("http://8.8.8.8", "127.0.0.1:8080", False),
        ("null", "127.0.0.1:8080", False),
        ("file://", "", False),
        ("http://[", "127.0.0.1:8080", False),
    ],
)
def test_which_pages_are_trusted(origin, host, trusted):
    assert is_trusted_page(origin, host, ["https://Team.example/"]) == trusted


@ensureDeferred
async def test_with_keys_off_another_sites_page_is_turned_away_and_told_the_setting(serve, logged):
    server, site = await serve("[server]\nallowed_origins = ['null']"), "https://some-site.example"
    assert "allowed_origins" in (await server.dial(origin=site)).hello["reason"]
    assert any("allowed_origins" in formatEvent(event) for event in logged)
    rebound = await server.dial(host="some-site.example", origin=f"http://some-site.example:{server.port}")
    assert rebound.hello["type"] == "closed"
    for origin in ("null", server.url):
        assert (await server.dial(origin=origin)).hello["type"] == "hello"
    await server.api("POST", "/api/admin/keys/add", {"names": ["ada"]})
    assert (await server.dial(origin=site)).hello["type"] == "hello"
