"""A seat has an owner: reading, relaunching or a second laptop never loses a game."""

import json

import pytest
from pytest_twisted import ensureDeferred

from tests.support.server import EMPTY_SPACE, FLEET

ELSEWHERE = "127.0.0.2"


async def cup(serve, keys=True):
    server = await serve(EMPTY_SPACE)
    if keys:
        await server.api("POST", "/api/admin/keys/add", {"names": ["Ann", "Ben"]})
    await server.api(
        "POST", "/api/admin/tournaments/create", {"name": "cup", "format": "knockout", "teams": ["Ann", "Ben"]}
    )
    await server.api("POST", "/api/admin/tournaments/start", {"name": "cup"})
    return server


async def seated(server, name, **fields):
    player = await server.login(name, bot=True, **fields)
    player.match = (await player.do("match.quick", mode="arena"))["match"]
    return player


async def endings(server):
    return [match["ending"] for match in await server.api("GET", "/api/matches")]


@pytest.mark.parametrize("restart", [False, True])
@ensureDeferred
async def test_a_second_start_in_an_official_game_gives_the_same_ids_and_play_goes_on(serve, restart):
    server = await cup(serve)
    (ann,), (ben,) = await server.enlist("Ann"), await server.enlist("Ben")
    await server.advance(1)
    if restart:
        await server.restart()
        (ben,) = await server.enlist("Ben")
    (relaunched,) = await server.enlist("Ann", [[9, 9, 0, 0], [1, 1, 1, 1]], source=ELSEWHERE)
    assert (relaunched.id, relaunched.stats["stats"]) == (ann.id, FLEET[0])
    await server.advance(1)
    await relaunched.expect("start_battle")
    ben.send("autodestruction")
    await ben.close_reason()
    await server.advance(1)
    await relaunched.expect("won")
    assert await endings(server) == ["elimination"]


@ensureDeferred
async def test_with_keys_off_a_name_alone_gains_no_official_seat(serve):
    server = await cup(serve, keys=False)
    (ann,), _ = await server.enlist("Ann"), await server.enlist("Ben")
    await server.advance(1)

    async def refusal(source):
        thief = await server.dial(source=source)
        thief.send("start", team="ann", vessels=FLEET)
        return await thief.close_reason()

    assert await refusal("127.0.0.1") == "Team name in use"
    await ann.hang_up()
    await server.until(lambda: not server.lobby.registry.seat_of["Ann"].connected)
    assert await refusal(ELSEWHERE) == "Team name in use"
    assert (await server.register("Ann"), await endings(server)) == ([ann.id], [])


@ensureDeferred
async def test_with_keys_off_a_relaunched_bot_gets_its_official_seat_back_from_its_own_address(serve):
    server = await cup(serve, keys=False)
    ann, _ = await seated(server, "Ann"), await seated(server, "Ben")
    await server.advance(1)
    assert await (await server.dial()).refusal("login", name="Ann") == "name_taken"
    await ann.hang_up()
    await server.until(lambda: "Ann" not in server.lobby.logins.online)
    assert await (await server.dial(source=ELSEWHERE)).refusal("login", name="Ann") == "name_taken"
    assert (await (await server.dial()).do("login", name="Ann"))["match"] == ann.match


@ensureDeferred
async def test_no_way_into_another_match_surrenders_an_official_game(serve):
    server = await cup(serve)
    ann, _ = await seated(server, "Ann"), await seated(server, "Ben")
    await server.advance(1)
    await ann.do("match.leave")
    assert await ann.refusal("match.create", mode="duel") == "already_playing"
    classic = await server.dial()
    classic.send("start", team="Ann", key=server.keys["Ann"], vessels=FLEET)
    assert await classic.close_reason() == "Team name in use"
    assert (await ann.do("match.quick", mode="duel"))["match"] == ann.match
    assert (await seated(server, "Ann")).match == ann.match
    assert (server.match(ann.match).record.seat("Ann").connected, await endings(server)) == (True, [])


@ensureDeferred
async def test_the_organiser_sees_two_machines_fight_over_a_seat_for_as_long_as_they_do(serve):
    server = await cup(serve)
    fleet = [[1, 1, 1, 1]] * 4
    await server.enlist("Ann", fleet), await server.enlist("Ben")
    await server.advance(1)
    await server.enlist("Ann", fleet, source=ELSEWHERE)
    assert (await server.api("GET", "/api/admin/overview"))["fights"] == []
    await server.enlist("Ann", fleet)
    overview = await server.api("GET", "/api/admin/overview")
    assert [(one["team"], one["addresses"]) for one in overview["fights"]] == [("Ann", ["127.0.0.1", ELSEWHERE])]
    assert ["fight over the seat of Ann" in alert for alert in overview["alerts"]] == [True]
    await server.advance(31)
    overview = await server.api("GET", "/api/admin/overview")
    assert overview["fights"] == overview["alerts"] == []


@ensureDeferred
async def test_a_login_can_decline_to_take_over_from_anyone_but_itself(serve):
    server = await cup(serve)
    bot, _ = await seated(server, "Ann", pilot="tab-1"), await server.enlist("Ben")
    await server.advance(1)
    for name in ("Ann", "Ben"):
        tab = await server.dial()
        assert await tab.refusal("login", name=name, key=server.keys[name], takeOver=False, pilot="tab-2") == "in_use"
    await bot.do("lobby.watch")
    await server.login("Ann", takeOver=False, pilot="tab-1")
    assert await bot.close_reason() == "Disconnected by another pilot"


@pytest.mark.parametrize("change", ["rotate", "edit while down"])
@ensureDeferred
async def test_what_an_old_key_registered_goes_with_it(serve, change):
    server = await cup(serve)
    await server.enlist("Ann", [[0, 0, 0, 0]])
    if change == "rotate":
        await server.api("POST", "/api/admin/keys/rotate", {"names": ["Ann"]})
    else:
        await server.stop()
        path = server.state_dir / "keys.json"
        path.write_text(json.dumps(json.loads(path.read_text()) | {"Ann": {"key": "new"}}))
        await server.start()
    await server.enlist("Ben")
    await server.advance(10)
    ann = await seated(server, "Ann")
    record = server.match(ann.match).record
    assert (record.waiting, len(record.seat("Ann").fleet)) == (False, 5)


@ensureDeferred
async def test_a_game_that_an_old_key_began_is_played_again(serve):
    server = await cup(serve)
    await server.enlist("Ann"), await server.enlist("Ben")
    await server.advance(1)
    await server.api("POST", "/api/admin/keys/rotate", {"names": ["Ann"]})
    await server.advance(1)
    assert await endings(server) == ["aborted"]
    assert server.match((await seated(server, "Ann")).match).record.label == "cup"


@ensureDeferred
async def test_a_team_can_replace_its_waiting_fleet_on_either_protocol(serve):
    server = await cup(serve)
    (pilot,) = await server.enlist("Ann")
    ann = await seated(server, "Ann")
    assert await pilot.close_reason() == "Vessel destroyed"
    await ann.do("match.quick", mode="arena", fleet=[[2, 2, 2, 2]])
    assert [one["you"]["vessels"][0]["stats"] for one in ann.news][-1] == [2, 2, 2, 2]
    (pilot,) = await server.enlist("Ann")
    assert (await ann.expect("match.closed"))["reason"] == "replaced"
    await ann.do("match.leave")
    assert (await pilot.close_reason(), server.match(ann.match).record.seats) == ("Vessel destroyed", [])


@ensureDeferred
async def test_a_team_logs_in_with_its_name_as_the_card_shows_it(server):
    added = await server.api("POST", "/api/admin/keys/import", {"text": "Zoe\u0301 Crew\nZed  Two"})
    zoe = await server.dial()
    assert (await zoe.do("login", name="zoé crew", key=added["Zoé Crew"]))["name"] == "Zoé Crew"
    zed = await server.dial()
    zed.send("start", team="Zed\u00a0 Two", key=added["Zed Two"], vessels=FLEET)
    assert (await zed.expect("new_vessels"))["vessels"][0].startswith("Zed Two:1:")


@ensureDeferred
async def test_with_keys_off_names_that_look_alike_are_one_team(server):
    ada = await server.login("Ada")
    assert await (await server.dial()).refusal("login", name="a\u200bda ") == "name_taken"
    assert (await (await server.dial()).do("login", name="ADA", token=ada.token))["name"] == "Ada"
    for name in ("house/hunter", " \u200b"):
        impostor = await server.dial()
        impostor.send("login", name=name)
        assert await impostor.close_reason() == "Invalid message"


@ensureDeferred
async def test_the_runners_key_opens_no_ordinary_login_or_view(serve):
    server = await cup(serve)
    (key,) = (await server.api("POST", "/api/admin/keys/runner")).values()
    game = next(match.id for match in server.lobby.registry.matches.values() if match.record.label)
    runner = await server.dial()
    assert await runner.refusal("login", name="Ann", key=key) == "invalid_key"
    assert await runner.refusal("login", name="Ann", key=key, match=game) == "unknown_match"
    assert await runner.refusal("login", name="Ann", key=server.keys["Ann"], match=game) == "invalid_key"
    assert await runner.refusal("spectate.join", match=game, key=key) == "invalid_key"
    assert (await server.http("GET", "/api/admin/keys", key=key))[0] == 401


@ensureDeferred
async def test_a_waiting_game_is_previewed_and_paused_through_the_api(serve):
    server = await cup(serve)
    game = (await seated(server, "Ben")).match
    preview = await server.api("GET", f"/api/admin/matches/{game}/start")
    assert [preview[field] for field in ("outcome", "absent", "winner", "lastGame")] == [
        "forfeit",
        ["Ann"],
        "Ben",
        True,
    ]
    await server.api("POST", f"/api/admin/matches/{game}/pause")
    await server.advance(500)
    assert await endings(server) == []
