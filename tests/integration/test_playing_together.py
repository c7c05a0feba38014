"""Private rooms, a creator's powers, rematches, and leaving a match that is lost."""

import pytest
from pytest_twisted import ensureDeferred

from tests.support.server import EMPTY_SPACE

BOOM = {"vessel": 1, "command": {"type": "autodestruction"}}
ONE_VESSEL = [[1, 1, 1, 1]]


def seats(client):
    return {one["name"]: one["team"] for one in client.last("match.stateChanged")["match"]["players"]}


@ensureDeferred
async def test_only_those_who_are_given_its_id_find_a_private_room(server):
    ada, bob, stranger = [await server.login(name) for name in ("ada", "bob", "stranger")]
    await stranger.do("lobby.watch")
    room = (await ada.do("match.create", mode="duel", private=True))["match"]
    await server.restart()
    ada, bob, stranger = (
        await server.login("ada", token=ada.token),
        await server.login("bob"),
        await server.login("eve"),
    )
    await stranger.do("lobby.watch")
    assert (await stranger.do("match.quick", mode="duel"))["match"] != room
    assert (await (await server.dial()).do("match.peek", match=room))["mode"] == "duel"
    await bob.do("match.join", match=room)
    await server.advance(1)
    await stranger.drain()
    assert room not in str(stranger.heard)
    assert list(seats(bob)) == ["ada", "bob"]


@ensureDeferred
async def test_a_creator_removes_a_bot_or_a_player_who_then_stays_out(server):
    room, (ada, bob) = await server.room("blitz", "ada", "bob", start=False)
    await ada.do("match.addBot", bot="drifter")
    assert await bob.refusal("match.remove", player="ada") == "not_creator"
    for name in ("house:drifter", "bob"):
        await ada.do("match.remove", player=name)
    assert (list(seats(ada)), server.lobby.house.at_work) == (["ada"], {})
    assert await bob.expect("match.closed") == {"type": "match.closed", "match": room, "reason": "removed"}
    assert await bob.refusal("match.join", match=room) == "removed"
    assert (await bob.do("match.quick", mode="blitz"))["match"] != room


@pytest.mark.parametrize(("asked", "filled"), [(10, 10), (128, 16)])
@ensureDeferred
async def test_one_request_fills_a_room_of_any_size_so_that_it_can_start(server, asked, filled):
    _, (ada,) = await server.room("arena", "ada", start=False, seats=asked)
    assert await ada.refusal("match.fill", bot="nobody") == "unknown_bot"
    await ada.do("match.fill")
    await ada.do("match.start")
    assert len(seats(ada)) == filled


@ensureDeferred
async def test_the_same_people_are_in_their_rematch_after_one_request_each(server):
    match, (ada, bob) = await server.room("duo", "ada", "bob", start=False)
    await bob.do("match.setFleet", fleet=ONE_VESSEL)
    await ada.do("match.assign", player="bob", team="red")
    await ada.do("match.fill", bot="drifter")
    await ada.do("match.start")
    before = seats(ada)
    assert await ada.refusal("match.rematch", match=match) == "already_playing"
    for player in (ada, bob):
        await player.do("match.surrender")
    await server.advance(10)
    await ada.expect("match.ended")

    room = (await bob.do("match.rematch", match=match))["match"]
    assert await ada.expect("match.rematchOffered", match=match, room=room, by="bob")
    assert bob.last("match.stateChanged")["match"]["awaited"] == ["ada"]
    stranger = await server.login("stranger")
    assert await stranger.refusal("match.rematch", match=match) == "unknown_match"
    assert (await stranger.do("match.quick", mode="duo"))["match"] != room
    assert (await ada.do("match.rematch", match=match))["match"] == room
    record = server.match(room).record
    assert (record.waiting, seats(ada), record.seat("bob").fleet) == (False, before, [(1, 1, 1, 1)])


@pytest.mark.parametrize("first", [[], ["match.leave"], ["match.surrender"]])
@ensureDeferred
async def test_a_beaten_player_plays_again_at_once_and_keeps_their_place(serve, first):
    server = await serve(EMPTY_SPACE)
    match, (ada, bob, cy) = await server.room("blitz", "ada", "bob", "cy", start=False, seats=3)
    for player in (ada, bob, cy):
        await player.do("match.setFleet", fleet=ONE_VESSEL)
    await ada.do("match.start")
    await server.advance(3)

    async def blow_up(player):
        player.send("vessel.command", **BOOM)
        await player.drain()
        await server.advance(0.3)

    await cy.do("match.surrender")
    await blow_up(ada)
    for request in first:
        await ada.do(request)
    assert (await ada.do("match.create", mode="blitz"))["match"] != match
    await server.advance(4)
    result = (await bob.expect("match.ended"))["result"]
    assert [team["name"] for team in result["teams"]] == ["bob", "ada", "cy"]


@ensureDeferred
async def test_a_beaten_player_may_go_while_the_others_fight_on(serve):
    server = await serve(EMPTY_SPACE)
    match, (ada, *_) = await server.room("blitz", "ada", "bob", "cy", seats=3, fleet=ONE_VESSEL)
    await server.advance(3)
    ada.send("vessel.command", **BOOM)
    await ada.drain()
    await server.advance(0.3)
    await ada.do("match.quick", mode="blitz")
    record = server.match(match).record
    assert (record.state, record.seat("ada").status) == ("ROUND_ONGOING", "playing")
