"""Races for seats, quick match and play again."""

from collections import Counter

from pytest_twisted import ensureDeferred
from twisted.internet.defer import Deferred, gatherResults


def all_at_once(coroutines):
    return gatherResults([Deferred.fromCoroutine(coroutine) for coroutine in coroutines])


def view(player):
    return player.last("match.stateChanged")["match"]


@ensureDeferred
async def test_fifty_race_for_one_seat(server):
    match, _ = await server.room("duel", "host", start=False)
    racers = await all_at_once(server.login(f"racer{n}") for n in range(50))
    codes = await all_at_once(racer.refusal("match.join", match=match) for racer in racers)
    assert Counter(codes) == {None: 1, "full": 49}


@ensureDeferred
async def test_forty_quick_matches_start_ten_duos_without_bots(server):
    players = await all_at_once(server.login(f"player{n}") for n in range(40))
    answers = await all_at_once(player.do("match.quick", mode="duo") for player in players)
    assert list(Counter(answer["match"] for answer in answers).values()) == [4] * 10
    await server.advance(3)
    for player in players:
        await player.expect("round.started")
        assert not any(other["bot"] for other in view(player)["players"])


@ensureDeferred
async def test_a_quick_room_starts_with_bots_ten_seconds_after_its_first_player(server):
    await server.advance(100)
    ada, bob = await server.login("ada"), await server.login("bob")
    await ada.do("match.quick", mode="duo")
    assert (view(ada)["creator"], view(ada)["leftMs"]) == ("ada", 10_000)
    await server.advance(9.9)
    await bob.do("match.quick", mode="duo")
    await ada.do("match.assign", player="bob", team="red")
    await server.advance(0.1)
    await ada.drain()
    assert view(ada)["state"] == "ROUND_STARTING"
    teams = {player["name"]: player["team"] for player in view(ada)["players"]}
    assert teams == {"ada": "red", "bob": "red", "house:cadet": "blue", "house:cadet-2": "blue"}
    assert [room.players for room in server.lobby.listing.rooms.values() if room.mode == "duo"][1:] == [[]]


@ensureDeferred
async def test_quick_match_prefers_a_human_who_is_online_and_opens_a_room_last(serve):
    server = await serve("[server]\nhouse_rooms = false")
    robot = await server.login("robot", bot=True)
    robots = (await robot.do("match.create", mode="duel"))["match"]
    _, (absent,) = await server.room("duel", "absent", start=False)
    await server.room("blitz", "other", start=False)
    humans, _ = await server.room("duel", "human", start=False)
    await absent.hang_up()
    await server.until(lambda: "absent" not in server.lobby.logins.online)
    known = set(server.lobby.listing.rooms)
    found = [(await (await server.login(name)).do("match.quick", mode="duel"))["match"] for name in "abcd"]
    assert found[:2] == [humans, robots]
    assert found[2] == found[3] not in known


@ensureDeferred
async def test_play_again_after_a_surrender_while_the_first_match_goes_on(server):
    first, (ada, bob, _) = await server.room("blitz", "ada", "bob", "cyd", seats=3)
    await server.advance(3)
    await ada.do("match.surrender")
    second = (await ada.do("match.create", mode="blitz", seats=view(ada)["seats"]))["match"]
    await ada.do("match.addBot")
    await ada.do("match.addBot")
    await ada.do("match.start")
    assert (view(ada)["id"], view(ada)["state"], view(ada)["seats"]) == (second, "ROUND_STARTING", 3)
    await bob.do("match.surrender")
    await server.advance(3.1)
    assert (await bob.expect("match.ended"))["result"].items() >= {"id": first, "winner": "cyd"}.items()
    assert "match.ended" not in {message["type"] for message in await ada.drain()}
