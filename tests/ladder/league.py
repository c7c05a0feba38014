"""A ladder on the in-process server, with the test in the runner's place."""

import gzip
import io
from urllib.parse import urlencode
from zipfile import ZIP_DEFLATED, ZipFile

from marabunta import __version__
from marabunta.contest.ladder.jobs import Claim, GameReport, RunnerFailure, SideReport
from marabunta.protocol.codec import encode
from marabunta.protocol.snapshots import Result


def zip_of(files, compression=ZIP_DEFLATED):
    content = io.BytesIO()
    with ZipFile(content, "w", compression) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return content.getvalue()


class League:
    def __init__(self, server):
        self.server = server

    async def open(self, *teams):
        await self.server.api("POST", "/api/admin/keys/add", {"names": teams})
        (self.runner_key,) = (await self.server.api("POST", "/api/admin/keys/runner")).values()
        await self.server.api("POST", "/api/admin/ladder/open")
        return self

    async def ask(self, team, path, body=None, key=None, **query):
        """The status and the answer."""
        path = f"{path if path.startswith('/') else '/api/ladder/' + path}?{urlencode({'team': team, **query})}"
        method = "GET" if body is None else "POST"
        return (await self.server.http(method, path, body, key or self.server.keys[team]))[:2]

    async def do(self, team, path, body=None, **query):
        status, answer = await self.ask(team, path, body, **query)
        assert status == 200, answer
        return answer

    async def refusal(self, team, path, body=None, **query):
        return (await self.ask(team, path, body, **query))[1]["code"]

    async def submit(self, team, code="// a bot"):
        return await self.do(team, "versions", code.encode(), name="bot.js")

    async def enter(self, team, code="// a bot", fault=None):
        """Submit, and play up to its trial. Other games are drawn."""
        version = await self.submit(team, code)
        while (job := (await self.claim())[0])["id"] != version["trial"]:
            await self.report(job, None)
        await self.report(job, 1 if fault else 0, fault)
        return version["version"]

    async def claim(self, wanted=1, runner="one", holding=()):
        return await self._as_runner("claim", Claim(runner, runner, __version__, 2, list(holding), wanted, 4))

    async def report(self, job, winner, fault=None, runner="one"):
        """`fault` is the first seat's."""
        result = Result(
            job["id"], "league", "exhibition", None, 2, (9, 9), job["seed"], 0, 1, "points", None, [], [], []
        )
        sides = [
            SideReport(own, f"log of {entry['team']}", gzip.compress(f"notes of {entry['team']}".encode()))
            for entry, own in zip(job["entries"], (fault, None), strict=True)
        ]
        await self._as_runner(f"report?runner={runner}&game={job['id']}", GameReport(sides, winner, result, b"replay"))

    async def fail(self, job, cause):
        await self._as_runner(f"failure?runner=one&game={job['id']}", RunnerFailure(cause))

    async def settle(self, strength):
        """Play until the ladder is idle, and give the games. The stronger wins, and house bots have strength 0."""
        played = []
        while jobs := await self.claim(8):
            for job in jobs:
                first, second = (strength.get(entry["team"], 0) for entry in job["entries"])
                await self.report(job, None if first == second else int(second > first))
            played += jobs
        return played

    async def rows(self):
        return {row["team"]: row for row in (await self.server.api("GET", "/api/ladder"))["rows"]}

    async def _as_runner(self, path, body):
        status, answer, _ = await self.server.http("POST", f"/api/runner/{path}", encode(body), self.runner_key)
        assert status == 200, answer
        return answer
