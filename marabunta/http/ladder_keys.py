"""Who may use the ladder's routes, and who may send a large body to them."""

from typing import Any
from urllib.parse import parse_qs

from marabunta.contest.ladder.jobs import LARGEST_REPORT
from marabunta.http.notes import admitted_team
from marabunta.http.routes import bearer, key_of
from marabunta.protocol.values import ADMIN, ROLES, RUNNER, Refusal
from marabunta.sockets.auth import UNGUESSABLE_LENGTH, Auth
from marabunta.sockets.factory import address_of
from marabunta.store.keys import same_secret

UPLOAD_PATH, RUNNER_PATH = b"/api/ladder/versions", b"/api/runner/"


class LadderKeys:
    def __init__(self, auth: Auth, upload_bytes: int) -> None:
        self._auth, self._keys, self._upload_bytes = auth, auth.keys, upload_bytes

    async def team(self, request: Any) -> str:
        """The team that `?team=` names, if the request has its key or the organiser's."""
        self._check_team(name := _team_in(request.uri))
        if (team := await admitted_team(request, self._auth, name)) not in self._keys.teams:
            raise Refusal("unknown_team", f"{name[:50]!r} has no key")
        return team

    async def runner(self, request: Any) -> None:
        if not await self._auth.admit(address_of(request.getClientAddress()), RUNNER, key_of(request)):
            raise _wrong_key("the runners'")

    def body_limit(self, uri: bytes, authorization: bytes | None) -> int | None:
        """Asked before a large body is read, so that no stranger can make the daemon hold one."""
        path, key = uri.partition(b"?")[0], bearer(authorization)
        if path == UPLOAD_PATH:
            self._check_team(name := _team_in(uri))
            if not (self._may_open(self._keys.spelling(name), key) or self._may_open(ADMIN, key)):
                raise _wrong_key("that team's")
            return self._upload_bytes
        if path.startswith(RUNNER_PATH):
            if not self._may_open(RUNNER, key):
                raise _wrong_key("the runners'")
            return LARGEST_REPORT
        return None

    def _may_open(self, name: str | None, key: str | None) -> bool:
        """A key that could be guessed is left to the route, which slows guesses down."""
        right = self._keys.keys.get(name or "")
        return bool(right and (len(right) < UNGUESSABLE_LENGTH or same_secret(key, right)))

    def _check_team(self, name: str) -> None:
        if not self._keys.needed:
            raise Refusal("no_keys", "the ladder needs keys, and this server runs without")
        if not name or name in ROLES:
            raise Refusal("invalid_request", "name a team, with ?team=")


def _team_in(uri: bytes) -> str:
    return parse_qs(uri.partition(b"?")[2].decode(errors="replace")).get("team", [""])[-1][:200]


def _wrong_key(whose: str) -> Refusal:
    return Refusal("invalid_key", f"that needs {whose} key")
