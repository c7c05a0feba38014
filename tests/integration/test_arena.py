"""The classic protocol's life cycle, over real sockets."""

import pytest
from pytest_twisted import ensureDeferred
from websockets.frames import Frame, Opcode

from tests.support.client import Client
from tests.support.server import EMPTY_SPACE, FLEET


@ensureDeferred
async def test_two_teams_fight_to_won_and_end(server):
    (ant,), (bee,) = await server.enlist("Ants"), await server.enlist("Bees")
    await server.advance(4.9)
    assert await ant.drain() == []
    await server.advance(0.1)
    assert await ant.drain() == await bee.drain() == [{"type": "start_battle"}]
    bee.send("autodestruction")
    assert (await bee.up_to("closed"))[-2:] == [
        {"type": "end"},
        {"type": "closed", "code": 1000, "reason": "Vessel destroyed"},
    ]
    await server.advance(0.1)
    assert (await ant.up_to("closed"))[-2:] == [
        {"type": "won"},
        {"type": "closed", "code": 1000, "reason": "End of game"},
    ]
    (stored,) = await server.api("GET", "/api/matches")
    assert (stored["winner"], stored["ending"]) == ("Ants", "elimination")


@ensureDeferred
async def test_registration_gives_secret_ids_and_stats(server):
    desk = await server.dial()
    assert desk.hello == {"type": "hello", "need_keys": False}
    desk.send("start", team="Équipe 蟻", vessels=[[1, 2, 3, 4], [0.0, 0, 0, 0]], key="")
    ids = (await desk.next())["vessels"]
    assert [id_.rpartition(":")[0] for id_ in ids] == ["Équipe 蟻:1", "Équipe 蟻:2"]
    assert len({id_.rpartition(":")[2] for id_ in ids}) == 2
    desk.send("connect", id=ids[0], key="not needed")
    assert await desk.next() == {"type": "stats", "stats": [1, 2, 3, 4], "hp": 21}


@pytest.mark.parametrize("path", ["/ws", "/ws/", "/ws?team=1", "/ws/?redirect=x"])
@ensureDeferred
async def test_any_spelling_of_the_path(server, path):
    assert (await server.dial(path=path)).hello["type"] == "hello"


@ensureDeferred
async def test_a_frame_in_the_same_segment_as_the_handshake_is_heard(server):
    class Hasty(Client):
        def connectionMade(self):
            self.ws.send_request(self.ws.connect())
            early = Frame(Opcode.TEXT, b'{"type":"ping","n":1}').serialize(mask=True)
            self.transport.write(b"".join(self.ws.data_to_send()) + early)

    client = await Hasty.dial(server.port)
    assert await client.next() == {"type": "pong", "n": 1}
    await client.hang_up()


@pytest.mark.parametrize("n", [None, 42, -1.5, "é", 10**30])
@ensureDeferred
async def test_ping(server, n):
    client = await server.dial()
    client.send("ping", **({} if n is None else {"n": n}))
    assert await client.next() == {"type": "pong", "n": n}


@ensureDeferred
async def test_every_command_and_its_events(serve):
    server = await serve(
        EMPTY_SPACE + "broadcast_reach = 10\nenergy_per_tick = 0\nmax_energy = 500\nstart_energy = 205"
    )
    (ant,), (bee,) = await server.battle()
    (match,) = (match for match in server.lobby.registry.matches.values() if match.record.world)
    match._lifecycle.play.battle.world.state.seed = 1  # Whether a broadcast is heard is a matter of chance.
    for vessel, cell in zip(match.record.world.vessels, [(-1, 0), (-2, 0)], strict=True):
        match._lifecycle.play.battle.world.move_vessel(vessel, cell)  # Off the map, so that neither lands on the other.
    for vessel, cell in zip(match.record.world.vessels, [(49, 0), (7, 0)], strict=True):
        match._lifecycle.play.battle.world.move_vessel(vessel, cell)

    async def order(kind, seconds=0, **fields):
        ant.send(kind, **fields)
        before = await ant.drain()
        await server.advance(seconds)
        return before + await ant.drain(), await bee.drain()

    def explosion(x):
        return {"type": "passive_scan", "what": "explosion", "position": [x, 0]}

    assert await order("scan_radar") == ([{"type": "active_scan", "what": "vessel", "position": [8, 0]}], [])
    moved = [{"type": "passive_scan", "what": "move", "vessel": "Ants:1", "movement": [1, 0]}]
    assert await order("move", 0.1, direction=[1.0]) == (moved, moved)
    assert await order("fire_laser", direction=[0.5, 0, None]) == ([], [{"type": "damage", "hp": 41}])
    hit = [explosion(0), {"type": "damage", "hp": 21}]
    assert await order("fire_torpedo", 0.3, direction=[1e9, 0]) == ([explosion(7)], hit)
    heard = {"type": "broadcast", "message": "hi", "position": [-7, 0], "emitter": "Ants:1"}
    assert await order("broadcast", message="hi") == ([], [heard])
    assert await order("fire_iem", direction=[1, 0]) == ([], [{"type": "iem_damage"}])
    bee.send("scan_radar")
    bee.send("status")
    assert await bee.drain() == [
        {"type": "damage", "hp": 20},
        {"type": "iem_frozen"},
        {"type": "status", "hp": 20, "energy": 205, "frozen": True},
    ]
    assert await order("move", direction=[31, 0]) == ([{"type": "damage", "hp": 60}, {"type": "move_aborded"}], [])
    low = [{"type": "damage", "hp": 59}, {"type": "low_energy"}]
    assert await order("broadcast", message="", anonymous=True) == (low, [])
    assert await order("drop_mine", 0.5, delay=0.5) == ([explosion(0), {"type": "damage", "hp": 39}], [])


@ensureDeferred
async def test_acting_early_costs_a_hit_point_and_keeps_the_socket(server):
    ant, frail = await server.enlist("Ants", [[1, 0, 0, 0], [0, 0, 0, 0]])
    ant.send("scan_radar")
    assert await ant.drain() == [{"type": "damage", "hp": 20}]
    frail.send("move", direction=[1, 0])
    assert [message["type"] for message in await frail.up_to("closed")] == ["damage", "closed"]
    await server.enlist("Bees")
    await server.advance(5)
    await ant.expect("start_battle")
    assert (await server.board(ant.id)).stats["hp"] == 20


@ensureDeferred
async def test_rules_and_status_are_answered_before_the_battle(server):
    (ant,) = await server.enlist("Ants")
    ant.send("rules")
    ant.send("status")
    rules, status = await ant.drain()
    assert (rules["size"], rules["hit_points"][9], rules["laser_cost"]) == ([50, 50], 196, 50)
    assert status == {"type": "status", "hp": 61, "energy": 100, "frozen": False}


@pytest.mark.parametrize("question", ["rules", "status"])
@ensureDeferred
async def test_assists_can_be_switched_off(serve, question):
    (ant,) = await (await serve("[server]\nassists = false")).enlist("Ants")
    ant.send(question)
    assert await ant.close_reason() == "Unknown message"


@ensureDeferred
async def test_a_pilot_that_comes_back_gets_todays_hp_then_start_battle(server):
    (ant,), _ = await server.battle()
    ant.send("move", direction=[99, 0])
    await ant.expect("move_aborded")
    await ant.hang_up()
    await server.advance(100)
    again = await server.board(ant.id)
    assert (again.stats["hp"], await again.next()) == (60, {"type": "start_battle"})


@ensureDeferred
async def test_later_teams_wait_for_the_next_arena_and_battles_run_side_by_side(server):
    await server.battle()
    (late,) = await server.enlist("Wasps")
    await server.advance(20)
    assert await late.drain() == []
    await server.enlist("Termites")
    await server.advance(5)
    await late.expect("start_battle")
    assert sum(bool(match.record.world) for match in server.lobby.registry.matches.values()) == 2


@ensureDeferred
async def test_a_third_team_joins_without_delaying_the_start(server):
    pilots = [await server.enlist("Ants"), await server.enlist("Bees")]
    await server.advance(3)
    pilots += [await server.enlist("Wasps")]
    pilots[0] = await server.enlist("Ants")
    await server.advance(2)
    assert [await pilot.drain() for (pilot,) in pilots] == [[{"type": "start_battle"}]] * 3


@ensureDeferred
async def test_a_waiting_fleet_without_a_pilot_is_withdrawn(server):
    (id_,) = await server.register("Ants")
    await server.advance(59)
    (ant,) = [await server.board(id_)]
    await ant.hang_up()
    await server.until(lambda: not server.lobby.arena.waiting.record.seats[0].connected)
    await server.advance(60)
    late = await server.dial()
    late.send("connect", id=id_)
    assert await late.close_reason() == "Invalid connect"


@ensureDeferred
async def test_a_battle_without_pilots_is_abandoned(server):
    await server.register("Ants")
    await server.register("Bees")
    await server.advance(64.9)
    assert await server.api("GET", "/api/matches") == []
    await server.advance(0.2)
    assert [match["ending"] for match in await server.api("GET", "/api/matches")] == ["abandoned"]


@ensureDeferred
async def test_a_second_start_destroys_the_old_fleet_and_loses_its_battle(server):
    (ant,), (bee,) = await server.battle()
    await server.register("Ants")
    assert await ant.close_reason() == "Vessel destroyed"
    await server.advance(0.1)
    await bee.expect("won")


@ensureDeferred
async def test_a_beaten_team_may_start_again_at_once_and_keeps_its_rank(server):
    (ant,), (bee,), (wasp,) = await server.battle(Ants=[[0] * 4], Bees=[[0] * 4], Wasps=[[9, 0, 0, 0]])
    for pilot in (ant, bee):
        pilot.send("move", direction=[99, 0])
        await pilot.expect("end")
        await server.register(pilot.id.partition(":")[0], source="127.0.0.2")
        await server.advance(0.1)
    await wasp.expect("won")
    (result,) = await server.api("GET", "/api/matches")
    assert [(team["name"], team["rank"]) for team in result["teams"]] == [("Wasps", 1), ("Bees", 2), ("Ants", 3)]


@ensureDeferred
async def test_a_name_is_kept_from_another_address_while_it_has_a_pilot(server):
    (ant,) = await server.enlist("Ants")
    stranger = await server.dial(source="127.0.0.2")
    stranger.send("start", team="Ants", vessels=FLEET)
    assert await stranger.close_reason() == "Team name in use"
    assert await ant.drain() == []
    await ant.hang_up()
    await server.until(lambda: not server.lobby.arena.waiting.record.seats[0].connected)
    assert await server.register("Ants", source="127.0.0.2")


@ensureDeferred
async def test_a_fleet_that_does_not_fit_is_refused(serve):
    server = await serve("[modes.arena]\nsize = [4, 4]")
    for team in "AB":
        await server.register(team, [[0] * 4] * 6)
    late = await server.dial()
    late.send("start", team="C", vessels=[[0] * 4] * 6)
    assert (await late.next())["errors"] == ["$.vessels: the fleet does not fit in this universe"]


@ensureDeferred
async def test_sparring_sends_a_house_bot_to_a_team_that_waits_alone(serve):
    server = await serve("[server]\nsparring = true")
    (ant,) = await server.enlist("Ants")
    await server.advance(14.9)
    assert await ant.drain() == []
    await server.advance(0.1)
    assert await ant.drain() == [{"type": "start_battle"}]
    await server.advance(300)
    await ant.expect("end")
    assert (await server.api("GET", "/api/matches"))[0]["winner"] == "house:hunter"
