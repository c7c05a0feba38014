"""The ladder as the organiser and the teams change it."""

from collections.abc import Callable
from sqlite3 import Connection
from typing import TypeVar

from twisted.internet.defer import DeferredLock
from twisted.internet.interfaces import IReactorTime
from twisted.logger import Logger

from marabunta.bots.house import HOUSE_BOTS
from marabunta.contest.ladder import versions
from marabunta.contest.ladder.claims import Claims
from marabunta.contest.ladder.pairing import is_settled
from marabunta.contest.ladder.ratings import ranked
from marabunta.contest.ladder.settings import LadderSettings
from marabunta.match.modes import Mode
from marabunta.protocol.ladder import LadderRow
from marabunta.protocol.names import Spellings
from marabunta.protocol.values import HOUSE_PREFIX, Refusal
from marabunta.store import ladder_games, ladder_versions
from marabunta.store.database import Database
from marabunta.store.keys import KeyRing
from marabunta.store.ladder_files import LadderFiles
from marabunta.store.ladder_rows import Calendar, QueuedGame, RatedVersion
from marabunta.store.submissions import digest_of
from marabunta.wall_time import wall_time

HOUSE = [HOUSE_PREFIX + name for name in HOUSE_BOTS]
Answer = TypeVar("Answer")
log = Logger()


class Ladder:
    def __init__(
        self,
        clock: IReactorTime,
        database: Database,
        files: LadderFiles,
        keys: KeyRing,
        settings: LadderSettings,
        mode: Mode,
    ) -> None:
        self._clock, self._database, self._keys = clock, database, keys
        self.files, self.settings, self.mode = files, settings, mode
        self.claims = Claims(clock, settings.claim_seconds)
        self._calendar = Calendar()
        self._changes = 0
        self._rescheduling, self._submitting = DeferredLock(), DeferredLock()

    async def resume(self) -> None:
        self._calendar = await self.read(ladder_versions.calendar)
        if self._calendar != Calendar():
            await self.files.sweep()
            await self.change(versions.prepare, self.mode.name, HOUSE, self.now)

    @property
    def now(self) -> float:
        return wall_time(self._clock)

    @property
    def calendar(self) -> Calendar:
        return self._calendar.at(self.now)

    @property
    def teams(self) -> list[str]:
        return list(self._keys.teams)

    @property
    def standing(self) -> set[str]:
        """Who may stand on the ladder. A team whose key is revoked leaves it, and keeps its versions."""
        return {*self.teams, *HOUSE}

    @property
    def stamp(self) -> object:
        """Equal for as long as nothing has changed."""
        return self._changes, self.teams

    async def read(self, transaction: Callable[..., Answer], *args: object) -> Answer:
        return await self._database.run(transaction, *args)

    async def change(self, transaction: Callable[..., Answer], *args: object) -> Answer:
        answer = await self._database.run(transaction, *args)
        self._changes += 1
        return answer

    async def open(self, at: float | None) -> None:
        if not (self._keys.needed and self.teams):
            raise Refusal("no_keys", "the ladder needs keys: give each team one, and don't set need_keys = false")
        await self._reschedule(lambda old: old._replace(opens_at=self._future(at)))

    async def freeze(self, at: float | None) -> None:
        if self.calendar == Calendar():
            raise Refusal("ladder_closed", "the ladder has not been opened")
        await self._reschedule(lambda old: old._replace(freezes_at=self._future(at)))

    async def unschedule(self) -> None:
        await self._reschedule(lambda old: Calendar(old.state))

    def check_open(self) -> None:
        if (state := self.calendar.state) != "open":
            cause = "is frozen, so no team's version can change" if state == "frozen" else "is not open yet"
            raise Refusal(f"ladder_{state}", f"the ladder {cause}")

    async def submit(self, team: str, code: bytes) -> int:
        """The version's number. Files that the team has sent before give that version again, so a retry is safe.

        The caller checked that the ladder was open when the upload arrived.
        """
        digest, mode, limits = digest_of(code), self.mode.name, self.settings.submission_limits
        async with self._submitting:
            if known := await self.read(versions.same_code, team, digest):
                await self.change(versions.submit_again, mode, known)
                return known.number
            await self.read(versions.check_room, team, len(code), limits, self.now)
            await self.files.save_code(digest, code)
            version = await self.change(versions.add, mode, team, digest, len(code), self.now)
        log.info("{team} submitted version {number}", team=team, number=version.number)
        return version.number

    async def go_back(self, team: str, number: int) -> None:
        self.check_open()
        await self.change(versions.go_back, self.mode.name, team, number)
        log.info("{team} went back to version {number}", team=team, number=number)

    async def challenge(self, team: str, opponent: str) -> QueuedGame:
        names = Spellings(self.standing)
        if not (found := names.find(opponent) or names.find(HOUSE_PREFIX + opponent)):
            raise Refusal("unknown_team", f"{opponent[:50]!r} is neither a team nor a house bot")
        limits = self.settings.submission_limits
        return await self.change(versions.challenge, self.mode.name, team, found, limits, self.now)

    def table(self, db: Connection, standing: set[str]) -> list[LadderRow]:
        contenders = ladder_versions.contenders(db, self.mode.name)
        return [self._row(one) for one in ranked(contenders) if one.team in standing]

    async def rows(self) -> list[LadderRow]:
        return await self.read(self.table, self.standing)

    async def seeding(self) -> list[str]:
        """The teams that have an active version, best first."""
        return [row.team for row in await self.rows() if not row.house]

    async def entries(self, teams: list[str]) -> dict[str, int]:
        """Each team's final version, for a tournament between submitted bots."""
        if self.calendar.state != "frozen":
            raise Refusal("not_frozen", "submitted bots play from a frozen ladder: `marabunta ladder freeze` first")
        wanted = [team for team in teams if not team.startswith(HOUSE_PREFIX)]
        for game in await self.read(ladder_games.queued):
            if game.kind == "trial" and game.team in wanted:
                raise Refusal("trial_pending", f"{game.team}'s last version is still waiting for a runner to try it")
        numbers = {row.team: row.version for row in await self.rows() if row.version and row.team in wanted}
        if missing := [team for team in wanted if team not in numbers]:
            raise Refusal("no_version", f"no version on the ladder: {', '.join(missing)}")
        return numbers

    def _row(self, one: RatedVersion) -> LadderRow:
        rating, deviation = map(round, one.estimate)
        record, settled = (one.wins, one.draws, one.losses), is_settled(one, self.settings)
        version = None if one.house else one.number
        return LadderRow(one.team, version, one.played, rating, deviation, *record, one.house, settled)

    def _future(self, at: float | None) -> float:
        if at is not None and at < self.now:
            raise Refusal("invalid_time", "that time has passed; leave it out to do it now")
        return self.now if at is None else at

    async def _reschedule(self, edit: Callable[[Calendar], Calendar]) -> None:
        async with self._rescheduling:
            changed = edit(self.calendar).at(self.now)
            await self.change(versions.prepare, self.mode.name, HOUSE, self.now)
            await self.change(ladder_versions.set_calendar, changed)
            self._calendar = changed
