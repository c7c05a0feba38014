"""A bot's notes on a finished match, for its team and the organiser."""

from types import SimpleNamespace
from typing import IO, Any

from klein import Klein
from msgspec import Struct

from marabunta.http.routes import key_of, open_stored, query, set_download, stream
from marabunta.protocol.values import ADMIN, Refusal
from marabunta.sockets.auth import UNGUESSABLE_LENGTH, Auth
from marabunta.sockets.factory import address_of
from marabunta.store.notes import note_lines, notes_path
from marabunta.store.store import Store


class Whose(Struct):
    team: str


def add_notes_route(app: Klein, auth: Auth, store: Store) -> None:
    @app.route("/api/matches/<match>/notes", methods=["GET"])
    async def notes(request: Any, match: str) -> None:
        player = await admitted_team(request, auth, query(request, Whose).team)
        result = await store.results.get(match)  # Only once it is over: notes give the team's place on the map.
        path = notes_path(store.folder.replay(result.id, result.kind), player)
        gone = Refusal("no_notes", "that player left no notes in this match, or they were pruned")
        await send_notes(request, result.id, open_stored(path, gone))


async def send_notes(request: Any, match: str, packed: IO[bytes]) -> None:
    with packed:
        set_download(request, f"{match}.notes.jsonl", "application/x-ndjson")
        pieces = note_lines(packed)  # Unpacked as the client reads, so that a slow one holds no memory.
        await stream(request, SimpleNamespace(read=lambda size: next(pieces, b"")))


async def admitted_team(request: Any, auth: Auth, team: str) -> str:
    """The player whose notes the request may have. With keys off, a name proves nothing."""
    key = key_of(request) or ""
    address, spelt = address_of(request.getClientAddress()), auth.keys.spelling(team)
    if len(key) >= UNGUESSABLE_LENGTH and auth.keys.opens(ADMIN, key):  # This is no wrong guess at the team's key.
        return team if team in auth.keys.keys else spelt or team
    if auth.keys.needed and spelt and (opened := await auth.admit(address, team, key)):
        return opened
    if await auth.admit(address, ADMIN, key):
        return spelt or team
    raise Refusal("invalid_key", "that needs the team's key, or the admin key")
