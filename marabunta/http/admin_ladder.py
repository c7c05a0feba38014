"""The organiser's routes for the ladder."""

import tempfile
from typing import Any

from twisted.internet.threads import deferToThread

from marabunta.contest.ladder.export import final_code, write_export
from marabunta.contest.ladder.ladder import Ladder
from marabunta.contest.ladder.views import LadderViews
from marabunta.http.admin_api import Route
from marabunta.http.routes import body, download
from marabunta.protocol.ladder import LadderChange
from marabunta.store.files import StoreError


def add_ladder_admin_routes(route: Route, ladder: Ladder, views: LadderViews) -> None:
    @route("GET", "ladder")
    async def ladder_overview(request: Any) -> object:
        return await views.admin()

    @route("POST", "ladder/<any(open,freeze):action>")
    async def change_ladder(request: Any, action: str) -> object:
        await (ladder.open if action == "open" else ladder.freeze)(body(request, LadderChange).at)
        return (await views.public()).status

    @route("POST", "ladder/unschedule")
    async def unschedule_ladder(request: Any) -> object:
        await ladder.unschedule()
        return (await views.public()).status

    @route("GET", "ladder/export")
    async def export_ladder(request: Any) -> None:
        rows = (await views.public()).rows
        code = await final_code(ladder, rows)
        try:
            with tempfile.TemporaryFile() as file:
                await deferToThread(write_export, file, rows, code)
                await download(request, file, "ladder.zip", "application/zip")
        except OSError as error:
            raise StoreError(f"{error.filename or 'the export'}: {error.strerror}") from None
