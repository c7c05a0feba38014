"""The classic protocol's life cycle, over real sockets."""

from pytest_twisted import ensureDeferred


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
