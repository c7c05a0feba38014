"""The kit's `Session` and `RemoteBot`, against a server in this process."""

import json

import msgspec
import pytest
from pytest_twisted import ensureDeferred
from twisted.internet import reactor
from twisted.internet.defer import Deferred
from twisted.internet.task import deferLater

from marabunta.bots import Bot, Session
from marabunta.bots.client import RemoteBot
from marabunta.bots.client_connection import known_part
from marabunta.bots.house import Drifter
from marabunta.protocol.codec import encode
from marabunta.protocol.events import Damage
from marabunta.protocol.notices import Notice
from marabunta.protocol.values import Refusal

AT_ONCE = "[modes.duel]\nmax_rounds = 1\nwait_seconds = 0\ncountdown_seconds = 0\nintermission_seconds = 0\n"


class Quitter(Bot):
    fleet = [(1, 2, 3, 4)]

    def on_tick(self, vessel):
        vessel.self_destruct()


class Broken(Bot):
    def on_tick(self, vessel):
        raise LookupError("no plan")


class Wired:
    """A `Session` on the tests' own client."""

    def __init__(self, client):
        self.client, self.sent, self.freed = client, [], []
        self.session = Session(Quitter, self._send)
        self.session.on_free = self.freed.append

    async def do(self, errand, *args):
        self.sent.clear()
        getattr(self.session, errand)(*args)
        while messages := await self.client.drain():
            for message in messages:
                self.session.hear(msgspec.json.decode(json.dumps(message), type=Notice))
        return self.sent

    def _send(self, request):
        self.sent.append(request.__struct_config__.tag)
        self.client.send_text(encode(request))


def remote(server, bot=Drifter, team="ants", **options):
    said = []
    player = RemoteBot(reactor, bot, team, say=said.append, **{"mode": "duel", **options})
    player.said, player.done = said, Deferred.fromCoroutine(player.play(server.url.replace("http", "ws")))
    return player


async def play_until(server, condition):
    for _ in range(3000):
        if condition():
            return
        await server.advance(0.01)
        await deferLater(reactor, 0.005)  # The bot thinks in real time.
    raise TimeoutError


@ensureDeferred
async def test_quick_match_then_play_again_with_only_the_players_own_requests(server):
    wired = Wired(await server.dial())
    session = wired.session
    await wired.do("login", "ants")
    assert wired.freed == [None]
    assert await wired.do("quick_match", "blitz") == ["match.quick"]
    first = server.match(session.match.id)
    assert first.record.seat("ants").fleet == [(1, 2, 3, 4)]
    await server.advance(14)
    await wired.do("hear", None)

    again = ["match.create", *["match.addBot"] * 3, "match.start"]
    assert await wired.do("play_again") == ["match.surrender", *again]
    assert (session.match.mode, session.match.seats, session.match.state) == ("blitz", 4, "ROUND_STARTING")
    assert (session.match.id != first.id, first.record.state, wired.freed) == (True, "MATCH_ENDED", [None])


@ensureDeferred
async def test_play_again_from_a_waiting_room_leaves_it_and_a_refused_errand_raises(server):
    wired = Wired(await server.dial())
    await wired.do("login", "ants")
    with pytest.raises(Refusal, match="no match to play again"):
        await wired.do("play_again")
    with pytest.raises(Refusal, match="the modes are"):
        await wired.do("quick_match", "chess")
    await wired.do("quick_match", "duel")
    assert await wired.do("play_again") == ["match.leave", "match.create", "match.addBot", "match.start"]


@pytest.mark.parametrize(("again", "kinds"), [(False, ["quick", "quick"]), (True, ["quick", "room"])])
@ensureDeferred
async def test_it_plays_match_after_match(serve, again, kinds):
    server = await serve(AT_ONCE)
    player = remote(server, Quitter, matches=2, again=again)
    await play_until(server, lambda: len(player.results) == 2)
    assert [result.kind for result in await player.done] == kinds
    assert player.said[-1] == f"Match {player.results[1].id}: loss (elimination)"


@ensureDeferred
async def test_it_returns_to_its_seat_after_a_drop(serve):
    server = await serve(AT_ONCE)
    player = remote(server)
    await play_until(server, lambda: player.session.match and player.session.match.state == "ROUND_ONGOING")
    match, before = player.session.match.id, server.lobby.logins.online["ants"]
    before.sink.line.transport.abortConnection()
    await server.until(lambda: server.lobby.logins.online.get("ants", before) is not before)
    assert server.match(match).record.seat("ants").connected
    assert player.said[-1].endswith("trying again in 0.2 s")
    await player.stop()


@ensureDeferred
async def test_a_name_that_is_taken_gets_a_number_or_is_waited_for(server):
    holder = await server.login("ants")
    namesake, patient = remote(server, any_name=True), remote(server)
    await server.until(lambda: namesake.session.seated and patient.said)
    assert namesake.said == ["ants-2 waits for a match in duel"]
    assert "ants is in use" in patient.said[0]
    await holder.hang_up()
    await server.until(lambda: patient.session.seated)
    await namesake.stop()
    await patient.stop()


@pytest.mark.parametrize(("keys", "status"), [(False, "surrendered"), (True, "playing")])
@ensureDeferred
async def test_a_fault_in_the_bot_is_raised_and_its_next_run_can_have_the_name(serve, keys, status):
    server = await serve(AT_ONCE.replace("intermission_seconds = 0", "intermission_seconds = 999"))
    key = (await server.api("POST", "/api/admin/keys/add", {"names": ["ants"]}))["ants"] if keys else None
    player, faults = remote(server, Broken, key=key), []
    player.done.addErrback(faults.append)
    await play_until(server, lambda: player.session.seated)
    seat = server.match(player.session.match.id).record.seat("ants")
    await play_until(server, lambda: faults and "ants" not in server.lobby.logins.online)
    assert (str(faults[0].value), seat.status) == ("no plan", status)
    assert (await server.login("ants")).token


@ensureDeferred
async def test_with_keys_off_a_bot_that_is_stopped_keeps_its_official_game_for_its_next_run(server):
    order = {"name": "cup", "format": "knockout", "mode": "duel", "teams": ["ants", "bees"]}
    await server.api("POST", "/api/admin/tournaments/create", order)
    await server.api("POST", "/api/admin/tournaments/start", {"name": "cup"})
    await (await server.login("bees", bot=True)).do("match.quick", mode="duel")
    first = remote(server, Bot)
    await play_until(server, lambda: first.session.match and first.session.match.state == "ROUND_ONGOING")
    seat = server.match(first.session.match.id).record.seat("ants")
    await first.stop()
    await server.until(lambda: "ants" not in server.lobby.logins.online)
    assert seat.status == "playing"
    second = remote(server, Bot)
    await server.until(lambda: seat.connected)
    await second.stop()


@ensureDeferred
async def test_a_wrong_key_is_final(serve):
    server = await serve("[server]\nneed_keys = true")
    with pytest.raises(Refusal, match="needs the key of ants"):
        await remote(server, key="guess").done


@ensureDeferred
async def test_a_bot_that_waits_in_the_arena_plays_its_tournament_game_with_a_fleet_that_fits(serve):
    class Large(Quitter):
        fleet = [(5, 0, 0, 0)] * 5

    server = await serve("[modes.blitz]\ncountdown_seconds = 0\nintermission_seconds = 0")
    player = remote(server, Large, mode="arena", matches=1)
    await server.until(lambda: player.session.seated)
    order = {"name": "cup", "format": "round-robin", "mode": "blitz", "teams": ["ants", "house:drifter"]}
    await server.api("POST", "/api/admin/tournaments/create", order)
    await server.api("POST", "/api/admin/tournaments/start", {"name": "cup"})
    await play_until(server, lambda: player.results or player.done.called)
    (result,) = await player.done
    assert (result.label, [len(one.fleet) for one in result.players if one.name == "ants"]) == ("cup", [3])


def test_what_a_later_server_adds_is_left_out():
    assert known_part(b'{"type":"weather.changed","rain":true}') is None
    events = [{"type": "damage", "hp": 3, "by": "?"}, {"type": "tremor"}, {"type": "active_scan", "what": "comet"}]
    batch = {"type": "vessel.events", "vessel": 1, "seq": 1, "hp": 3, "energy": 0, "position": [0, 0], "shield": 1}
    assert known_part(json.dumps(batch | {"events": events}).encode()).events == [Damage(3)]
