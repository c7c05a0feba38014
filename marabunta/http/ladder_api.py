"""The ladder's routes for the public and for the teams."""

from io import BytesIO
from typing import Any

from klein import Klein
from msgspec import Struct
from twisted.internet.threads import deferToThread

from marabunta.contest.ladder import intake
from marabunta.contest.ladder.ladder import Ladder
from marabunta.contest.ladder.views import LadderViews
from marabunta.http.ladder_keys import LadderKeys
from marabunta.http.notes import send_notes
from marabunta.http.public_api import Turnstile
from marabunta.http.revalidation import KeptAnswers, unless_known
from marabunta.http.routes import answer, body, download, open_stored, query, set_type, to_the_end
from marabunta.protocol import ladder as api
from marabunta.protocol.values import Refusal, Word
from marabunta.store.ladder_files import REPLAY, RESULT
from marabunta.store.submissions import megabytes

MATCH = f"/api/matches/{api.GAME_PREFIX}<game>"
"""A ladder's game has the routes of any finished match, so whatever opens those opens it."""
VERSION = "/api/ladder/versions/<int(max=1000000):number>"


class Asked(Struct):
    team: Word = ""
    before: Word | None = None
    name: Word | None = None


def add_ladder_routes(app: Klein, keys: LadderKeys, ladder: Ladder, views: LadderViews) -> None:
    in_turn, unpacking = Turnstile().read, Turnstile()

    @app.route("/api/ladder", methods=["GET"])
    async def ladder_table(request: Any) -> bytes:
        stamp, view = ladder.stamp, await in_turn(views.public)
        return unless_known(request, repr((stamp, view.status)), lambda: view)

    @app.route("/api/ladder/history", methods=["GET"])
    @KeptAnswers(lambda: ladder.stamp).answer
    async def ladder_history(request: Any) -> object:
        return await in_turn(views.history, query(request, Asked).team)

    @app.route(MATCH, methods=["GET"])
    async def ladder_result(request: Any, game: str) -> bytes:
        result = await in_turn(views.part, api.GAME_PREFIX + game, RESULT)
        set_type(request, "application/json")
        return result

    @app.route(f"{MATCH}/replay", methods=["GET"])
    async def ladder_replay(request: Any, game: str) -> None:
        replay = await in_turn(views.part, api.GAME_PREFIX + game, REPLAY)
        await download(request, BytesIO(replay), f"{api.GAME_PREFIX}{game}.jsonl.gz", "application/gzip")

    @app.route(f"{MATCH}/notes", methods=["GET"])
    async def ladder_notes(request: Any, game: str) -> None:
        packed = await in_turn(views.notes, await keys.team(request), api.GAME_PREFIX + game)
        await send_notes(request, api.GAME_PREFIX + game, BytesIO(packed))

    @app.route("/api/ladder/team", methods=["GET"])
    async def ladder_team(request: Any) -> bytes:
        return answer(request, await in_turn(views.team, await keys.team(request)))

    @app.route("/api/ladder/games", methods=["GET"])
    async def ladder_games(request: Any) -> bytes:
        return answer(request, await in_turn(views.games, await keys.team(request), query(request, Asked).before))

    @app.route("/api/ladder/games/<game>/log", methods=["GET"])
    async def ladder_game_log(request: Any, game: str) -> bytes:
        return answer(request, api.LadderLog(await in_turn(views.log, await keys.team(request), game)))

    @app.route(VERSION, methods=["GET"])
    async def ladder_version(request: Any, number: int) -> bytes:
        return answer(request, await in_turn(views.version, await keys.team(request), number))

    @app.route(f"{VERSION}/log", methods=["GET"])
    async def ladder_trial_log(request: Any, number: int) -> bytes:
        return answer(request, api.LadderLog(await in_turn(views.trial_log, await keys.team(request), number)))

    @app.route(f"{VERSION}/code", methods=["GET"])
    async def ladder_code(request: Any, number: int) -> None:
        path = await in_turn(views.code_path, await keys.team(request), number)
        await download(request, open_stored(path), f"version-{number}.zip", "application/zip")

    @app.route("/api/ladder/versions", methods=["POST"])
    async def ladder_submit(request: Any) -> bytes:
        team, name, limits = await keys.team(request), query(request, Asked).name, ladder.settings.submission_limits
        ladder.check_open()
        if len(content := request.content.getvalue()) > limits.upload_bytes:
            raise Refusal("too_large", f"an upload has at most {megabytes(limits.upload_bytes)}")
        files = body(request, api.SubmittedFiles).files if not name and content.lstrip()[:1] == b"{" else None

        def pack() -> bytes:
            return intake.from_upload(name, content, limits) if files is None else intake.from_files(files, limits)

        code = await unpacking.read(deferToThread, pack)
        number = await to_the_end(ladder.submit(team, code))
        return answer(request, await in_turn(views.version, team, number))

    @app.route("/api/ladder/activate", methods=["POST"])
    async def ladder_activate(request: Any) -> bytes:
        team, number = await keys.team(request), body(request, api.VersionChoice).version
        await in_turn(ladder.go_back, team, number)
        return answer(request, await in_turn(views.version, team, number))

    @app.route("/api/ladder/challenge", methods=["POST"])
    async def ladder_challenge(request: Any) -> bytes:
        team = await keys.team(request)
        game = await in_turn(ladder.challenge, team, body(request, api.Challenge).opponent)
        return answer(request, await in_turn(views.game, team, game.id))
