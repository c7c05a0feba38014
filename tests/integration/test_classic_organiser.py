"""`config_universe`, `tournament` and `rq_world_report`."""

import pytest
from pytest_twisted import ensureDeferred

from tests.support.server import FLEET


async def as_admin(server, kind, **fields):
    admin = await server.dial()
    admin.send(kind, key=server.keys["admin"], **fields)
    return admin


async def reserve(server, *teams):
    return (await (await as_admin(server, "tournament", teams=teams)).expect("tournament_created"))["name"]


async def observe(server, universe, **fields):
    observer = await server.dial()
    observer.send("rq_world_report", universe=universe, **fields)
    return observer


@pytest.mark.parametrize("size", [[20, 30], [10.0, 10, 10], [6, 7, 8, 9]])
@ensureDeferred
async def test_waiting_fleets_move_to_the_new_universe(server, size):
    (ant,) = await server.enlist("Ants")
    assert await (await as_admin(server, "config_universe", size=size)).drain() == []
    await server.enlist("Bees")
    await server.advance(5)
    await ant.expect("start_battle")
    ant.send("rules")
    ant.send("scan_radar")
    rules, *scan = await ant.drain()
    assert rules["size"] == size
    assert {len(sighting["position"]) for sighting in scan} == {len(size)}


@pytest.mark.parametrize("size", [[50], [3, 50], [50, 10_001], [5] * 5, [50.5, 50]])
@ensureDeferred
async def test_an_impossible_size_is_refused(server, size):
    admin = await as_admin(server, "config_universe", size=size)
    assert (await admin.next())["errors"][0].startswith("$.size")
    assert server.lobby.arena.universe.size == (50, 50)


@ensureDeferred
async def test_the_apocalypse_is_set_in_minutes(server):
    await (await as_admin(server, "config_universe", size=[50, 50], notify_start=1, notify_interval=0.5)).drain()
    (ant,), (bee,) = await server.battle()
    await server.advance(59.9)
    assert await ant.drain() == []
    await server.advance(30.1)
    first, second = await ant.drain()
    assert first == second == {"type": "apocalypse", "vessel": "Bees:1", "position": first["position"]}
    seen_by_bee = (await bee.next())["position"]
    assert [(one + other) % 50 for one, other in zip(first["position"], seen_by_bee, strict=True)] == [0, 0]


@ensureDeferred
async def test_an_official_match_takes_its_teams_and_starts_once_every_vessel_has_a_pilot(server):
    name = await reserve(server, "Ants", "Bees", None)
    (wasp,), (outsider,), (ant,) = [await server.enlist(team) for team in ("Wasps", "Termites", "Ants")]
    await server.advance(30)
    first, second = await server.register("Bees", [*FLEET, [0] * 4])
    await server.board(first)
    await server.settle()
    assert await ant.drain() == []
    await server.board(second)
    await server.advance(0)
    assert await ant.drain() == await wasp.drain() == [{"type": "start_battle"}]
    assert await outsider.drain() == []
    assert server.match(name).record.teams == ["Wasps", "Ants", "Bees"]


@ensureDeferred
async def test_an_official_match_starts_five_seconds_after_the_last_team_and_has_a_time_limit(server):
    name = await reserve(server, "Ants", "Bees")
    (ant,), _ = await server.enlist("Ants"), await server.register("Bees")
    await server.advance(4.9)
    assert await ant.drain() == []
    await server.advance(600)
    assert await ant.drain() == [{"type": "start_battle"}]
    await server.advance(0.1)
    await ant.expect("won")
    assert (await server.api("GET", f"/api/matches/{name}"))["ending"] == "time"


@ensureDeferred
async def test_an_observer_follows_the_waiting_arena_to_the_end_of_its_battle(server):
    observer = await observe(server, "", dt=1)
    empty = await observer.next()
    assert set(empty) == {"type", "size", "asteroids", "vessels", "torpedos", "mines", "resources"}
    assert (len(empty["asteroids"]), len(empty["resources"]), empty["vessels"]) == (25, 2, [])
    (ant,), _ = await server.battle()
    ant.send("drop_mine")
    await ant.drain()
    await server.advance(1)
    reports = [message for message in await observer.drain() if message["type"] == "world_report"]
    assert len(reports) == 6
    assert reports[-1]["asteroids"] == empty["asteroids"]
    assert reports[-1]["mines"] == reports[-1]["vessels"][:1] == reports[0]["vessels"][:1]
    await server.register("Ants")
    await server.advance(0.1)
    *events, closed = await observer.up_to("closed")
    assert [event["message"] for event in events] == ["Ants:1 surrenders", "Bees wins"]
    assert closed["reason"] == "End of universe"


@ensureDeferred
async def test_universes_by_name_and_by_rank(server):
    await server.battle()
    name = await reserve(server, "Wasps", "Termites")
    await server.register("Wasps")
    for universe, teams in [("0", ["Ants:1", "Bees:1"]), ("T0", ["Wasps:1"]), (name, ["Wasps:1"]), ("", [])]:
        report = await (await observe(server, universe)).next()
        assert [vessel for vessel, _ in report["vessels"]] == teams
    for universe in ("1", "T1", "nowhere"):
        assert await (await observe(server, universe)).close_reason() == "Unknown universe"
