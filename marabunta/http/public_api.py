"""The routes that anyone may read: finished matches, standings and the server's health."""

from collections.abc import Awaitable, Callable, Sequence
from io import BytesIO
from typing import Annotated, Any, TypeVar

from klein import Klein
from msgspec import Meta, Raw, Struct
from prometheus_client import CONTENT_TYPE_LATEST
from twisted.internet.defer import DeferredLock
from twisted.internet.interfaces import IReactorTime

from marabunta import __version__
from marabunta.bots.house import HOUSE_BOTS
from marabunta.contest.formats import FORMATS
from marabunta.contest.sheet import as_csv
from marabunta.contest.tournaments import Tournaments
from marabunta.contest.views import Views
from marabunta.http.metrics import Metrics
from marabunta.http.revalidation import KeptAnswers, unless_known
from marabunta.http.routes import answer, download, open_stored, query, set_type, to_the_end
from marabunta.protocol.api import ServerInfo
from marabunta.protocol.codec import encode
from marabunta.protocol.schema import json_schema
from marabunta.protocol.snapshots import MatchKind
from marabunta.protocol.values import Refusal
from marabunta.rules.numbers import Rules
from marabunta.sockets.factory import SocketFactory
from marabunta.store.store import Store

HISTORY = 500
Answer = TypeVar("Answer")


class MatchQuery(Struct):
    limit: Annotated[int, Meta(ge=1, le=1000)] = 50
    before: str | None = None
    team: str | None = None
    mode: str | None = None
    kind: MatchKind | None = None
    tournament: str | None = None
    uncounted: bool = False


class StandingsQuery(Struct):
    mode: str | None = None
    offset: Annotated[int, Meta(ge=0)] = 0
    limit: Annotated[int, Meta(ge=1)] | None = None


class TableQuery(Struct):
    mode: str | None = None
    tournament: str | None = None
    ladder: bool = False


class TeamQuery(Struct):
    name: str
    limit: Annotated[int, Meta(ge=1, le=HISTORY)] = HISTORY


class TournamentQuery(Struct):
    name: str
    first: int = 1
    count: Annotated[int, Meta(ge=0)] | None = None
    team: str | None = None


class Turnstile:
    """Lets the public at the database one read at a time, so that a result never waits behind a crowd.

    Whoever hangs up leaves the queue, which the limit on connections therefore bounds.
    """

    def __init__(self) -> None:
        from twisted.internet import reactor  # Not before twistd has chosen one.

        self._lock, self._reactor = DeferredLock(), IReactorTime(reactor)

    async def read(self, ask: Callable[..., Awaitable[Answer]], *args: object) -> Answer:
        async def take_turn() -> Answer:
            try:
                return await ask(*args)
            finally:
                # Released in line, a queue of answers that need no wait would run on one stack, and overflow it.
                self._reactor.callLater(0, self._lock.release)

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
    results, read, schema = store.results, Turnstile().read, encode(json_schema(Rules))
    kept = KeptAnswers(lambda: (results.revision, tournaments.revision))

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
        info = ServerInfo(__version__, need_keys, council_minute, list(HOUSE_BOTS), modes, list(FORMATS))
        return answer(request, info)

    @app.route("/api/schema", methods=["GET"])
    def messages(request: Any) -> bytes:
        return unless_known(request, "schema", lambda: Raw(schema))

    @app.route("/api/matches", methods=["GET"])
    @kept.answer
    async def matches(request: Any) -> object:
        asked = query(request, MatchQuery)
        team = asked.team and sockets.lobby.spelling(asked.team)
        label = asked.tournament and tournaments.spelling(asked.tournament)
        filters = team, asked.mode, asked.kind, label, asked.uncounted
        return list(map(tournaments.with_round, await read(results.recent, asked.limit, asked.before, *filters)))

    @app.route("/api/matches/<match>", methods=["GET"])
    @kept.answer
    async def result(request: Any, match: str) -> object:
        return await read(results.get, match)

    @app.route("/api/matches/<match>/summary", methods=["GET"])
    @kept.answer
    async def summary(request: Any, match: str) -> object:
        return tournaments.with_round(await read(results.summary, match))

    @app.route("/api/matches/<match>/replay", methods=["GET"])
    async def replay(request: Any, match: str) -> None:
        stored = await read(results.get, match)
        path = store.folder.replay(stored.id, stored.kind)
        file = open_stored(path, Refusal("no_replay", "the match never started, or its replay was pruned"))
        await download(request, file, path.name, "application/gzip")

    @app.route("/api/standings", methods=["GET"])
    @kept.answer
    async def standings(request: Any) -> object:
        asked = query(request, StandingsQuery)
        return (await read(results.standings, asked.mode))[asked.offset :][: asked.limit]

    @app.route("/api/standings.csv", methods=["GET"])
    async def standings_sheet(request: Any) -> None:
        asked = query(request, TableQuery)
        rows: Sequence[Struct]
        if asked.ladder:
            rows = await tournaments.entries.the_ladder().rows()
        elif asked.tournament is not None:
            rows = tournaments.views(asked.tournament).view(count=0).standings
        else:
            rows = await read(results.standings, asked.mode)
        subject = "ladder" if asked.ladder else asked.tournament or asked.mode
        name = f"{subject}-standings.csv" if subject else "standings.csv"
        await download(request, BytesIO(as_csv(rows)), name, "text/csv; charset=utf-8")

    @app.route("/api/team", methods=["GET"])
    @kept.answer
    async def team(request: Any) -> object:
        asked = query(request, TeamQuery)
        history = await read(results.history, sockets.lobby.spelling(asked.name), asked.limit)
        for entry in history:
            tournaments.with_round(entry.match)
        return history

    def of_every_tournament(request: Any, show: Callable[[Views], object]) -> bytes:
        every = list(map(tournaments.views, tournaments.names()))
        return unless_known(request, " ".join(one.revision() for one in every), lambda: list(map(show, every)))

    @app.route("/api/contest", methods=["GET"])
    def summaries(request: Any) -> bytes:
        return of_every_tournament(request, Views.summary)

    @app.route("/api/tournaments", methods=["GET"])
    def all_tournaments(request: Any) -> bytes:
        return of_every_tournament(request, lambda views: views.view(encoded=True))

    @app.route("/api/tournament", methods=["GET"])
    def tournament(request: Any) -> bytes:
        asked = query(request, TournamentQuery)
        views, team = tournaments.views(asked.name), asked.team and sockets.lobby.spelling(asked.team)
        return unless_known(request, views.revision(), lambda: views.view(asked.first, asked.count, team, encoded=True))
