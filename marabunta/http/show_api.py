"""The projector's live scores, and the organiser's pin."""

from typing import Any

from klein import Klein

from marabunta.contest.show import Show
from marabunta.http.admin_api import Route
from marabunta.http.routes import answer, body, key_of
from marabunta.protocol.api import Pin
from marabunta.protocol.values import SPECTATOR, Refusal
from marabunta.sockets.auth import Auth
from marabunta.sockets.factory import address_of


def add_show_routes(app: Klein, route: Route, auth: Auth, show: Show) -> None:
    @app.route("/api/live", methods=["GET"])
    async def live(request: Any) -> bytes:
        """The scores need the spectator key: they would tell a bot whether its blind shot had hit."""
        key = key_of(request)
        keyless = not auth.keys.needed
        if key and not keyless and not await auth.admit(address_of(request.getClientAddress()), SPECTATOR, key):
            raise Refusal("invalid_key", "live scores need the spectator key")
        return answer(request, show.live(with_scores=bool(key) or keyless))

    @route("POST", "pin")
    async def pin(request: Any) -> None:
        await show.pin(body(request, Pin).match)
