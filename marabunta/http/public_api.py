"""The routes that anyone may read: finished matches, standings and the server's health."""

from collections.abc import Awaitable, Callable
from typing import Annotated, Any, TypeVar

from klein import Klein
from msgspec import Meta, Struct
from prometheus_client import CONTENT_TYPE_LATEST
from twisted.internet.defer import DeferredLock

from marabunta import __version__
from marabunta.bots.house import HOUSE_BOTS
from marabunta.contest.tournaments import Tournaments
from marabunta.http.metrics import Metrics
from marabunta.http.routes import answer, download, query, set_type, to_the_end
from marabunta.protocol.api import ServerInfo
from marabunta.protocol.schema import json_schema
from marabunta.protocol.values import Refusal
from marabunta.rules.numbers import Rules
from marabunta.sockets.factory import SocketFactory
from marabunta.store.files import StoreError
from marabunta.store.store import Store

HISTORY = 500
Answer = TypeVar("Answer")


class Filter(Struct):
    limit: Annotated[int, Meta(ge=1, le=1000)] = 50
    before: str | None = None
    team: str | None = None
    mode: str | None = None


class Name(Struct):
    name: str


class Turnstile:
    """Lets the public at the database one read at a time, so that a result never waits behind a crowd.

    Whoever hangs up leaves the queue, which the limit on connections therefore bounds.
    """

    def __init__(self) -> None:
        self._lock = DeferredLock()

    async def read(self, ask: Callable[..., Awaitable[Answer]], *args: object) -> Answer:
        async def take_turn() -> Answer:
            try:
                return await ask(*args)
            finally:
                self._lock.release()

        await self._lock.acquire()
        return await to_the_end(take_turn())


def add_public_routes(
    app: Klein,
    sockets: SocketFactory,
    store: Store,
    tournaments: Tournaments,
    metrics: Metrics,
    council_minute: int | None,
) -> None:
    results, read, schema = store.results, Turnstile().read, json_schema(Rules)

    def shared(request: Any, value: object) -> bytes:
        request.setHeader("Access-Control-Allow-Origin", "*")  # Contestants write browser apps.
        return answer(request, value)

    @app.route("/healthz", methods=["GET"])
    def health(request: Any) -> bytes:
        return answer(request, {"ready": True})

    @app.route("/metrics", methods=["GET"])
    def prometheus(request: Any) -> bytes:
        set_type(request, CONTENT_TYPE_LATEST)
        return metrics.text()

    @app.route("/api/server", methods=["GET"])
    def server(request: Any) -> bytes:
        need_keys, modes = store.keys.needed, list(sockets.lobby.modes)
        return shared(request, ServerInfo(__version__, need_keys, council_minute, list(HOUSE_BOTS), modes))

    @app.route("/api/schema", methods=["GET"])
    def messages(request: Any) -> bytes:
        return shared(request, schema)

    @app.route("/api/matches", methods=["GET"])
    async def matches(request: Any) -> bytes:
        asked = query(request, Filter)
        return shared(request, await read(results.recent, asked.limit, asked.before, asked.team, asked.mode))

    @app.route("/api/matches/<match>", methods=["GET"])
    async def result(request: Any, match: str) -> bytes:
        return shared(request, await read(results.get, match))

    @app.route("/api/matches/<match>/replay", methods=["GET"])
    async def replay(request: Any, match: str) -> None:
        stored = await read(results.get, match)
        path = store.folder.replay(stored.id, stored.kind)
        try:
            file = path.open("rb")
        except FileNotFoundError:
            raise Refusal("no_replay", "the match never started, or its replay was pruned") from None
        except OSError as error:
            raise StoreError(f"{path}: {error.strerror}") from None
        request.setHeader("Access-Control-Allow-Origin", "*")
        await download(request, file, path.name, "application/gzip")

    @app.route("/api/standings", methods=["GET"])
    async def standings(request: Any) -> bytes:
        return shared(request, await read(results.standings, query(request, Filter).mode))

    @app.route("/api/team", methods=["GET"])
    async def team(request: Any) -> bytes:
        return shared(request, await read(results.history, query(request, Name).name, HISTORY))

    @app.route("/api/tournaments", methods=["GET"])
    def all_tournaments(request: Any) -> bytes:
        return shared(request, [tournaments.view(name) for name in tournaments.names()])

    @app.route("/api/tournament", methods=["GET"])
    def tournament(request: Any) -> bytes:
        return shared(request, tournaments.view(query(request, Name).name))
