"""Rooms, rounds and spectators."""

import jsonschema
import pytest
from pytest_twisted import ensureDeferred

from tests.support.server import EMPTY_SPACE

TOLD = ("match.stateChanged", "spectate.stateChanged", "round.started", "round.ended", "match.ended")


def story(messages):
    return [one["match"]["state"] if "match" in one else one["type"] for one in messages if one["type"] in TOLD]


def players(client):
    return {player["name"]: player for player in client.last("match.stateChanged")["match"]["players"]}


async def blow_up(*clients):
    for client in clients:
        for vessel in client.last("match.stateChanged")["you"]["vessels"]:
            client.send("vessel.command", vessel=vessel["number"], command={"type": "autodestruction"})
        await client.drain()


@ensureDeferred
async def test_a_duo_of_four_clients_to_its_end(serve):
    server = await serve(EMPTY_SPACE + "blast_damage = 0")
    match, four = await server.room("duo", "ada", "bob", "cyd", "dee", start=False)
    ada, bob, cyd, dee = four
    watcher = await server.dial()
    await watcher.do("spectate.join", match=match)
    assert [player["team"] for player in players(ada).values()] == ["red", "blue", "red", "blue"]
    marks = {client: len(client.heard) for client in [*four, watcher]}

    await ada.do("match.start")
    assert story(ada.news) == ["ROUND_STARTING"]
    spawns = ada.last("match.stateChanged")["you"]["vessels"]
    for losers in [(bob, dee), (ada, cyd), (bob, dee), (bob, dee)]:
        await server.advance(3)
        await ada.drain()
        assert ada.last("match.stateChanged")["you"]["vessels"] == spawns
        await blow_up(*losers)
        await server.advance(0.1)
        assert await ada.refusal("vessel.command", vessel=1, command={"type": "scan_radar"}) == "wrong_state"
        await server.advance(3)

    one_round = ["ROUND_STARTING", "ROUND_ONGOING", "round.started", "ROUND_ENDING", "round.ended"]
    stored = await server.api("GET", f"/api/matches/{match}")
    schema = jsonschema.Draft202012Validator({"$ref": "#/$defs/ServerMessage", **await schema_of(server)})
    for client, mark in marks.items():
        await client.drain()
        assert story(client.heard[mark:]) == one_round * 4 + ["MATCH_ENDED", "match.ended"]
        ends = [(one["roundNumber"], one["winner"]) for one in client.heard if one["type"] == "round.ended"]
        assert ends == [(1, "red"), (2, "blue"), (3, "red"), (4, "red")]
        assert client.last("match.ended")["result"] == stored
        for message in {message["type"]: message for message in client.heard}.values():
            schema.validate(message)
    assert stored["teams"] == [{"name": "red", "score": 3, "rank": 1}, {"name": "blue", "score": 1, "rank": 2}]
    assert [player["stats"]["losses"] for player in stored["players"]] == [3, 9, 3, 9]


async def schema_of(server):
    return {"$defs": (await server.api("GET", "/api/schema"))["$defs"]}


@ensureDeferred
async def test_a_duo_starts_only_when_full_even_and_connected_and_for_its_creator(server):
    match, (ada, bob, _) = await server.room("duo", "ada", "bob", "cyd", start=False)
    assert await ada.refusal("match.start") == "not_ready"
    dee = await server.login("dee")
    await dee.do("match.join", match=match)
    await ada.do("match.assign", player="bob", team="red")
    assert (await ada.ask("match.start"))["message"] == "the teams are not even"
    await ada.do("match.assign", player="cyd", team="blue")
    await dee.hang_up()
    await ada.expect("match.stateChanged")
    assert (await ada.ask("match.start"))["message"] == "offline: dee"
    await server.login("dee", token=dee.token)
    for request, fields in [("start", {}), ("addBot", {}), ("assign", {"player": "ada", "team": "blue"})]:
        assert await bob.refusal(f"match.{request}", **fields) == "not_creator"
    await ada.do("match.start")


@ensureDeferred
async def test_each_refusal_has_its_code_and_changes_nothing(server):
    started, _ = await server.room("duel", "one", "two")
    full, (creator, _) = await server.room("duel", "three", "four", start=False)
    stranger, ada = await server.dial(), await server.login("ada")
    before = dict(server.lobby.listing.rooms)
    cases = [
        (stranger, "match.create", {"mode": "duel"}, "not_logged_in"),
        (stranger, "vessel.command", {"vessel": 1, "command": {"type": "scan_radar"}}, "not_logged_in"),
        (stranger, "login", {"name": "ada"}, "name_taken"),
        (stranger, "spectate.join", {"match": "none"}, "unknown_match"),
        (ada, "match.create", {"mode": "chess"}, "unknown_mode"),
        (ada, "match.quick", {"mode": "chess"}, "unknown_mode"),
        (ada, "match.create", {"mode": "duo", "seats": 3}, "invalid_seats"),
        (ada, "match.create", {"mode": "duo", "fleet": [[9, 7, 0, 0]]}, "invalid_fleet"),
        (ada, "match.quick", {"mode": "duel", "fleet": []}, "invalid_fleet"),
        (ada, "match.join", {"match": "none"}, "unknown_match"),
        (ada, "match.join", {"match": full}, "full"),
        (ada, "match.join", {"match": started}, "already_started"),
        (ada, "match.leave", {}, "not_in_match"),
        (creator, "match.create", {"mode": "duel"}, "already_playing"),
        (creator, "match.quick", {"mode": "duel"}, "already_playing"),
        (creator, "match.join", {"match": full}, "already_playing"),
        (creator, "match.setFleet", {"fleet": [[9, 9, 9, 9]]}, "invalid_fleet"),
        (creator, "match.addBot", {}, "full"),
        (creator, "match.addBot", {"bot": "deep-blue"}, "unknown_bot"),
        (creator, "match.assign", {"player": "four", "team": "red"}, "unknown_team"),
    ]
    for client, kind, fields, code in cases:
        assert (kind, await client.refusal(kind, **fields), client.news) == (kind, code, [])
    assert server.lobby.listing.rooms == before


@ensureDeferred
async def test_vessel_events_come_in_numbered_batches(serve):
    server = await serve(EMPTY_SPACE + '[modes.duel]\ntiming = "arrival"\nstart_energy = 100')
    _, (ada, _) = await server.room("duel", "ada", "bob", fleet=[[1, 0, 0, 0]])
    await server.advance(3)
    await ada.expect("round.started")
    (x, y) = ada.last("match.stateChanged")["you"]["vessels"][0]["position"]
    ada.send("vessel.command", vessel=1, command={"type": "scan_radar"})
    scan = {"type": "vessel.events", "vessel": 1, "seq": 1, "hp": 21, "energy": 95, "position": [x, y], "events": []}
    assert await ada.drain() == [scan | {"scanned": True}]
    ada.send("vessel.command", vessel=1, command={"type": "move", "direction": [3, 0]})
    assert await ada.refusal("vessel.command", vessel=2, command={"type": "scan_radar"}) == "unknown_vessel"
    await server.advance(0.1)
    moved = [{"type": "passive_scan", "what": "move", "vessel": "ada:1", "movement": [3, 0]}]
    assert await ada.drain() == [scan | {"seq": 2, "energy": 94.4, "position": [x + 3, y], "events": moved}]
    ada.send("vessel.command", vessel=1, command={"type": "autodestruction"})
    assert await ada.refusal("vessel.command", vessel=1, command={"type": "scan_radar"}) == "destroyed"


@ensureDeferred
async def test_answers_keep_their_order_across_a_save(server):
    ada = await server.login("ada")
    requests = [("create", {"mode": "duel"}), ("addBot", {}), ("start", {}), ("surrender", {})]
    for ref, (kind, fields) in enumerate(requests):
        ada.send(f"match.{kind}", ref=ref, **fields)
    heard = [
        one["ref"] if "ref" in one else one["match"]["state"] for one in await ada.drain() if {"ref", "match"} & {*one}
    ]
    assert heard == ["MATCH_STARTING", 0, "MATCH_STARTING", 1, "ROUND_STARTING", 2, "ROUND_STARTING", 3]


@ensureDeferred
async def test_a_creator_who_leaves_hands_the_room_on_and_the_last_one_closes_it(server):
    match, (ada, bob, cyd) = await server.room("blitz", "ada", "bob", "cyd", start=False)
    await ada.do("match.addBot", bot="ace")
    await ada.do("match.leave")
    await bob.drain()
    assert bob.last("match.stateChanged")["match"]["creator"] == "bob"
    await cyd.hang_up()
    await bob.expect("match.stateChanged")
    await server.advance(59.9)
    assert await bob.drain() == []
    await server.advance(0.1)
    await bob.drain()
    assert list(players(bob)) == ["bob", "house:ace"]
    await bob.do("match.leave")
    assert await ada.refusal("match.join", match=match) == "unknown_match"


@ensureDeferred
async def test_a_full_room_whose_creator_does_nothing_gets_a_new_one(server):
    _, (ada, bob) = await server.room("duel", "ada", "bob", start=False)
    await server.advance(59)
    await ada.do("match.setFleet", fleet=[[1, 1, 1, 1]])
    await server.advance(59)
    assert await bob.refusal("match.start") == "not_creator"
    await server.advance(1)
    await bob.do("match.start")


@ensureDeferred
async def test_a_player_drops_comes_back_leaves_and_takes_the_seat_back(server):
    match, (ada, bob) = await server.room("duel", "ada", "bob")
    await server.advance(3)
    await bob.hang_up()
    await ada.expect("round.started")
    await ada.expect("match.stateChanged")
    assert players(ada)["bob"].items() >= {"connected": False, "status": "playing", "hp": 205}.items()
    back = await server.dial()
    assert (await back.do("login", name="bob", token=bob.token))["match"] == match
    assert story(back.news) == ["ROUND_ONGOING"]
    await back.do("match.leave")
    await ada.drain()
    assert players(ada)["bob"]["status"] == "left"
    await back.do("match.join", match=match)
    assert players(back)["bob"].items() >= {"connected": True, "status": "playing"}.items()


@ensureDeferred
async def test_entering_another_match_surrenders_a_seat_that_was_left(server):
    _, (ada, bob) = await server.room("duel", "ada", "bob")
    await server.advance(3)
    await bob.do("match.leave")
    await bob.do("match.create", mode="duo")
    await server.advance(3.1)
    result = (await ada.expect("match.ended"))["result"]
    assert (result["winner"], result["ending"]) == ("ada", "surrender")
    assert await bob.drain() == []


@pytest.mark.parametrize("old_closes_first", [True, False])
@ensureDeferred
async def test_a_seat_has_one_owner_whichever_comes_first(server, old_closes_first):
    match, (ada, old) = await server.room("duel", "ada", "bob")
    thief = await server.dial()
    for token in (None, ada.token):
        assert await thief.refusal("login", name="bob", token=token) == "name_taken"
    assert await old.drain() == await ada.drain() == []
    if old_closes_first:
        await old.hang_up()
        await ada.expect("match.stateChanged")
        assert await thief.refusal("login", name="bob") == "name_taken"
    new = await server.login("bob", token=old.token)
    if not old_closes_first:
        assert await old.close_reason() == "Disconnected by another pilot"
        await old.lost
    await server.advance(3)
    await new.expect("round.started")
    assert players(new)["bob"]["connected"]
    assert len(server.match(match)._news.links) == 2


@ensureDeferred
async def test_the_two_protocols_share_names_and_the_arena(server):
    ada = await server.login("ada")
    await ada.do("match.quick", mode="arena")
    (ant,) = await server.enlist("Ants")
    assert await (await server.dial()).refusal("login", name="Ants") == "name_taken"
    impostor = await server.dial()
    impostor.send("start", team="ada", vessels=[[1] * 4])
    assert await impostor.close_reason() == "Team name in use"
    await server.advance(5)
    await ada.do("match.surrender")
    await server.advance(0.1)
    await ant.expect("won")


@ensureDeferred
async def test_the_lobby_is_watched_without_a_login(server):
    watcher = await server.dial()
    await watcher.do("lobby.watch")
    (lobby,) = watcher.news
    modes = ["arena", "league", "duel", "duo", "blitz", "tactics"]
    assert [mode["name"] for mode in lobby["modes"]] == [room["mode"] for room in lobby["rooms"]] == modes
    match, _ = await server.room("duel", "ada", "bob", start=False)
    await server.advance(0.1)
    (changed,) = await watcher.drain()
    assert changed["rooms"][-1].items() >= {"id": match, "creator": "ada", "players": ["ada", "bob"]}.items()


@ensureDeferred
async def test_a_spectator_gets_the_world_once_then_a_frame_each_tick(server):
    watcher = await server.dial()
    match = (await watcher.do("match.exhibition", mode="duel"))["match"]
    assert (await watcher.do("match.exhibition", mode="duel"))["match"] == match
    await server.advance(3)
    await watcher.do("spectate.join", match=match)
    assert [message["type"] for message in watcher.news] == ["spectate.stateChanged", "spectate.world"]
    await server.advance(0.5)
    assert [one["ms"] for one in await watcher.drain() if one["type"] == "spectate.frame"] == [*range(3100, 3600, 100)]
    await watcher.do("spectate.leave")
    await server.advance(1000)
    assert await watcher.drain() == []
    assert (await server.api("GET", f"/api/matches/{match}"))["ending"] != "abandoned"


@ensureDeferred
async def test_a_mode_from_the_settings(serve):
    server = await serve(
        '[modes.cube]\nlike = "duel"\nsize = [9, 9, 9]\nround_seconds = 0.5\nmax_rounds = 1\ntie = "all"'
    )
    _, (ada, _) = await server.room("cube", "ada", "bob")
    await server.advance(6.5)
    result = (await ada.expect("match.ended"))["result"]
    assert (result["size"], result["winner"], [team["score"] for team in result["teams"]]) == ([9] * 3, None, [1, 1])
