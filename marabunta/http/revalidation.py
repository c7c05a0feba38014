"""ETags, so that a page which polls fetches an answer only when it has changed, and the server makes it only once."""

import secrets
from collections.abc import Awaitable, Callable
from functools import wraps
from hashlib import sha256
from http import HTTPStatus
from typing import Any, NamedTuple

from msgspec import Raw

from marabunta.http.routes import set_type
from marabunta.protocol.codec import encode

MOST_ANSWERS, MOST_BYTES = 512, 8_000_000
_THIS_RUN = secrets.token_bytes(8)


def unless_known(request: Any, revision: str, make: Callable[[], object]) -> bytes:
    """The JSON of what `make` gives, or a 304 if the client has this revision of it."""
    tag = f'"{sha256(_THIS_RUN + revision.encode()).hexdigest()[:20]}"'
    set_type(request, "application/json", cache="no-cache")
    request.setHeader("ETag", tag)
    if tag.encode() in (request.getHeader(b"if-none-match") or b""):  # A proxy that compresses puts W/ before it.
        request.setResponseCode(HTTPStatus.NOT_MODIFIED)
        return b""
    return encode(make())


class Kept(NamedTuple):
    digest: str
    body: bytes


class KeptAnswers:
    """Answers that come from the database, kept until its revision changes. Their tags outlast that if they do."""

    def __init__(self, revision: Callable[[], object]) -> None:
        self._revision, self._kept_at = revision, revision()
        self._kept: dict[bytes, Kept] = {}
        self._bytes = 0

    def answer(self, make: Callable[..., Awaitable[object]]) -> Callable[..., Awaitable[bytes]]:
        @wraps(make)
        async def handler(request: Any, **parts: str) -> bytes:
            revision = self._revision()
            if revision != self._kept_at or len(self._kept) >= MOST_ANSWERS or self._bytes >= MOST_BYTES:
                self._kept, self._kept_at, self._bytes = {}, revision, 0
            if not (kept := self._kept.get(request.uri)):
                body = encode(await make(request, **parts))
                kept = Kept(sha256(body).hexdigest(), body)
                if revision == self._kept_at:
                    self._kept[request.uri] = kept
                    self._bytes += len(body) + len(request.uri)
            return unless_known(request, kept.digest, lambda: Raw(kept.body))

        return handler
