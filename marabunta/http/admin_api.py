"""What the organiser's routes share. The console and the command line both use them, and each needs the admin key."""

from collections.abc import Callable, Coroutine
from functools import wraps
from typing import Any

from klein import Klein
from twisted.logger import Logger

from marabunta.http.routes import answer, key_of, to_the_end
from marabunta.protocol.api import Effects
from marabunta.protocol.values import ADMIN, Refusal
from marabunta.sockets.factory import SocketFactory, address_of
from marabunta.store.documents import Documents

Handler = Callable[..., Coroutine[Any, Any, object]]
Route = Callable[[str, str], Callable[[Handler], None]]
"""Given a method and a path under /api/admin/, it decorates a handler."""
log = Logger()


def admin_route(app: Klein, sockets: SocketFactory, documents: Documents) -> Route:
    async def change(work: Coroutine[Any, Any, object], path: bytes) -> object:
        """It is not reported as done until it is stored."""
        before = documents.changes
        value = await work
        if not _is_preview(path, value):
            log.info("The organiser did {path}", path=path.decode(errors="replace"))
        if documents.changes != before:
            await documents.stored()
        return value

    def route(method: str, path: str) -> Callable[[Handler], None]:
        def add(handler: Handler) -> None:
            @app.route(f"/api/admin/{path}", methods=[method])
            @wraps(handler)
            async def guarded(request: Any, **parts: str) -> bytes:
                await _check_key(request, sockets)
                work = handler(request, **parts)
                # A hang-up must not leave a change stored and not in force.
                value = await (work if method == "GET" else to_the_end(change(work, request.path)))
                return b"" if request.startedWriting else answer(request, {} if value is None else value)

        return add

    return route


def _is_preview(path: bytes, value: object) -> bool:
    return path.endswith((b"/preview", b"/sheet")) or isinstance(value, Effects) or getattr(value, "preview", False)


async def _check_key(request: Any, sockets: SocketFactory) -> None:
    address, auth = address_of(request.getClientAddress()), sockets.auth
    if not await auth.admit(address, ADMIN, key_of(request)):
        sockets.troubles.note(ADMIN, "invalid_key", f"Invalid admin key, from {address}")
        raise Refusal("invalid_key", "that needs the admin key")
    if sockets.frozen:
        raise Refusal("stopping", "the server is stopping")
