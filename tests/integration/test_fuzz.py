"""Junk from pilots, players and strangers never meets a fault in the server: the `logged` fixture would fail."""

import json
from random import Random

import pytest
from pytest_twisted import ensureDeferred

from marabunta.protocol.codec import InvalidJson, decode
from marabunta.protocol.values import InvalidMessage
from tests.support.junk import junk_message


def well_formed(random):
    while True:
        try:
            decode(text := junk_message(random))
        except (InvalidJson, InvalidMessage):
            continue
        return json.loads(text)


@pytest.mark.parametrize("seed", range(2))
@ensureDeferred
async def test_well_formed_junk(serve, seed):
    random = Random(seed)
    server = await serve("[rules]\nenergy_per_tick = 100\npenalty_damage = 0\nmax_asteroids = 50")
    (bystander,), _ = await server.battle(Ants=[[9, 0, 0, 0]], Bees=[[9, 0, 0, 0]])

    async def pilot():
        server.lobby.reserved.reserve([team := f"t{random.random()}", "house:drifter"])
        (client,) = await server.enlist(team)
        server.lobby.house.seat(server.lobby.registry.place_of[server.lobby.registry.seat_of[team]], "drifter")
        return client

    async def player():
        client = await server.login(f"p{random.random()}")
        await client.do("match.create", mode=random.choice(["duel", "tactics"]), seats=2)
        await client.do("match.addBot", bot="drifter")
        await client.do("match.start")
        await server.advance(3)
        return client

    for _ in range(40):
        client = await random.choice([pilot, player, server.dial])()
        for _ in range(20):
            message = well_formed(random)
            # Most messages in the other protocol would only close the connection.
            while ("." in message["type"]) != hasattr(client, "token") and random.random() < 0.97:
                message = well_formed(random)
            if message["type"] in ("config_universe", "tournament"):
                message["key"] = server.keys["admin"]
            client.send_text(json.dumps(message))
            client.send("ping", n="junk")
            while (answer := await client.next())["type"] != "closed" and answer.get("n") != "junk":
                pass
            if answer["type"] == "closed":
                assert answer["code"] == 1000, answer
                break
        await server.advance(0.1)
    assert await bystander.drain() == []
