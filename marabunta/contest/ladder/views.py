"""What each viewer may read of the ladder. A team's faults, logs, notes and code are its own."""

from pathlib import Path
from sqlite3 import Connection

from marabunta.contest.ladder import versions
from marabunta.contest.ladder.ladder import Ladder
from marabunta.protocol import ladder as api
from marabunta.protocol.values import Refusal
from marabunta.store import ladder_games as games
from marabunta.store import ladder_versions
from marabunta.store.ladder_files import LOG, NOTES

PUBLIC_GAMES, TEAM_GAMES, QUEUE_GAMES = 20, 50, 200
HIDDEN_FAULT = "its bot failed"
"""In place of the cause, which may quote the bot's code or output."""


class LadderViews:
    def __init__(self, ladder: Ladder) -> None:
        self._ladder, self._mode = ladder, ladder.mode.name
        self._latest: tuple[object, list[api.LadderRow], list[api.LadderGame], bool] = None, [], [], False

    async def public(self) -> api.LadderView:
        """The database is read once for each change, however many watch."""
        ladder = self._ladder

        def read(db: Connection, standing: set[str]) -> tuple[list[api.LadderRow], list[api.LadderGame], bool]:
            rows = ladder.table(db, standing)
            latest = [_as_seen_by(None, game) for game in games.latest_rated(db, self._mode, PUBLIC_GAMES)]
            idle = all(row.settled for row in rows) or all(row.house for row in rows)
            return rows, latest, idle and not games.queued(db)

        if self._latest[0] != (stamp := ladder.stamp):
            self._latest = stamp, *await ladder.read(read, ladder.standing)
        (state, opens_at, freezes_at), (_, rows, latest, settled) = ladder.calendar, self._latest
        status = api.LadderStatus(state, self._mode, opens_at, freezes_at, settled, len(ladder.claims.runners()))
        return api.LadderView(status, rows, latest)

    async def history(self, team: str) -> list[api.RatingPoint]:
        return await self._ladder.read(games.history, self._mode, team)

    async def team(self, team: str) -> api.LadderTeam:
        public = await self.public()
        teams = [row for row in public.rows if not row.house]
        rank, row = next(((rank, row) for rank, row in enumerate(teams, 1) if row.team == team), (None, None))
        own, played, history = await self.versions(team), await self.games(team, None), await self.history(team)
        limits = self._ladder.settings.submission_limits
        return api.LadderTeam(team, public.status, row, rank, own, played, history, limits)

    async def versions(self, team: str) -> list[api.VersionView]:
        def read(db: Connection) -> list[api.VersionView]:
            rated = {one.version: one for one in ladder_versions.contenders_of(db, self._mode, team)}
            trials, (active, _) = games.trials(db, team), ladder_versions.choice(db, team) or (None, None)
            return [
                api.VersionView(
                    version=own.number,
                    submitted_at=own.submitted_at,
                    size=own.size,
                    state=own.state,
                    active=own.id == active,
                    trial=trials[own.id],
                    fault=own.fault,
                    played=rated[own.id].played if own.id in rated else 0,
                    rating=round(rated[own.id].estimate.rating) if own.id in rated else None,
                )
                for own in reversed(ladder_versions.of_team(db, team))
            ]

        return await self._ladder.read(read)

    async def version(self, team: str, number: int) -> api.VersionView:
        await self._ladder.read(versions.numbered, team, number)
        return next(view for view in await self.versions(team) if view.version == number)

    async def trial_log(self, team: str, number: int) -> str:
        return await self._ladder.read(lambda db: ladder_versions.trial_log(db, versions.numbered(db, team, number).id))

    async def code_path(self, team: str, number: int) -> Path:
        version = await self._ladder.read(versions.numbered, team, number)
        assert version.digest
        return self._ladder.files.code_path(version.digest)

    async def games(self, team: str, before: str | None) -> list[api.LadderGame]:
        found = await self._ladder.read(games.of_team, team, before, TEAM_GAMES)
        return [_as_seen_by(team, game) for game in self._with_claims(found)]

    async def game(self, team: str | None, game: str) -> api.LadderGame:
        found = await self._ladder.read(lambda db: games.views(db, [games.seq_of(db, game)]))
        return _as_seen_by(team, self._with_claims(found)[0])

    async def log(self, team: str, game: str) -> str:
        return (await self._own_part(team, game, LOG, "not_found")).decode()

    async def notes(self, team: str, game: str) -> bytes:
        """As gzip."""
        return await self._own_part(team, game, NOTES, "no_notes")

    async def part(self, game: str, member: str, code: str = "no_replay") -> bytes:
        known = await self.game(None, game)
        found = await self._ladder.files.of_game(known.id, member) if known.state == "finished" else None
        if found is None:
            raise Refusal(code, "the game has not been played, or its replay and logs were pruned")
        return found

    async def admin(self) -> api.LadderAdmin:
        ladder, public = self._ladder, await self.public()
        queue = await ladder.read(lambda db: games.views(db, [game.seq for game in games.queued(db)[:QUEUE_GAMES]]))
        unsettled = sum(not row.settled and not row.house for row in public.rows)
        ranked = {row.team for row in public.rows}
        missing = [team for team in ladder.teams if team not in ranked]
        runners, teams = ladder.claims.runners(), sum(not row.house for row in public.rows)
        return api.LadderAdmin(public.status, self._with_claims(queue), runners, unsettled, missing, teams)

    async def _own_part(self, team: str, game: str, member: str, code: str) -> bytes:
        teams = [side.team for side in (await self.game(None, game)).sides]
        if team not in teams:
            raise Refusal(code, f"{team} did not play that game")
        return await self.part(game, member.format(seat=teams.index(team)), code)

    def _with_claims(self, found: list[api.LadderGame]) -> list[api.LadderGame]:
        held = self._ladder.claims.held()
        for game in found:
            if game.state == "queued" and game.id in held:
                game.state = "playing"
        return found


def _as_seen_by(team: str | None, game: api.LadderGame) -> api.LadderGame:
    for side in game.sides:
        if side.fault and side.team != team:
            side.fault = HIDDEN_FAULT
    return game
