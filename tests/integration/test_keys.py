from pytest_twisted import ensureDeferred
from twisted.internet.defer import Deferred

from marabunta.match.virtual_clock import VirtualClock
from marabunta.sockets import auth
from marabunta.sockets.auth import Auth


async def keys(server, action, *names):
    return await server.api("POST", f"/api/admin/keys/{action}", {"names": names})


@ensureDeferred
async def test_keys_take_effect_at_once_and_disturb_nobody_else(server):
    early = await server.login("early")
    await keys(server, "add", "ada", "bob", "cy")
    assert await early.close_reason() == "Invalid key"
    ada, (bob,), cy = await server.login("ada"), await server.enlist("bob"), await server.login("cy")
    assert ada.hello["need_keys"]

    await keys(server, "rotate", "ada")
    await keys(server, "revoke", "bob")
    assert await ada.close_reason() == await bob.close_reason() == "Invalid key"
    await server.login("ada")
    await cy.do("lobby.watch")

    await keys(server, "revoke", "ada", "cy")
    await server.restart()
    assert await (await server.dial()).refusal("login", name="ada") == "invalid_key"
    (trouble,) = (await server.api("GET", "/api/admin/overview"))["troubles"]
    assert (trouble["name"], trouble["reason"]) == ("ada", "Invalid key (no team of that name has a key)")


@ensureDeferred
async def test_repeated_wrong_keys_are_slowed_for_that_address_and_name_alone(server):
    await keys(server, "add", "ada", "bob")
    clock = VirtualClock()
    slower = Auth(clock, server.store.keys)

    def wait(address="guesser", name="ada", key="wrong"):
        began, answer = clock.seconds(), Deferred.fromCoroutine(slower.admit(address, name, key))
        while not answer.called:
            clock.run_next()
        return clock.seconds() - began

    assert [wait(name=name) for name in ["ada", "ADA", " ada"] * 3] == [0, 0, 0, 0.25, 0.5, 1, 2, 4, 4]
    assert wait(name="bob") == wait("another") == 0
    clock.advance(auth.MEMORY_SECONDS + 1)
    assert wait() == 0


@ensureDeferred
async def test_wrong_keys_tried_side_by_side_go_no_faster_and_lock_nobody_out(server, monkeypatch):
    key = (await keys(server, "add", "ada"))["ada"]
    clock, ring, checked, answers = VirtualClock(), server.store.keys, [], []
    slower = Auth(clock, ring)
    monkeypatch.setattr(slower, "_count", lambda guesser, count=slower._count: (checked.append(1), count(guesser)))
    for _ in range(60):
        for _ in range(100):
            Deferred.fromCoroutine(slower.admit("hall", "ada", "wrong"))
        clock.advance(1)
    assert len(checked) < 100  # Of 6,000. The first 80 were under way at the shortest delay.
    Deferred.fromCoroutine(slower.admit("hall", "ada", key)).addCallback(answers.append)
    clock.advance(auth.LONGEST_DELAY_SECONDS)
    assert answers == ["ada"]


@ensureDeferred
async def test_sockets_and_requests_both_wait_out_the_delay(server, monkeypatch):
    await keys(server, "add", "ada")
    sockets, waits = server.service.sockets, []
    call_later = sockets.reactor.callLater

    def hurried(delay, *args, **options):
        if delay == 1234:
            waits.append(delay)
        return call_later(0 if delay == 1234 else delay, *args, **options)

    monkeypatch.setattr(auth, "FIRST_DELAY_SECONDS", 1234)
    monkeypatch.setattr(auth, "LONGEST_DELAY_SECONDS", 1234)
    monkeypatch.setattr(sockets.reactor, "callLater", hurried)
    guesser = await server.dial()
    for _ in range(auth.FREE_MISTAKES):
        await guesser.refusal("login", name="ada", key="wrong")
        await server.http("GET", "/api/admin/keys", key="wrong")
    assert waits == []
    await server.login("ada")  # A right key waits too, or its speed would give it away.
    assert len(waits) == 1
    await server.api("GET", "/api/admin/keys")
    assert len(waits) == 2
