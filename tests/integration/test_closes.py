"""Each way to be closed gives its true reason, and hurts nobody else."""

import json
from io import BytesIO
from random import Random

import pytest
from pytest_twisted import ensureDeferred
from twisted.internet import reactor
from twisted.internet.task import deferLater
from websockets.frames import Frame, Opcode

from tests.support.server import FLEET


def start(team="Ants", vessels=FLEET, **fields):
    return json.dumps({"type": "start", "team": team, "vessels": vessels, **fields})


@pytest.mark.parametrize(
    "text",
    [
        "",
        "hello",
        '{"type":"ping"',
        '{"type":"ping","n":NaN}',
        '{"type":7} x',
        '"\\ud800"x',
    ],
)
@ensureDeferred
async def test_invalid_json(server, text):
    client = await server.dial()
    client.send_text(text)
    assert await client.next() == {"type": "closed", "code": 1000, "reason": "Invalid JSON"}


@pytest.mark.parametrize(
    ("text", "error"),
    [
        ("[]", "$: Expected `object`, got `array`"),
        ("{}", "$: Object missing required field `type`"),
        ('{"type":"warp"}', "$.type: Invalid value 'warp'"),
        ('{"type":"ping","x":1}', "$: Object contains unknown field `x`"),
        ('{"type":"ping","n":' + "[" * 5000 + "]" * 5000 + "}", "$"),
        ('{"type":"move"}', "$: Object missing required field `direction`"),
        ('{"type":"move","direction":[0.5,0]}', "$.direction: a move takes whole numbers"),
        ('{"type":"move","direction":[null,0]}', "$.direction: null"),
        ('{"type":"move","direction":[1e308,0]}', "$.direction[0]: Expected `float` <="),
        ('{"type":"move","direction":[' + "9" * 4000 + ",0]}", "$.direction[0]"),
        ('{"type":"fire_laser","direction":[0,0,1]}', "$.direction: a weapon can't be aimed along zero"),
        ('{"type":"fire_torpedo","direction":[]}', "$.direction: a weapon can't be aimed along zero"),
        ('{"type":"broadcast","message":"' + "蟻" * 129 + '"}', "$.message: a broadcast has at most 128"),
    ],
)
@ensureDeferred
async def test_an_invalid_message_is_explained_and_the_battle_goes_on(server, text, error):
    (ant,), (bee,) = await server.battle()
    ant.send_text(text)
    explanation, closed = await ant.up_to("closed")
    assert explanation["type"] == "invalid_msg"
    assert explanation["errors"][0].startswith(error)
    assert (closed["code"], closed["reason"]) == (1000, "Invalid message")
    await server.advance(1)
    assert await bee.drain() == []
    assert (await server.board(ant.id)).stats["hp"] == 61


@pytest.mark.parametrize(
    ("text", "error"),
    [
        (start(vessels=[[9, 9, 8, 0]]), "$.vessels: the fleet costs 26 points"),
        (start(vessels=[]), "$.vessels: a fleet has 1 to 6"),
        (start(vessels=[[0] * 4] * 7), "$.vessels: a fleet has 1 to 6"),
        (start(vessels=[[10, 0, 0, 0]]), "$.vessels: vessel 1 must be"),
        (start(vessels=[[1, 1, 1]]), "$.vessels: vessel 1 must be"),
        (start(team=""), "$.team: a name has 1 to 40"),
        (start(team="a:b"), "$.team: a name has no"),
        (start(team="a\nb"), "$.team: a name has no"),
        (start(team="admin"), "$.team: the name 'admin' is reserved"),
    ],
)
@ensureDeferred
async def test_an_invalid_start_leaves_the_old_fleet(server, text, error):
    (ant,) = await server.enlist("Ants")
    desk = await server.dial()
    desk.send_text(text)
    assert (await desk.next())["errors"][0].startswith(error)
    assert await desk.close_reason() == "Invalid message"
    assert await ant.drain() == []


@ensureDeferred
async def test_a_known_message_at_the_wrong_time(server):
    strangers = [await server.dial() for _ in range(2)]
    pilots = await server.enlist("Ants", [[1] * 4] * 2)
    player = await server.login("ada")
    texts = ['{"type":"scan_radar"}', '{"type":"status"}', start("Bees"), '{"type":"lobby.watch"}', start("ada")]
    for client, text in zip([*strangers, *pilots, player], texts, strict=True):
        client.send_text(text)
        assert await client.next() == {"type": "closed", "code": 1000, "reason": "Unknown message"}


@pytest.mark.parametrize("forge", [lambda id_: id_[:-1], lambda id_: id_.replace(":1:", ":2:"), lambda id_: "é"])
@ensureDeferred
async def test_a_wrong_id_disturbs_nobody(server, forge):
    ant, _ = await server.enlist("Ants", [[1] * 4] * 2)
    stranger = await server.dial()
    stranger.send("connect", id=forge(ant.id))
    assert await stranger.close_reason() == "Invalid connect"
    assert await ant.drain() == []


@ensureDeferred
async def test_a_second_connect(server):
    one, two = await server.enlist("Ants", [[1] * 4] * 2)
    one.send("connect", id=one.id)
    assert await one.drain() == [one.stats]
    one.send("connect", id=two.id)
    assert await one.close_reason() == "Connected to another vessel"
    assert await two.drain() == []


@ensureDeferred
async def test_a_newer_pilot_takes_the_vessel_and_the_old_ones_close_changes_nothing(server):
    (old,), _ = await server.battle()
    new = await server.board(old.id)
    assert await old.close_reason() == "Disconnected by another pilot"
    await old.lost
    new.send("move", direction=[0, 0])
    await new.drain()
    await server.advance(0.1)
    assert (await new.next())["vessel"] == "Ants:1"


@ensureDeferred
async def test_wrong_keys(serve):
    server = await serve("[server]\nneed_keys = true")
    await server.api("POST", "/api/admin/keys/add", {"names": ["Ants", "Bees"]})
    (ant,) = await server.enlist("Ants")
    assert ant.hello["need_keys"] is True
    attempts = [
        ("start", {"team": "Ants", "vessels": FLEET}, "Invalid key"),
        ("start", {"team": "Ants", "vessels": FLEET, "key": server.keys["Bees"]}, "Invalid key"),
        ("start", {"team": "Wasps", "vessels": FLEET, "key": ""}, "Invalid key"),
        ("connect", {"id": ant.id, "key": server.keys["admin"]}, "Invalid key"),
        ("rq_world_report", {"universe": "", "key": server.keys["Ants"]}, "Invalid key"),
        ("config_universe", {"size": [9, 9], "key": server.keys["spectator"]}, "Invalid admin key"),
        ("tournament", {"teams": ["Ants", "Bees"]}, "Invalid admin key"),
    ]
    for kind, fields, reason in attempts:
        client = await server.dial()
        client.send(kind, **fields)
        assert await client.next() == {"type": "closed", "code": 1000, "reason": reason}
    assert await ant.drain() == []


@ensureDeferred
async def test_a_binary_frame(server):
    client = await server.dial()
    client.send("ping")
    client.ws.send_binary(b'{"type":"ping"}')
    client.flush()
    pong, closed = await client.up_to("closed")
    assert (pong["type"], closed["code"]) == ("pong", 1003)


@pytest.mark.parametrize("pieces", [[b'{"type":"ping","n":"\xff"}'], [b'{"type":"ping","n":"\xc3', b'"}']])
@ensureDeferred
async def test_text_that_is_not_utf8(server, pieces):
    client = await server.dial()
    client.send("ping", n="é")
    for number, piece in enumerate(pieces, 1):
        (client.ws.send_text if number == 1 else client.ws.send_continuation)(piece, fin=number == len(pieces))
    client.flush()
    pong, closed = await client.up_to("closed")
    assert (pong["n"], closed["code"]) == ("é", 1007)


@ensureDeferred
async def test_the_longest_message(server):
    client = await server.dial()
    client.send_text('{"type":"ping"}'.ljust(16 * 1024))
    assert (await client.next())["type"] == "pong"
    client.send_text('{"type":"ping"}'.ljust(16 * 1024 + 1))
    assert (await client.next())["code"] == 1009


@ensureDeferred
async def test_a_burst_is_answered_in_order_and_a_flood_is_closed(server):
    polite, flooder = await server.dial(), await server.dial()
    for n in range(990):
        polite.send("ping", n=n)
    for n in range(20_000):
        flooder.send("ping", n=n)
    assert await flooder.expect("closed") == {"type": "closed", "code": 1008, "reason": "Too many messages"}
    assert [pong["n"] for pong in await polite.drain()] == list(range(990))


@ensureDeferred
async def test_control_frames_count_as_messages(serve):
    client = await (await serve("[limits]\nmessages_per_second = 5")).dial()
    for _ in range(100):
        client.ws.send_ping(b"")
    client.flush()
    assert (await client.expect("closed"))["code"] == 1008


@ensureDeferred
async def test_a_client_that_stops_reading_is_dropped_and_one_that_pauses_loses_nothing(server):
    slow, stalled = await server.dial(), await server.dial()
    for client, pings in ((slow, 250), (stalled, 990)):
        client.transport.stopReading()
        for n in range(pings):
            client.send("ping", n=f"{n:<16000}")
    await server.until(lambda: len(server.service.sockets.connections) == 1)
    await deferLater(reactor, 0.05)
    slow.transport.startReading()
    assert [int(pong["n"]) for pong in await slow.drain()] == list(range(250))


@ensureDeferred
async def test_shutdown(server):
    (ant,), _ = await server.battle()
    await server.service.stopService()
    assert await ant.next() == {"type": "closed", "code": 1001, "reason": "Server shutdown"}


@ensureDeferred
async def test_the_organiser_sees_why_a_team_was_closed(server):
    (ant,) = await server.enlist("Ants")
    ant.send("move", direction=[0.5])
    await ant.lost
    (trouble,) = (await server.api("GET", "/api/admin/overview"))["troubles"]
    assert (trouble["name"], trouble["reason"]) == ("Ants", "Invalid message ($.direction: a move takes whole numbers)")


@ensureDeferred
async def test_a_late_command_does_not_hide_why_a_team_was_refused(server):
    ada = await server.login("ada")
    assert await ada.refusal("match.quick", mode="chess") == "unknown_mode"
    assert await ada.refusal("vessel.command", vessel=1, command={"type": "scan_radar"}) == "not_in_match"
    (trouble,) = (await server.api("GET", "/api/admin/overview"))["troubles"]
    assert trouble["reason"].startswith("the modes are")


@ensureDeferred
async def test_a_message_in_fragments_with_a_control_frame_between(server):
    client = await server.dial()
    client.ws.send_text(b'{"type":"pi', fin=False)
    client.ws.send_ping(b"still there?")
    client.ws.send_continuation(b'ng","n":7}', fin=True)
    client.flush()
    assert await client.next() == {"type": "pong", "n": 7}


@ensureDeferred
async def test_messages_are_heard_however_tcp_cuts_them(server):
    client, random = await server.dial(), Random(1)
    texts = ["x" * length for length in [*range(8), 100, 110, 1000, 3000]]
    for text in texts:
        client.ws.send_text(json.dumps({"type": "ping", "n": text}).encode())
    data = BytesIO(b"".join(client.ws.data_to_send()))
    while piece := data.read(random.choice([1, 5, 40, 400])):
        client.transport.write(piece)
        await deferLater(reactor, 0.001)
    assert [pong["n"] for pong in await client.drain()] == texts


@ensureDeferred
async def test_an_unmasked_frame_breaks_the_protocol(server):
    client = await server.dial()
    client.transport.write(Frame(Opcode.TEXT, b'{"type":"ping"}').serialize(mask=False))
    assert (await client.next())["code"] == 1002
