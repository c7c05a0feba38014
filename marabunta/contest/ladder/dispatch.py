"""Hands games to runners, and takes their results: each counts once, however often it is played or posted."""

from collections import Counter
from sqlite3 import Connection

from twisted.internet.defer import DeferredLock
from twisted.logger import Logger

from marabunta.contest.ladder import results
from marabunta.contest.ladder.jobs import Claim, GameReport, Job, JobEntry
from marabunta.contest.ladder.ladder import Ladder
from marabunta.contest.ladder.live_games import LiveGames
from marabunta.contest.ladder.pairing import PairingOrder, opponent_for
from marabunta.contest.ladder.settings import MEGABYTE
from marabunta.match.modes import Mode
from marabunta.protocol.codec import encode
from marabunta.protocol.values import Refusal, printable
from marabunta.store import ladder_games as games
from marabunta.store import ladder_versions as versions
from marabunta.store.alerts import Alerts
from marabunta.store.ladder_files import LOG, NOTES, REPLAY, RESULT
from marabunta.store.ladder_rows import QueuedGame

MOST_FAILURES = 5
"""Then a game is void. A trial never is: it is tried until a runner can play it."""
ALERT = "A runner could not play a game"
log = Logger()


class Dispatch:
    def __init__(self, ladder: Ladder, alerts: Alerts, live_games: LiveGames) -> None:
        self._ladder, self._alerts, self._live_games = ladder, alerts, live_games
        self._claims, self._settings = ladder.claims, ladder.settings
        self._turns = PairingOrder(ladder.settings)
        self._one_at_a_time = DeferredLock()
        self._idle_at: object = None
        """What the ladder was like when it last had no game to give or to wait for."""

    async def claim(self, claim: Claim, address: str) -> list[Job]:
        self._claims.renew(claim, address)
        async with self._one_at_a_time:
            await self._review_failures()
            jobs = await self._live_jobs(claim)
            if claim.wanted and not jobs and self._idle_at != self._ladder.stamp:
                jobs = await self._ladder_jobs(claim)
            for job in jobs:
                self._claims.grant(claim.runner, job.id)
            return jobs

    async def report(self, runner: str, game_id: str, report: GameReport) -> None:
        """A result is taken even if its claim has lapsed: a game is a function of its seed and its bots."""
        ladder = self._ladder
        async with self._one_at_a_time:
            if not (game := await ladder.read(games.if_queued, game_id)):
                return
            if not report.result and not (game.kind == "trial" and report.sides[0].fault):
                raise Refusal("invalid_request", "a game that was played has a result")
            size = await ladder.files.save_game(game.id, _members(report))
            await ladder.change(results.record, game, report, size, ladder.now)
            began = self._claims.finished(runner, game.id)
            self._turns.charge(game.team, began, self._claims.now, trial=game.kind == "trial")
            await self._prune(None)

    async def failure(self, runner: str, game_id: str, cause: str) -> None:
        async with self._one_at_a_time:
            self._alerts.sound(ALERT, printable(cause))
            failures = self._claims.failed(runner, game_id, cause)
            game = await self._ladder.read(games.if_queued, game_id)
            if game and game.kind != "trial" and failures >= MOST_FAILURES:
                await self._ladder.change(games.void, game, self._ladder.now)
                log.error("Ladder game {game} is void: {cause}", game=game.id, cause=printable(cause))

    async def _review_failures(self) -> None:
        """The alert lasts for as long as a game that failed is waiting."""
        if failing := self._claims.failing():
            failing -= {game.id for game in await self._ladder.read(games.queued)}
            for game_id in failing - {match for match, _, _ in self._live_games.unfinished()}:
                self._claims.forget(game_id)
        if not self._claims.failing():
            self._alerts.clear(ALERT)

    async def _live_jobs(self, claim: Claim) -> list[Job]:
        barred = self._claims.barred(claim.runner)
        wanted = [game for game in self._live_games.unfinished() if game[0] not in barred][: claim.live_wanted]

        def read(db: Connection) -> list[Job]:
            return [
                self._job(match, mode, [_entry(db, team, number) for team, number in teams.items()], live=True)
                for match, mode, teams in wanted
            ]

        # Even for no game: claims that never waited would pass the lock on by recursion, and overflow the stack.
        return await self._ladder.read(read)

    async def _ladder_jobs(self, claim: Claim) -> list[Job]:
        ladder, stamp = self._ladder, self._ladder.stamp
        barred = self._claims.barred(claim.runner)
        jobs, idle = await ladder.read(self._choose, claim.wanted, barred, ladder.standing, ladder.now)
        if idle:
            self._idle_at = stamp
            await self._prune(self._settings.replays_per_team)
        return jobs

    def _choose(
        self, db: Connection, wanted: int, barred: set[str], standing: set[str], now: float
    ) -> tuple[list[Job], bool]:
        """The next games, and whether nothing is left to do. A pair's second game is first in the queue."""
        mode, queue, jobs = self._ladder.mode, games.queued(db), list[Job]()
        contenders = [one for one in versions.contenders(db, mode.name) if one.team in standing]
        if all(one.house for one in contenders):
            contenders = []
        while len(jobs) < wanted:
            free = [game for game in queue if game.id not in barred]
            pending = Counter(seat for game in queue if game.kind == "rated" for seat in (game.first, game.second))
            chosen = next((game for game in free if game.kind == "rated"), None) or self._turns.next(
                free, contenders, pending, self._claims.now
            )
            if chosen is None:
                break
            if isinstance(chosen, QueuedGame):
                barred = barred | {chosen.id}
                sides = [versions.get(db, version) for version in (chosen.first, chosen.second)]
                entries = [JobEntry(side.team, side.digest) for side in sides]
                jobs.append(self._job(chosen.id, mode, entries, seed=chosen.seed, trial=chosen.kind == "trial"))
                continue
            own, met = chosen.version, Counter(versions.meetings(db, mode.name, chosen.version))
            met.update(game.second for game in queue if game.first == own)
            met.update(game.first for game in queue if game.second == own)
            other = opponent_for(chosen, contenders, met).version
            queue += [
                games.add(db, "rated", mode.name, chosen.team, *seats, now) for seats in ((own, other), (other, own))
            ]
        return jobs, not queue

    def _job(
        self, game: str, mode: Mode, entries: list[JobEntry], seed: int = 0, trial: bool = False, live: bool = False
    ) -> Job:
        return Job(game, mode, entries, self._settings.game_limits, self._settings.build_limits, seed, trial, live)

    async def _prune(self, per_team: int | None) -> None:
        """Files go first, so that a crash leaves none that the database has forgotten."""
        ladder = self._ladder
        if doomed := await ladder.read(results.surplus, self._settings.replay_megabytes * MEGABYTE, per_team):
            await ladder.files.delete_games(doomed)
            await ladder.change(games.mark_pruned, doomed)


def _entry(db: Connection, team: str, number: int) -> JobEntry:
    version = versions.find(db, team, number)
    assert version
    return JobEntry(team, version.digest)


def _members(report: GameReport) -> dict[str, bytes]:
    members = {RESULT: encode(report.result), REPLAY: report.replay} if report.result else {}
    for seat, side in enumerate(report.sides):
        members |= {LOG.format(seat=seat): side.log.encode(), NOTES.format(seat=seat): side.notes}
    return members
