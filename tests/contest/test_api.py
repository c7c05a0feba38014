"""The contest's routes, through real sockets."""

import csv
import json
from urllib.error import HTTPError
from urllib.request import Request, urlopen

import pytest
from pytest_twisted import async_yield_fixture, ensureDeferred
from twisted.internet.defer import Deferred, gatherResults, succeed
from twisted.internet.threads import deferToThread

from marabunta.http.public_api import Turnstile
from tests.support.server import EMPTY_SPACE, Server


@async_yield_fixture()
async def server(tmp_path, no_fsync):
    running = await Server(tmp_path, EMPTY_SPACE).start()
    yield running
    await running.stop()


def fetch(server, path, tag=None):
    """The status, the ETag and the body."""

    def ask():
        try:
            with urlopen(Request(server.url + path, headers={"If-None-Match": tag or '""'}), timeout=10) as response:
                return response.status, response.headers["ETag"], response.read()
        except HTTPError as error:
            with error:
                return error.code, error.headers["ETag"], error.read()

    return deferToThread(ask)


async def order(server, action, **body):
    return await server.api("POST", f"/api/admin/tournaments/{action}", {"name": "cup", **body})


async def play_a_game(server):
    """The first team of the first open pairing wins, by forfeit. Gives the game's id."""
    view = await server.api("GET", "/api/tournament?name=cup&first=-1")
    pairing = next(pairing for pairing in view["rounds"][0] if not pairing["decided"])
    game, before = pairing["games"][-1]["match"], server.game.tournaments.revision
    player = await server.login(pairing["teams"][0], bot=True)
    await player.do("match.quick", mode="arena")
    await server.api("POST", f"/api/admin/matches/{game}/start")
    await server.advance(0.1)
    await server.until(lambda: server.game.tournaments.revision != before)
    player.transport.abortConnection()
    await server.until(lambda: not server.service.sockets.connections)
    return game


@pytest.mark.parametrize(
    "path",
    ["contest", "tournaments", "tournament?name=cup", "standings", "matches?tournament=cup", "team?name=a"],
)
@ensureDeferred
async def test_a_page_fetches_an_answer_again_only_when_it_has_changed(server, path):
    await order(server, "create", format="swiss", teams=["a", "b"])
    await order(server, "start")
    await server.advance(0.1)
    _, tag, body = await fetch(server, f"/api/{path}")
    assert await fetch(server, f"/api/{path}", f"W/{tag}") == (304, tag, b"")
    await play_a_game(server)
    status, new_tag, new_body = await fetch(server, f"/api/{path}", tag)
    assert (status, new_tag != tag, new_body != body) == (200, True, True)


@ensureDeferred
async def test_rounds_come_by_page_and_a_summary_is_small(server):
    await order(server, "create", format="round-robin", teams=[f"t{number}" for number in range(40)])
    await order(server, "start")
    for number in range(39):
        await order(server, "withdraw", team=f"t{number}")
    await server.advance(0.1)

    async def rounds(query):
        view = await server.api("GET", f"/api/tournament?name=cup&{query}")
        return [stage["number"] for stage in view["stages"]], {len(pairings) for pairings in view["rounds"]}

    assert await rounds("first=3&count=2") == ([3, 4], {20})
    assert await rounds("first=-2&team=T7") == ([38, 39], {1})
    assert await rounds("count=0") == await rounds("first=99") == ([], set())
    assert len((await fetch(server, "/api/contest"))[2]) < 600
    (whole,) = await server.api("GET", "/api/tournaments")
    assert (len(whole["rounds"]), len(whole["standings"])) == (39, 40)


@ensureDeferred
async def test_a_ruling_is_previewed_then_confirmed_and_every_result_explains_itself(server):
    await order(server, "create", format="knockout", teams=list("abc"))
    await order(server, "start")
    await server.advance(0.1)
    semi, final = await play_a_game(server), await play_a_game(server)
    path, ruling = f"/api/admin/matches/{semi}/correct", {"winner": "c", "reason": "a cable was loose"}
    status, problem, _ = await server.http("POST", path, ruling, server.keys["admin"])
    assert (status, problem["code"], final in problem["message"]) == (409, "needs_confirmation", True)
    effects = await server.api("POST", path, ruling | {"preview": True})
    await server.api("POST", path, ruling | {"confirm": effects["token"]})

    found = await server.api("GET", "/api/matches?tournament=cup&kind=official")
    explained = [(one["round"]["name"], one["excluded"], one["unrated"], one["ruling"]) for one in found]
    assert explained[0] == ("final", "displaced", None, None)
    assert (*explained[1][:3], explained[1][3]["reason"]) == ("semi-final", None, "unplayed", "a cable was loose")
    assert await server.api("GET", f"/api/matches/{final}/summary") == found[0]
    assert await server.api("GET", "/api/matches?team=a") == []
    assert await server.api("GET", "/api/matches?team=a&uncounted=true") == found[:1]


@ensureDeferred
async def test_a_table_opens_in_a_spreadsheet(server):
    await order(server, "create", format="swiss", teams=["Équipe Bête", "=1+1"])
    _, sheet, headers = await server.http("GET", "/api/standings.csv?tournament=cup")
    assert sheet.startswith(b"\xef\xbb\xbfteam,played,")
    assert [row["team"] for row in csv.DictReader(sheet.decode("utf-8-sig").splitlines())] == ["Équipe Bête", "'=1+1"]
    assert headers.getRawHeaders("content-disposition") == ['attachment; filename="cup-standings.csv"']
    headers = (await server.http("GET", "/api/standings.csv?mode=%C3%A9t%C3%A9%22"))[2]
    assert headers.getRawHeaders("content-disposition")[0].endswith("UTF-8''%C3%A9t%C3%A9%22-standings.csv")


@ensureDeferred
async def test_live_scores_are_for_spectators_only(server):
    await server.api("POST", "/api/admin/keys/add", {"names": ["a"]})
    await order(server, "create", format="swiss", teams=["a", "house:drifter"])
    await order(server, "start")
    await server.enlist("a")
    await server.advance(0.2)
    keys = None, server.keys["spectator"], server.keys["a"]
    (_, anyone, _), (_, spectator, _), (status, _, _) = [await server.http("GET", "/api/live", key=key) for key in keys]
    assert (anyone["games"], len(spectator["games"]), status) == ([], 1, 401)
    await server.api("POST", "/api/admin/pin", {"match": spectator["games"][0]["match"]})
    assert json.loads((await fetch(server, "/api/live"))[2])["pinned"] == spectator["games"][0]["match"]


@ensureDeferred
async def test_an_order_that_cannot_be_stored_is_never_reported_as_done(server):
    await order(server, "create", format="swiss", teams=list("abc"))
    await server.store.database.run(lambda connection: connection.execute("PRAGMA query_only = ON"))
    for _ in range(2):
        status, problem, _ = await server.http(
            "POST", "/api/admin/tournaments/hold", {"name": "cup", "hold": "next"}, server.keys["admin"]
        )
        assert (status, problem["code"]) == (503, "storage")
    await server.store.database.run(lambda connection: connection.execute("PRAGMA query_only = OFF"))


@ensureDeferred
async def test_a_long_queue_of_answers_that_need_no_wait_is_served():
    turnstile, slow = Turnstile(), Deferred()
    asks = [lambda: slow, *[lambda: succeed("kept")] * 1000]
    answers = gatherResults([Deferred.fromCoroutine(turnstile.read(ask)) for ask in asks])
    slow.callback("read")
    assert await answers == ["read", *["kept"] * 1000]
