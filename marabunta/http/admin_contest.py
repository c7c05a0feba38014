"""The organiser's routes for tournaments and rulings."""

from typing import Any

from marabunta.contest.rulings import Rulings, awarded_to, voided
from marabunta.contest.tournaments import Tournaments
from marabunta.http.admin_api import Route
from marabunta.http.routes import body
from marabunta.protocol import api
from marabunta.store.store import Store


def add_contest_routes(route: Route, store: Store, tournaments: Tournaments, rulings: Rulings) -> None:
    def view(name: str) -> object:
        return tournaments.views(name).view(encoded=True)

    @route("POST", "matches/<match>/correct")
    async def correct(request: Any, match: str) -> object:
        ruling = body(request, api.Ruling)
        if ruling.preview:
            return await rulings.preview(match, awarded_to(ruling.winner))
        return await rulings.correct(match, ruling.winner, ruling.reason, ruling.confirm)

    @route("POST", "matches/<match>/rematch")
    async def rematch(request: Any, match: str) -> object:
        dispute = body(request, api.Dispute)
        if dispute.preview:
            return await rulings.preview(match, voided)
        return await rulings.rematch(match, dispute.reason, dispute.confirm)

    @route("GET", "corrections")
    async def corrections(request: Any) -> object:
        found = await store.results.corrections()
        for correction in found:
            correction.before.round = tournaments.with_round(correction.after).round
        return found

    @route("POST", "tournaments/create")
    async def create_tournament(request: Any) -> object:
        order = body(request, api.NewTournament)
        await tournaments.create(order)
        return view(order.name)

    @route("POST", "tournaments/delete")
    async def delete_tournament(request: Any) -> object:
        order = body(request, api.Deletion)
        return await tournaments.delete(order.name, order.keep_results, order.preview)

    @route("POST", "tournaments/<any(start,pause,go):action>")
    async def run_tournament(request: Any, action: str) -> object:
        name = body(request, api.Named).name
        await {"start": tournaments.start, "pause": tournaments.pause, "go": tournaments.go}[action](name)
        return view(name)

    @route("POST", "tournaments/<any(withdraw,enter):action>")
    async def change_entry(request: Any, action: str) -> object:
        entry = body(request, api.Entry)
        await (tournaments.withdraw if action == "withdraw" else tournaments.enter)(entry.name, entry.team)
        return view(entry.name)

    @route("POST", "tournaments/hold")
    async def hold(request: Any) -> object:
        order = body(request, api.SetHold)
        await tournaments.set_hold(order.name, order.hold)
        return view(order.name)

    @route("POST", "tournaments/break")
    async def set_break(request: Any) -> object:
        order = body(request, api.SetBreak)
        await tournaments.set_break(order.name, order.seconds)
        return view(order.name)
