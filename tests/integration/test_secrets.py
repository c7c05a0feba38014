"""With keys on, nothing that is hidden reaches a rival or a visitor."""

import json
from random import Random

import pytest
from pytest_twisted import ensureDeferred

from marabunta.lobby import registry

BLIND = "[server]\nneed_keys = true\n[rules]\nmax_asteroids = 0\nmax_resources = 0\n[modes.duel]\nsize = [4000, 4000]\n"
BLIND += "start_energy = 100\n[modes.tactics]\nsize = [4000, 4000]\n"
PUBLIC_PATHS = ["/api/server", "/api/matches", "/api/matches/{}", "/api/matches/{}/replay", "/api/standings"]


async def overheard(server, mode, secret):
    """What a rival and a visitor get while `ada`, far out of radar range, plays as `secret` has it."""
    await server.api("POST", "/api/admin/keys/add", {"names": ["ada", "eve"]})
    visitor, ada, eve = await server.dial(), await server.login("ada"), await server.login("eve")
    await visitor.do("lobby.watch")
    fleet = [[3, *(secret.randrange(6) for _ in range(3))]]  # Hit points are public.
    match = (await ada.do("match.create", mode=mode, seats=2, fleet=fleet))["match"]
    await eve.do("match.join", match=match, fleet=[[1, 0, 0, 0]])
    await ada.do("match.start")
    await server.advance(3)
    for _ in range(8):
        way = [secret.randint(1, 9), secret.randint(-9, 9)]
        if mode == "duel":
            command = secret.choice([{"type": "move", "direction": way}, {"type": "scan_radar"}])
            ada.send("vessel.command", vessel=1, command=command)
            await ada.drain()
        await server.advance(0.3 if mode == "duel" else 61)
        for snooper in (eve, visitor):
            assert await snooper.refusal("spectate.join", match=match, key=server.keys["eve"]) == "invalid_key"
            server.service.sockets.auth._mistakes.clear()
    pages = [(await server.http("GET", path.format(match)))[1] for path in PUBLIC_PATHS]
    text = json.dumps([eve.heard, visitor.heard, pages])
    assert eve.last("match.stateChanged")["match"]["state"] == "ROUND_ONGOING"
    for hidden in (ada.token, *server.keys.values(), str(server.match(match).record.seed)):
        assert hidden not in text
    for made_up in (eve.token, *server.lobby.listing.rooms):
        text = text.replace(made_up, "")
    return json.loads(text)


@pytest.mark.parametrize("mode", ["duel", "tactics"])
@pytest.mark.parametrize("seed", range(3))
@ensureDeferred
async def test_what_others_receive_does_not_depend_on_a_players_secrets(serve, monkeypatch, mode, seed):
    """So no field, present or future, can carry them."""
    monkeypatch.setattr(registry.secrets, "randbits", lambda bits: Random(seed).getrandbits(bits))
    one, other = [await overheard(await serve(BLIND), mode, Random(f"{seed}/{world}")) for world in range(2)]
    assert one == other


@ensureDeferred
async def test_a_players_position_is_relative_to_their_own_spawn_centre(serve):
    server = await serve(BLIND.replace("true", "false"))
    _, players = await server.room("duel", "ada", "eve")
    ours, theirs = (player.last("match.stateChanged")["you"]["vessels"] for player in players)
    assert [vessel["position"] for vessel in ours] == [vessel["position"] for vessel in theirs]
    assert max(abs(part) for vessel in ours for part in vessel["position"]) <= 5


@ensureDeferred
async def test_spectators_who_came_without_a_key_leave_when_keys_come_on(server):
    match, _ = await server.room("duel", "ada", "eve")
    watcher, visitor = await server.dial(), await server.dial()
    await watcher.do("spectate.join", match=match)
    await server.api("POST", "/api/admin/keys/add", {"names": ["ada"]})
    assert await watcher.close_reason() == "Invalid key"
    await visitor.do("spectate.join", match=match, key=server.keys["spectator"])
