"""Matches go on after a restart."""

import msgspec
from pytest_twisted import ensureDeferred

from marabunta.match.realtime import RealTime
from tests.support.server import EMPTY_SPACE


@ensureDeferred
async def test_a_classic_battle_waits_for_its_pilots_then_goes_on_from_where_it_was(serve):
    server = await serve(EMPTY_SPACE + "blast_radius = 0\ntorpedo_damage = 0")
    (ant,), (bee,) = await server.battle()
    ant.send("drop_mine", delay=2)
    ant.send("fire_torpedo", direction=[1, 0])
    await ant.drain()
    await server.advance(0.2)
    (before,) = (match for match in server.lobby.registry.matches.values() if match.record.world)
    world = msgspec.to_builtins(before.record.world)

    await server.restart(downtime=500)
    ant = await server.board(ant.id)
    await server.advance(20)
    ant.send("scan_radar")
    assert await ant.drain() == []
    assert msgspec.to_builtins(server.match(before.id).record.world) == world
    await server.board(bee.id)
    assert await ant.drain() == [{"type": "start_battle"}]
    await server.advance(1.7)
    assert "damage" not in [message["type"] for message in await ant.drain()]
    await server.advance(0.1)
    assert (await ant.drain())[-1] == {"type": "damage", "hp": 41}


@ensureDeferred
async def test_play_resumes_after_thirty_seconds_without_those_who_are_missing(server):
    match, (ada, _) = await server.room("duel", "ada", "bob")
    await server.advance(13)
    await server.restart()
    back = await server.dial()
    assert (await back.do("login", name="ada", token=ada.token))["match"] == match
    assert back.last("match.stateChanged")["match"].items() >= {"paused": "restart", "leftMs": 170_000}.items()
    assert await back.refusal("vessel.command", vessel=1, command={"type": "scan_radar"}) == "paused"
    assert await (await server.dial()).refusal("login", name="bob") == "name_taken"
    await server.advance(30)
    resumed, snapshot = await back.drain()
    assert resumed == {"type": "match.resumed", "match": match}
    assert snapshot["match"].items() >= {"paused": None, "leftMs": 170_000}.items()


@ensureDeferred
async def test_rooms_waiting_fleets_and_house_bots_come_back(server):
    match, (ada,) = await server.room("duel", "ada", start=False)
    await ada.do("match.addBot", bot="ace")
    (id_,) = await server.register("Ants")
    rooms = len(server.lobby.listing.rooms)
    await server.restart()
    assert len(server.lobby.listing.rooms) == rooms
    await server.board(id_)
    ada = await server.login("ada", token=ada.token)
    await ada.do("match.start")
    await server.restart()
    ada = await server.login("ada", token=ada.token)
    await server.advance(1000)
    assert (await ada.expect("match.ended"))["result"].items() >= {"id": match, "winner": "house:ace"}.items()


@ensureDeferred
async def test_nobodys_clock_is_charged_for_the_gap(server):
    _, players = await server.room("tactics", "ada", "bob", seats=2)
    await server.advance(23)
    await server.restart(downtime=3600)
    await server.advance(25)
    ada, _ = [await server.login(player.name, token=player.token) for player in players]
    changed = await ada.expect("turn.changed")
    assert (changed["cause"], changed["turn"]["idleLeftMs"]) == ("resumed", 40_000)
    assert sorted(changed["turn"]["clocksMs"].values()) == [1_780_000, 1_800_000]


@ensureDeferred
async def test_a_fault_in_one_match_ends_that_one_alone(server, logged, monkeypatch):
    (ant,), _ = await server.battle()
    match, (ada, _) = await server.room("duel", "ada", "bob")
    await server.advance(3)
    tick = RealTime.end_if_decided
    monkeypatch.setattr(RealTime, "end_if_decided", lambda play: 1 / (play.record.id != match) and tick(play))
    await server.advance(0.1)
    assert (await ada.expect("match.ended"))["result"].items() >= {"ending": "failed", "winner": None}.items()
    (fault,) = (event for event in logged if event.get("log_failure"))
    assert (fault["id"], fault.pop("log_failure").type) == (match, ZeroDivisionError)
    ant.send("move", direction=[0, 0])
    await ant.drain()
    await server.advance(0.1)
    await ant.expect("passive_scan")
    await ada.do("match.quick", mode="duel")


@ensureDeferred
async def test_a_pause_repeats_start_battle_for_nobody(server):
    (ant,), (bee,) = await server.battle()
    (match,) = (match.id for match in server.lobby.registry.matches.values() if match.record.world)
    await server.api("POST", f"/api/admin/matches/{match}/pause")
    bee = await server.board(bee.id)
    assert await bee.drain() == []
    await server.api("POST", f"/api/admin/matches/{match}/resume")
    assert (await ant.drain(), await bee.drain()) == ([], [{"type": "start_battle"}])
