"""The routes that the runners' key opens."""

from typing import Any

from klein import Klein
from msgspec import Struct

from marabunta import __version__
from marabunta.contest.ladder.dispatch import Dispatch
from marabunta.contest.ladder.jobs import Claim, Digest, GameReport, RunnerFailure
from marabunta.http.ladder_keys import LadderKeys
from marabunta.http.routes import answer, body, download, open_stored, query, to_the_end
from marabunta.protocol.values import Refusal, Word
from marabunta.sockets.factory import address_of
from marabunta.store.ladder_files import LadderFiles


class CodeQuery(Struct):
    digest: Digest


class GameQuery(Struct):
    runner: Word
    game: Word


def add_runner_routes(app: Klein, keys: LadderKeys, dispatch: Dispatch, files: LadderFiles) -> None:
    @app.route("/api/runner/claim", methods=["POST"])
    async def runner_claim(request: Any) -> bytes:
        await keys.runner(request)
        claim = body(request, Claim)
        if claim.version != __version__:  # Its engine could play another game.
            raise Refusal("wrong_version", f"the server is Marabunta {__version__}, and this runner {claim.version}")
        return answer(request, await to_the_end(dispatch.claim(claim, address_of(request.getClientAddress()))))

    @app.route("/api/runner/code", methods=["GET"])
    async def runner_code(request: Any) -> None:
        await keys.runner(request)
        path = files.code_path(query(request, CodeQuery).digest)
        await download(request, open_stored(path), "code.zip", "application/zip")

    @app.route("/api/runner/report", methods=["POST"])
    async def runner_report(request: Any) -> bytes:
        await keys.runner(request)
        played = query(request, GameQuery)
        await to_the_end(dispatch.report(played.runner, played.game, body(request, GameReport)))
        return answer(request, {})

    @app.route("/api/runner/failure", methods=["POST"])
    async def runner_failure(request: Any) -> bytes:
        await keys.runner(request)
        played = query(request, GameQuery)
        await to_the_end(dispatch.failure(played.runner, played.game, body(request, RunnerFailure).cause))
        return answer(request, {})
