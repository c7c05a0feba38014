"""The organiser's routes for tournaments and rulings."""

from typing import Any

from marabunta.contest.rulings import Rulings
from marabunta.contest.tournaments import Tournaments
from marabunta.http.admin_api import Route
from marabunta.http.routes import body
from marabunta.protocol import api
from marabunta.store.store import Store


def add_contest_routes(route: Route, store: Store, tournaments: Tournaments, rulings: Rulings) -> None:
    @route("POST", "matches/<match>/correct")
    async def correct(request: Any, match: str) -> object:
        ruling = body(request, api.Ruling)
        return await rulings.correct(match, ruling.winner, ruling.reason)

    @route("POST", "matches/<match>/rematch")
    async def rematch(request: Any, match: str) -> object:
        return await rulings.rematch(match, body(request, api.Dispute).reason)

    @route("GET", "corrections")
    async def corrections(request: Any) -> object:
        return await store.results.corrections()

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
