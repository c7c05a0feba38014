"""What HTTP asks of any server, and how requests share this one."""

import json
from functools import partial

import pytest
from pytest_twisted import ensureDeferred
from twisted.internet import reactor
from twisted.internet.task import Clock

from marabunta.http import turns, uploads
from marabunta.protocol.values import Refusal
from tests.integration.test_limits import UPGRADE, Raw


async def exchange(server, line, headers="Host: x", body=b""):
    """The status, the headers and the body."""
    raw = await Raw.send(server, f"{line} HTTP/1.1\r\n{headers}\r\nConnection: close\r\n\r\n".encode("latin-1") + body)
    await raw.lost.addTimeout(10, reactor)
    head, _, content = raw.data.partition(b"\r\n\r\n")
    status, *lines = head.decode().split("\r\n")
    return int(status.split()[1]), dict(line.lower().split(": ", 1) for line in lines), content


@pytest.mark.parametrize(
    ("line", "status", "expected"),
    [
        ("GET /api/server", 200, {"access-control-allow-origin": "*"}),
        ("GET /api/matches/none", 404, {"access-control-allow-origin": "*"}),
        ("GET /api/matches?limit=0", 400, {"access-control-allow-origin": "*"}),
        ("GET /api/nothing", 404, {"access-control-allow-origin": "*"}),
        ("GET /api/admin/overview", 401, {"access-control-allow-origin": None}),
        ("GET /api//matches?limit=1", 308, {"location": "/api/matches?limit=1"}),
        ("DELETE /api/server", 405, {"allow": "get, head", "access-control-allow-origin": "*"}),
    ],
)
@ensureDeferred
async def test_an_answer_has_the_headers_that_its_status_needs(server, line, status, expected):
    got, headers, _ = await exchange(server, line)
    assert (got, {name: headers.get(name) for name in expected}) == (status, expected)


@pytest.mark.parametrize(
    ("host", "status"),
    [
        *[(host, 400) for host in ("a..b", ".a", "a" * 64, "a b", "é", "[::1", "a:b", "a/b")],
        *[(host, 200) for host in ("localhost:8080", "my_pc.local.", "[::1]:80", "10.0.0.1", "xn--a.b", "-", "")],
    ],
)
@ensureDeferred
async def test_any_host_header_is_served_or_refused_with_a_reason(server, host, status):
    assert (await exchange(server, "GET /healthz", f"Host: {host}"))[0] == status


@ensureDeferred
async def test_a_bug_in_a_route_is_answered_in_the_usual_form(server, logged):
    server.service.app.route("/api/broken")(lambda request: 1 / 0)
    status, _, content = await exchange(server, "GET /api/broken")
    assert (status, b'"code":"failed"' in content) == (500, True)
    assert [event.pop("log_failure").type for event in logged if event.get("log_failure")] == [ZeroDivisionError]


@ensureDeferred
async def test_a_large_body_needs_its_routes_leave_and_its_sender_hears_why(server):
    def body_limit(uri, authorization):
        if authorization != b"right":
            raise Refusal("invalid_key", "no")
        return 3_000_000

    server.service.listeners._site.body_limit = body_limit
    server.service.app.route("/upload", methods=["POST"])(lambda request: str(len(request.content.read())))
    outcomes = []
    for key, size in [("right", 3_000_000), ("right", 3_000_001), ("wrong", 3_000_000)]:
        headers = f"Host: x\r\nAuthorization: {key}\r\nContent-Length: {size}"
        outcomes.append(await exchange(server, "POST /upload", headers, bytes(size)))
    assert [status for status, _, _ in outcomes] == [200, 413, 401]
    assert json.loads(outcomes[1][2])["message"] == "a request's body has at most 3000000 bytes"


@ensureDeferred
async def test_an_addresss_large_bodies_wait_for_each_other_and_for_nobody_elses(server):
    server.service.app.route("/upload", methods=["POST"])(lambda request: str(len(request.content.read())))
    places, head = server.service.listeners._site.uploads[False], b"Host: x\r\nContent-Length: 500000\r\n\r\n"
    whole = b"POST /upload HTTP/1.1\r\n" + head + bytes(500_000)
    slow = [await Raw.send(server, whole[:-1]) for _ in range(uploads.PLACES_FOR_ONE)]
    await server.until(lambda: len(places.reading) == len(slow))
    last, other = await Raw.send(server, whole), await Raw.send(server, whole, "127.0.0.2")
    await server.until(lambda: b"500000" in other.data)
    assert (last.data, len(places.waiting)) == (b"", 1)
    slow.pop().transport.write(b"\0")
    await server.until(lambda: b"500000" in last.data)
    upgraded = await Raw.send(server, UPGRADE.replace(b"Host: x", head[:-4]) + bytes(500_000))
    await server.until(lambda: upgraded.data)
    for raw in slow:
        raw.transport.abortConnection()
    await server.until(lambda: not places.reading)


def test_an_address_with_many_requests_keeps_no_other_waiting():
    clock, served = Clock(), []
    queue = turns.RequestQueues(clock)
    for address in ["crowd"] * 50 + ["other"]:
        queue.add(address, partial(served.append, address))
    queue.add("gone", gone := partial(served.append, "gone"))
    queue.remove("gone", gone)
    clock.advance(0)
    assert served == ["crowd", "other"] + ["crowd"] * 49


def test_requests_that_never_stop_get_their_share_of_the_time():
    clock, served = Clock(), []
    queue = turns.RequestQueues(clock)

    def costly():
        served.append(clock.seconds())
        queue.charge(0.1)
        queue.add("crowd", costly)

    queue.add("crowd", costly)
    clock.pump([0.1] * 1000)
    assert len(served) * 0.1 == pytest.approx(turns.BURST_SECONDS + 100 * turns.SHARE, abs=1)
