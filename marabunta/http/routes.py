"""What the HTTP routes share: JSON in and out, and one form for every error."""

import re
from collections.abc import Awaitable, Callable, Coroutine
from http import HTTPStatus
from pathlib import Path
from typing import IO, Any, TypeVar
from urllib.parse import quote, urlsplit, urlunsplit

import msgspec
from klein import Klein
from twisted.internet.defer import Deferred
from twisted.internet.interfaces import IPushProducer
from twisted.logger import Logger
from twisted.python.failure import Failure
from werkzeug.exceptions import HTTPException, MethodNotAllowed
from werkzeug.routing import RequestRedirect
from zope.interface import implementer

from marabunta.protocol.api import Problem
from marabunta.protocol.codec import InvalidJson, decode, describe, encode
from marabunta.protocol.values import InvalidMessage, Refusal
from marabunta.store.files import StoreError

Body = TypeVar("Body")
STATUS_OF = {
    "invalid_key": HTTPStatus.UNAUTHORIZED,
    "unknown_match": HTTPStatus.NOT_FOUND,
    "unknown_tournament": HTTPStatus.NOT_FOUND,
    "no_replay": HTTPStatus.NOT_FOUND,
    "no_notes": HTTPStatus.NOT_FOUND,
    "not_found": HTTPStatus.NOT_FOUND,
    "too_large": HTTPStatus.REQUEST_ENTITY_TOO_LARGE,
}
PIECE_BYTES = 2**16
PIECE_SECONDS = 0.0001
"""What it costs to hand a piece to the kernel, which happens after its turn."""
log = Logger()


def status_of(refusal: Refusal) -> HTTPStatus:
    usual = HTTPStatus.BAD_REQUEST if refusal.code.startswith(("invalid", "unknown")) else HTTPStatus.CONFLICT
    return STATUS_OF.get(refusal.code, usual)


def new_app() -> Klein:
    app = Klein()

    @app.handle_errors(Exception)
    def explain(request: Any, failure: Failure) -> bytes:
        status: int
        match fault := failure.value:
            case Refusal():
                status, problem = status_of(fault), Problem(fault.code, fault.message)
            case StoreError():
                log.error("A request met a storage fault: {fault}", fault=fault)
                cause = str(fault) if request.path.startswith(b"/api/admin/") else "the server can't read its storage"
                status, problem = HTTPStatus.SERVICE_UNAVAILABLE, Problem("storage", cause)
            case HTTPException():
                status, problem = fault.code or 500, Problem(fault.name.lower().replace(" ", "_"), fault.name)
                if isinstance(fault, RequestRedirect):  # Relative, so that it holds behind a proxy.
                    query_string = request.uri.partition(b"?")[2].decode("latin-1")
                    request.setHeader("Location", urlunsplit(("", "", urlsplit(fault.new_url).path, query_string, "")))
                elif isinstance(fault, MethodNotAllowed):
                    request.setHeader("Allow", ", ".join(sorted(fault.valid_methods or ())))
            case InvalidJson() | InvalidMessage():
                status, problem = HTTPStatus.BAD_REQUEST, Problem("invalid_request", str(fault))
            case _:
                log.failure("A request met a fault in the server", failure)
                status, problem = (
                    HTTPStatus.INTERNAL_SERVER_ERROR,
                    Problem("failed", "the server met a fault"),
                )
        if status == HTTPStatus.UNAUTHORIZED:
            request.setHeader("WWW-Authenticate", "Bearer")
        request.setResponseCode(status)
        return answer(request, problem)

    return app


def answer(request: Any, value: object) -> bytes:
    set_type(request, "application/json")
    return encode(value)


def set_type(request: Any, content_type: str, cache: str = "no-store") -> None:
    request.setHeader("Content-Type", content_type)
    request.setHeader("Cache-Control", cache)
    request.setHeader("X-Content-Type-Options", "nosniff")


def set_download(request: Any, name: str, content_type: str) -> None:
    set_type(request, content_type)
    plain = re.sub(r"[^\w. -]", "_", name, flags=re.ASCII)
    exact = "" if plain == name else f"; filename*=UTF-8''{quote(name, safe='', errors='replace')}"
    request.setHeader("Content-Disposition", f'attachment; filename="{plain}"{exact}')


def open_stored(path: Path, if_gone: Refusal | None = None) -> IO[bytes]:
    try:
        return path.open("rb")
    except OSError as error:
        if if_gone and isinstance(error, FileNotFoundError):
            raise if_gone from None
        raise StoreError(f"{path}: {error.strerror}") from None


async def download(request: Any, file: IO[bytes], name: str, content_type: str) -> None:
    with file:
        set_download(request, name, content_type)
        request.setHeader("Content-Length", str(file.seek(0, 2)))
        file.seek(0)
        await stream(request, file)


async def stream(request: Any, file: Any) -> None:
    """Send what `file.read` gives, a piece for each of the client's turns, so that downloads share HTTP's time."""
    turns, queue = request.site.turns, (request.channel.address, "download")

    async def read() -> bytes:
        await turns.wait(queue)
        turns.charge(PIECE_SECONDS)
        return bytes(file.read(PIECE_BYTES))

    await send_pieces(request, read)


async def send_pieces(request: Any, read: Callable[[], Awaitable[bytes]]) -> None:
    """Until one is empty, at the pace at which the client takes them."""
    request.registerProducer(pace := _Pace(), True)
    try:
        while (piece := await read()) and not pace.hung_up:
            request.write(piece)
            if pace.room:
                await pace.room
    finally:
        if request.channel:
            request.unregisterProducer()


@implementer(IPushProducer)
class _Pace:
    def __init__(self) -> None:
        self.room: Deferred[None] | None = None
        self.hung_up = False

    def pauseProducing(self) -> None:
        self.room = self.room or Deferred()

    def resumeProducing(self) -> None:
        room, self.room = self.room, None
        if room:
            room.callback(None)

    def stopProducing(self) -> None:
        self.hung_up = True
        self.resumeProducing()


def to_the_end(work: Coroutine[Any, Any, Body]) -> Deferred[Body]:
    """Klein cancels a request whose client hangs up. This part of it goes on all the same."""
    outcome: Deferred[Body] = Deferred()
    Deferred.fromCoroutine(work).chainDeferred(outcome)
    return outcome


def bearer(authorization: bytes | None) -> str | None:
    scheme, _, key = (authorization or b"").decode(errors="replace").partition(" ")
    return key if key and scheme.lower() == "bearer" else None


def key_of(request: Any) -> str | None:
    return bearer(request.getHeader(b"authorization"))


def body(request: Any, shape: type[Body]) -> Body:
    value: Body = decode(request.content.read(), msgspec.json.Decoder(shape))
    return value


def query(request: Any, shape: type[Body]) -> Body:
    given = {
        name.decode(errors="replace"): values[-1].decode(errors="replace") for name, values in request.args.items()
    }
    try:
        return msgspec.convert(given, shape, strict=False)
    except msgspec.ValidationError as error:
        raise Refusal("invalid_request", describe(error)) from None
