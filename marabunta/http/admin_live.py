"""The organiser's routes for who is here: keys, live matches and the universe."""

from typing import Any

from marabunta.contest.tournaments import Tournaments
from marabunta.http.admin_api import Route
from marabunta.http.routes import body
from marabunta.protocol import admin
from marabunta.sockets.factory import SocketFactory
from marabunta.store.store import Store


def add_live_routes(route: Route, sockets: SocketFactory, store: Store, tournaments: Tournaments) -> None:
    lobby, referee, keys = sockets.lobby, sockets.referee, store.keys

    @route("GET", "overview")
    async def overview(request: Any) -> admin.Overview:
        return admin.Overview(
            connections=len(sockets.connections),
            players=sockets.presences(),
            troubles=list(reversed(sockets.troubles.latest.values())),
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
        return await keys.add(body(request, admin.Names).names)

    @route("POST", "keys/rotate")
    async def rotate_keys(request: Any) -> object:
        return await keys.rotate(body(request, admin.Names).names)

    @route("POST", "keys/revoke")
    async def revoke_keys(request: Any) -> None:
        await keys.revoke(body(request, admin.Names).names)

    @route("POST", "keys/import")
    async def import_keys(request: Any) -> object:
        return await keys.import_text(body(request, admin.KeyImport).text)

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

    @route("POST", "universe")
    async def set_universe(request: Any) -> object:
        await referee.set_universe(body(request, admin.Universe))
        return lobby.arena.universe
