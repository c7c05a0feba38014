"""The organiser's routes for who is here: keys, live matches and the universe."""

from typing import Any

from marabunta.contest.tournaments import Tournaments
from marabunta.http.admin_api import Route
from marabunta.http.routes import body
from marabunta.protocol import admin
from marabunta.protocol.values import RUNNER, Refusal
from marabunta.sockets.factory import SocketFactory
from marabunta.store.files import StoreError
from marabunta.store.sheets import UnclearColumn, read_teams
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
            teams=keys.teams,
            fights=lobby.fights.current,
            official_games={
                team: game.id for team in lobby.registry.seat_of if (game := lobby.registry.official_game_of(team))
            },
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
        order = body(request, admin.KeyImport)
        return await keys.import_text(order.text, order.column, order.replace)

    @route("POST", "keys/import/preview")
    async def preview_import(request: Any) -> admin.ImportPreview:
        order = body(request, admin.KeyImport)
        return await keys.preview_import(order.text, order.column)

    @route("POST", "keys/runner")
    async def runner_key(request: Any) -> object:
        return {RUNNER: await keys.runner_key()}

    @route("POST", "sheet")
    async def read_sheet(request: Any) -> admin.SheetTeams:
        return await store.disk.run(_teams_of, body(request, admin.Sheet))

    @route("GET", "matches/<match>/start")
    async def preview_start(request: Any, match: str) -> admin.StartPreview:
        return referee.preview_start(referee.find(match))

    @route("POST", "matches/<match>/<any(start,pause,resume,abort):action>")
    async def control(request: Any, match: str, action: str) -> object:
        """Answers with the result, if that ended the match."""
        found = referee.find(match)
        if action in ("pause", "resume"):
            found.set_paused(action == "pause")
        else:
            found.together(referee.force_start if action == "start" else referee.abort, found)
        await found.news_told()
        return found.record.result if found.stored else None

    @route("POST", "universe")
    async def set_universe(request: Any) -> object:
        await referee.set_universe(body(request, admin.Universe))
        return lobby.arena.universe


def _teams_of(sheet: admin.Sheet) -> admin.SheetTeams:
    try:
        return admin.SheetTeams(read_teams(sheet.text, "the file", sheet.column, house_bots=True))
    except UnclearColumn as unclear:
        return admin.SheetTeams(columns=unclear.columns)
    except StoreError as fault:
        raise Refusal("invalid_file", str(fault)) from None
