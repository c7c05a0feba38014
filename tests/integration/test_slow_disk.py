"""What clients meet while a save is under way."""

import pytest
from pytest_twisted import ensureDeferred
from twisted.internet import reactor
from twisted.internet.defer import Deferred
from twisted.internet.task import deferLater
from websockets.frames import CloseCode


class Stall:
    """The disk takes no work until `end`."""

    def __init__(self, server):
        self._disk, self._waiting = server.store.disk, []
        run = self._disk.run

        def run_later(*args):
            self._waiting.append(turn := Deferred())
            return turn.addCallback(lambda _: run(*args))

        self._disk.run = run_later

    def end(self):
        del self._disk.run
        for turn in self._waiting:
            turn.callback(None)


async def pause_on_a_stalled_disk(server, match_id):
    stall, match = Stall(server), server.match(match_id)
    match.set_paused(True)
    return stall


@pytest.mark.parametrize("teams", [2, 3])
@ensureDeferred
async def test_a_classic_loser_hears_end_only_once_that_is_saved(server, teams):
    (ant,), *_ = await server.battle(**{f"Team{n}": [[1, 0, 0, 0]] for n in range(teams)})
    stall = Stall(server)
    ant.send("autodestruction")
    assert {message["type"] for message in await ant.drain()} <= {"passive_scan"}
    stall.end()
    assert await ant.up_to("closed") == [
        {"type": "end"},
        {"type": "closed", "code": 1000, "reason": "Vessel destroyed"},
    ]


@ensureDeferred
async def test_a_spectator_who_switches_hears_no_more_of_the_old_match(server):
    (old, _), (new, _) = await server.room("duel", "a", "b"), await server.room("duel", "c", "d")
    watcher = await server.dial()
    await watcher.do("spectate.join", match=old)
    stall = await pause_on_a_stalled_disk(server, old)
    reactor.callLater(0.05, stall.end)
    await watcher.do("spectate.join", match=new)
    await server.settle()
    await watcher.drain()
    assert watcher.last("spectate.stateChanged")["match"]["id"] == new


@ensureDeferred
async def test_a_request_counts_even_if_its_sender_hangs_up_before_its_turn(server):
    match, (ada, _) = await server.room("duel", "ada", "bob")
    stall = await pause_on_a_stalled_disk(server, match)
    ada.send("match.surrender")
    ada.ws.send_close(CloseCode.NORMAL_CLOSURE)
    ada.flush()
    await ada.lost
    stall.end()
    await server.until(lambda: "ada" not in server.lobby.logins.online)
    assert server.match(match).record.seat("ada").status == "surrendered"


@ensureDeferred
async def test_messages_that_pile_up_during_a_save_are_no_flood(serve):
    server = await serve("[limits]\nmessages_per_second = 1000\nmessage_burst = 30")
    match, (ada, _) = await server.room("duel", "ada", "bob")
    stall = await pause_on_a_stalled_disk(server, match)
    ada.send("lobby.watch", once=True)
    for _ in range(10):
        await deferLater(reactor, 0.03)
        for _ in range(10):
            ada.send("ping")
    stall.end()
    assert sum(message["type"] == "pong" for message in await ada.drain()) == 100


@ensureDeferred
async def test_a_bug_in_the_store_frees_the_players_and_alerts_the_organiser(server, logged, monkeypatch):
    match, (ada, _) = await server.room("duel", "ada", "bob")
    with monkeypatch.context() as broken:
        broken.setattr(server.store.results, "add", lambda result: 1 / 0)
        await server.api("POST", f"/api/admin/matches/{match}/abort")
        await ada.expect("match.resultPending")
    assert [event.pop("log_failure").type for event in logged if event.get("log_failure")] == [ZeroDivisionError]
    await server.advance(1)
    assert [message["type"] for message in await ada.up_to("match.ended")] == ["match.ended"]
