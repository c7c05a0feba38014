"""The organiser's API, over HTTP."""

import json
import re
from typing import get_args

import msgspec
from prometheus_client.parser import text_string_to_metric_families
from pytest_twisted import ensureDeferred
from twisted.internet import reactor
from twisted.internet.defer import Deferred
from twisted.internet.endpoints import TCP4ClientEndpoint, connectProtocol
from twisted.internet.protocol import Protocol

from marabunta.protocol.codec import ClientMessage
from marabunta.sockets import auth
from tests.store.made_up import result
from tests.support.server import EMPTY_SPACE, FLEET

EXAMPLES = {"size": [9, 9], "teams": ["a", "b"], "vessels": FLEET, "direction": [1, 0], "position": [0, 0]}
EXAMPLES |= {"fleet": FLEET, "vessel": 1, "amount": 1, "kind": "hull", "command": {"type": "scan_radar"}}


def routes(server):
    """Every route of the app, with each choice of an action and a word in each other gap."""
    for rule in server.service.app.url_map.iter_rules():
        choices = re.search(r"<any\((.*?)\)", rule.rule)
        for choice in choices[1].split(",") if choices else [""]:
            path = re.sub("<.*?>", "x", re.sub("<any.*?>", choice.strip("'\" "), rule.rule))
            yield from ((method, path) for method in sorted((rule.methods or {"POST"}) - {"HEAD"}))


def messages(**words):
    """One of every message that a client can send."""
    for shape in get_args(ClientMessage):
        fields = msgspec.structs.fields(shape)
        required = {one.encode_name: (EXAMPLES | words).get(one.name, "x") for one in fields if one.required}
        yield shape.__struct_config__.tag, required, any(one.name == "key" for one in fields)


async def battle(server):
    pilots = [(await server.enlist(team))[0] for team in ("ada", "bob")]
    await server.advance(5)
    await pilots[0].expect("start_battle")
    (match,) = [match for match in server.lobby.registry.matches.values() if not match.record.waiting]
    return match, pilots


@ensureDeferred
async def test_every_route_that_changes_or_reveals_anything_needs_the_admin_key(server, monkeypatch):
    monkeypatch.setattr(auth, "FREE_MISTAKES", 1000)
    keys = dict(server.keys | await server.api("POST", "/api/admin/keys/add", {"names": ["ada"]}))
    guarded = 0
    for method, path in routes(server):
        if method == "GET" and not path.startswith("/api/admin/"):
            shown = str((await server.http(method, path))[1])
            assert not any(key in shown for key in keys.values()), path
            continue
        if path.startswith("/api/ladder/"):  # A team's own, which the ladder's tests cover.
            continue
        for key in (None, "wrong", keys["ada"], keys["spectator"]):
            status, problem, _ = await server.http(method, path, {"names": ["ada"]}, key)
            assert (status, problem["code"]) == (401, "invalid_key"), path
        guarded += 1
    assert guarded >= 19
    assert server.keys == keys


@ensureDeferred
async def test_no_message_gives_the_organisers_powers_or_a_live_position_without_its_key(serve, monkeypatch):
    monkeypatch.setattr(auth, "FREE_MISTAKES", 1000)
    server = await serve()
    keys = await server.api("POST", "/api/admin/keys/add", {"names": ["ada", "bob", "eve"]})
    match, _ = await battle(server)

    async def powers_of(key, logged_in=False):
        powers = set()
        for kind, fields, takes_key in messages(match=match.id, universe=match.id, mode="duel"):
            before = server.lobby.arena.universe, len(server.lobby.registry.matches)
            client = await (server.login("eve") if logged_in else server.dial())
            client.send(kind, **fields, **({"key": key} if takes_key and key else {}))
            client.send("ping")
            while (await client.next())["type"] not in ("pong", "closed"):
                pass
            if re.search('"(at|asteroids)"', json.dumps(client.heard)):
                powers.add(kind)
            if before != (server.lobby.arena.universe, len(server.lobby.registry.matches)):
                powers.add(kind)
            await client.hang_up()
        return powers

    assert await powers_of(None) == set()
    assert await powers_of(keys["eve"], logged_in=True) <= {"match.create", "match.quick", "match.leave"}
    watching = {"spectate.join", "rq_world_report"}
    assert await powers_of(server.keys["spectator"]) - {"match.exhibition"} == watching
    assert await powers_of(server.keys["admin"]) - {"match.exhibition"} == watching | {"config_universe", "tournament"}
    for path in (f"/api/matches/{match.id}", f"/api/matches/{match.id}/replay"):
        assert (await server.http("GET", path))[0] == 404


@ensureDeferred
async def test_a_bad_request_gets_a_problem_that_names_its_cause(server):
    for path, body, status, cause in [
        ("keys/add", b"{", 400, "truncated"),
        ("keys/add", {"nmes": []}, 400, "unknown field `nmes`"),
        ("universe", {"size": [2, 2]}, 400, "size[0]"),
        ("tournaments/start", {"name": "x"}, 404, "no tournament named"),
        ("matches/x/pause", {}, 404, "no match"),
        ("matches/x/correct", {"winner": None, "reason": ""}, 400, "reason"),
        (f"matches/{server.lobby.arena.waiting.id}/start", {}, 409, "needs two teams"),
        (f"matches/{server.lobby.arena.waiting.id}/resume", {}, 409, "not paused"),
    ]:
        answer = await server.http("POST", f"/api/admin/{path}", body, server.keys["admin"])
        assert (answer[0], cause in answer[1]["message"]) == (status, True), answer


@ensureDeferred
async def test_a_paused_match_keeps_its_pilots_and_an_aborted_one_counts_for_nobody(serve):
    server = await serve(EMPTY_SPACE)
    match, (ada, bob) = await battle(server)
    await server.api("POST", f"/api/admin/matches/{match.id}/pause")
    paused_at = match._timeline.now
    await server.advance(600)
    overview = await server.api("GET", "/api/admin/overview")
    assert [(one["name"], one["match"]) for one in overview["players"]] == [("ada", match.id), ("bob", match.id)]
    await server.api("POST", f"/api/admin/matches/{match.id}/resume")
    await server.advance(1)
    assert match._timeline.now == paused_at + 1000
    assert (await server.api("POST", f"/api/admin/matches/{match.id}/abort"))["ending"] == "aborted"
    assert await ada.close_reason() == await bob.close_reason() == "End of game"
    assert await server.api("GET", "/api/standings") == []


@ensureDeferred
async def test_a_change_takes_effect_even_if_the_organiser_hangs_up(server, logged):
    await server.store.results.add(result("m", "ada", "bob"))
    run, held = server.store.database.run, []
    server.store.results._run = lambda *work: held.append(Deferred()) or held[-1].addCallback(lambda _: run(*work))
    client = await connectProtocol(TCP4ClientEndpoint(reactor, "127.0.0.1", server.port), Protocol())
    body = json.dumps({"winner": "bob", "reason": "why"})
    head = f"Host: x\r\nAuthorization: Bearer {server.keys['admin']}\r\nContent-Length: {len(body)}"
    client.transport.write(f"POST /api/admin/matches/m/correct HTTP/1.1\r\n{head}\r\n\r\n{body}".encode())
    await server.until(lambda: held)
    client.transport.abortConnection()
    await server.until(lambda: not server.service.listeners._site.channels)
    server.store.results._run = run
    held[0].callback(None)
    await server.until(lambda: any(event.get("path") == "/api/admin/matches/m/correct" for event in logged))
    assert (await server.api("GET", "/api/standings"))[0]["team"] == "bob"


@ensureDeferred
async def test_metrics_count_lateness_connections_matches_and_refusals(server):
    await battle(server)
    await server.advance(1)
    await server.http("GET", "/api/admin/keys")
    families = text_string_to_metric_families((await server.api("GET", "/metrics")).decode())
    values = {(one.name, *one.labels.values()): one.value for family in families for one in family.samples}
    assert values["marabunta_matches", "ROUND_ONGOING"] == values["marabunta_refusals_total", "invalid_key"] == 1
    assert values["marabunta_connections",] == 4
    assert values["marabunta_tick_lateness_seconds_count",] >= 10
