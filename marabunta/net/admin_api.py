"""The organiser's routes, which the console and the command line share. Each needs the admin key."""

from collections.abc import Callable, Coroutine
from functools import wraps
from typing import Any

from klein import Klein
from twisted.internet.task import deferLater
from twisted.internet.threads import deferToThread
from twisted.logger import Logger

from marabunta.contest.tournaments import Tournaments
from marabunta.net.routes import answer, body, download, to_the_end
from marabunta.net.switchboard import Switchboard, address_of
from marabunta.protocol import api
from marabunta.protocol.values import ADMIN, Refusal
from marabunta.store.backup import write_backup
from marabunta.store.store import Store

Handler = Callable[..., Coroutine[Any, Any, object]]
log = Logger()


def add_admin_routes(app: Klein, switchboard: Switchboard, store: Store, tournaments: Tournaments) -> None:
    lobby, referee, keys = switchboard.lobby, switchboard.referee, store.keys

    def route(method: str, path: str) -> Callable[[Handler], None]:
        def add(handler: Handler) -> None:
            @app.route(f"/api/admin/{path}", methods=[method])
            @wraps(handler)
            async def guarded(request: Any, **parts: str) -> bytes:
                await _check_key(request, switchboard)
                work = handler(request, **parts)
                # A hang-up must not leave a change stored and not in force.
                value = await (work if method == "GET" else to_the_end(_logged(work, request.path)))
                return b"" if request.startedWriting else answer(request, {} if value is None else value)

        return add

    @route("GET", "overview")
    async def overview(request: Any) -> api.Overview:
        return api.Overview(
            connections=len(switchboard.connections),
            players=switchboard.presences(),
            troubles=list(reversed(switchboard.troubles.latest.values())),
            matches=list(lobby.listing.rooms.values()),
            universe=lobby.arena.universe,
            alerts=list(store.alerts.standing.values()),
            keyless=tournaments.without_keys(keys.keys) if keys.needed else {},
        )

    @route("GET", "keys")
    async def list_keys(request: Any) -> object:
        return keys.keys

    @route("POST", "keys/add")
    async def add_keys(request: Any) -> object:
        return await keys.add(body(request, api.Names).names)

    @route("POST", "keys/rotate")
    async def rotate_keys(request: Any) -> object:
        return await keys.rotate(body(request, api.Names).names)

    @route("POST", "keys/revoke")
    async def revoke_keys(request: Any) -> None:
        await keys.revoke(body(request, api.Names).names)

    @route("POST", "keys/import")
    async def import_keys(request: Any) -> object:
        return await keys.import_text(body(request, api.KeyImport).text)

    @route("POST", "matches/<match>/<any(start,pause,resume,abort):action>")
    async def control(request: Any, match: str, action: str) -> object:
        """Answers with the result, if that ended the match."""
        found = referee.find(match)
        if action in ("pause", "resume"):
            found.run(found.set_paused, action == "pause")
        else:
            found.run(referee.force_start if action == "start" else referee.abort, found)
        await found.news_told()
        return found.record.result if found.stored else None

    @route("POST", "matches/<match>/correct")
    async def correct(request: Any, match: str) -> object:
        ruling = body(request, api.Ruling)
        return await referee.correct(match, ruling.winner, ruling.reason)

    @route("POST", "matches/<match>/rematch")
    async def rematch(request: Any, match: str) -> object:
        return await referee.rematch(match, body(request, api.Dispute).reason)

    @route("GET", "corrections")
    async def corrections(request: Any) -> object:
        return await store.results.corrections()

    @route("POST", "universe")
    async def set_universe(request: Any) -> object:
        await referee.set_universe(body(request, api.Universe))
        return lobby.arena.universe

    @route("POST", "tournaments/create")
    async def create_tournament(request: Any) -> object:
        order = body(request, api.NewTournament)
        await tournaments.create(order)
        return tournaments.view(order.name)

    @route("POST", "tournaments/delete")
    async def delete_tournament(request: Any) -> None:
        await tournaments.delete(body(request, api.Named).name)

    @route("POST", "tournaments/<any(start,pause):action>")
    async def run_tournament(request: Any, action: str) -> object:
        name = body(request, api.Named).name
        await (tournaments.start if action == "start" else tournaments.pause)(name)
        return tournaments.view(name)

    @route("GET", "backup")
    async def backup(request: Any) -> None:
        # Not on the disk thread, where it would hold up checkpoints.
        file = await deferToThread(write_backup, store.folder)
        await download(request, file, "marabunta-backup.zip", "application/zip")


async def _logged(change: Coroutine[Any, Any, object], path: bytes) -> object:
    value = await change
    log.info("The organiser did {path}", path=path.decode(errors="replace"))
    return value


async def _check_key(request: Any, switchboard: Switchboard) -> None:
    address, gate = address_of(request.getClientAddress()), switchboard.gate
    scheme, _, key = (request.getHeader(b"authorization") or b"").decode(errors="replace").partition(" ")
    if delay := gate.delay(address, ADMIN):
        await deferLater(switchboard.reactor, delay)
    if not gate.opens(address, ADMIN, key if scheme.lower() == "bearer" else None):
        switchboard.troubles.note(ADMIN, "invalid_key", f"Invalid admin key, from {address}")
        request.setHeader("WWW-Authenticate", "Bearer")
        raise Refusal("invalid_key", "that needs the admin key")
    if switchboard.frozen:
        raise Refusal("stopping", "the server is stopping")
