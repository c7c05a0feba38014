"""A match by turns over real sockets."""

from pytest_twisted import ensureDeferred

SHORT_CLOCKS = """
[modes.tactics]
countdown_seconds = 0
intermission_seconds = 0
personal_seconds = 10
idle_seconds = 2
takeover_seconds = 0.5
offline_penalty_seconds = 3
"""


async def start(server, *names):
    """The players, in their order of play."""
    players = {name: await server.login(name) for name in names}
    creator, *guests = players.values()
    match = (await creator.do("match.create", mode="tactics", seats=len(names), fleet=[[3, 1, 0, 1]]))["match"]
    for guest in guests:
        await guest.do("match.join", match=match, fleet=[[3, 1, 0, 1]])
    watcher = await server.dial()
    await watcher.do("spectate.join", match=match)
    await creator.do("match.start")
    await server.advance(0)
    await watcher.expect("turn.changed", cause="started")
    return match, watcher, [players[name] for name in server.match(match).record.turns.order]


@ensureDeferred
async def test_one_player_goes_silent_and_another_drops_and_returns(serve):
    server = await serve(SHORT_CLOCKS)
    match, watcher, (steady, silent, flaky) = await start(server, "ada", "bob", "cy")

    async def after(seconds, cause):
        await server.advance(seconds)
        turn = (await watcher.expect("turn.changed", cause=cause))["turn"]
        return turn["player"], turn["phase"], [turn["clocksMs"][one.name] for one in (steady, silent, flaky)]

    async def play_turn(player):
        await player.do("turn.reinforce", vessel=1, kind="energy", amount=3)
        await player.do("turn.end")

    await flaky.hang_up()
    await server.until(lambda: not server.match(match).record.seat(flaky.name).connected)
    assert await silent.refusal("turn.deploy", vessel=1, position=[0, 0]) == "not_your_turn"
    await steady.do("turn.deploy", vessel=1, position=[1, 2])
    assert await after(2, "idle") == (flaky.name, "DEPLOYMENT", [10_000, 8000, 10_000])
    assert await after(0.5, "offline") == (steady.name, "REINFORCEMENT", [10_000, 8000, 7000])

    flaky = await server.login(flaky.name, token=flaky.token)
    snapshot = flaky.last("match.stateChanged")
    assert snapshot["match"]["turn"]["clocksMs"][flaky.name] == 7000
    assert snapshot["you"]["zone"] == {"centre": [0, 0], "radius": 5}
    for left in (6000, 4000, 2000, 0):
        await play_turn(steady)
        assert await after(2, "idle") == (flaky.name, "REINFORCEMENT", [10_000, left, 7000])
        await play_turn(flaky)

    await silent.hang_up()
    await server.until(lambda: not server.match(match).record.seat(silent.name).connected)
    silent = await server.login(silent.name, token=silent.token)
    assert "match" not in silent.last("ok")
    assert await silent.refusal("match.join", match=match) == "clock_spent"

    await flaky.do("match.surrender")
    await server.advance(60)
    result = (await steady.expect("match.ended"))["result"]
    assert (result["ending"], [team["name"] for team in result["teams"]]) == (
        "time",
        [steady.name, silent.name, flaky.name],
    )
    assert await server.api("GET", f"/api/matches/{match}") == result


@ensureDeferred
async def test_a_restart_keeps_the_turn_and_charges_no_clock(serve):
    server = await serve(SHORT_CLOCKS)
    _, _, (first, second) = await start(server, "ada", "bob")
    await first.do("turn.deploy", vessel=1, position=[1, 2])
    await server.advance(1.5)
    await server.restart(downtime=500)
    first, second = [await server.login(one.name, token=one.token) for one in (first, second)]
    turn = (await first.expect("turn.changed", cause="resumed"))["turn"]
    assert (turn["player"], turn["idleLeftMs"], turn["clocksMs"][second.name]) == (second.name, 500, 8500)
    assert first.last("match.stateChanged")["you"]["vessels"][0]["position"] == [1, 2]
