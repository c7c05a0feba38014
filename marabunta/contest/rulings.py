"""The organiser's changes to results, and what each would undo."""

from collections.abc import Callable
from hashlib import sha256

from msgspec.structs import replace
from twisted.internet.defer import Deferred, DeferredLock

from marabunta.contest.progress import Progress
from marabunta.contest.series import Game
from marabunta.contest.tournaments import Tournaments
from marabunta.contest.views import Ranking
from marabunta.lobby.lobby import Lobby
from marabunta.protocol.api import AffectedGame, Effects, MatchSummary
from marabunta.protocol.names import Spellings
from marabunta.protocol.snapshots import UNCOUNTED, Result
from marabunta.protocol.values import Refusal
from marabunta.store.documents import Documents
from marabunta.store.files import StoreError
from marabunta.store.results import UNFOLLOWED, Results
from marabunta.wall_time import wall_time

Change = Callable[[Result], Result]
Confirm = bool | str
"""True, or the token of the effects that the organiser was shown."""


class Rulings:
    def __init__(self, lobby: Lobby, tournaments: Tournaments, results: Results, documents: Documents) -> None:
        self._lobby, self._tournaments, self._results, self._documents = lobby, tournaments, results, documents
        self._one_at_a_time = DeferredLock()

    async def unfollowed(self) -> list[Result]:
        """Outside tournaments, which see to their own: the results whose ruling a crash cut short."""
        found = await self._documents.all(UNFOLLOWED, Result)
        return [await self._results.get(before.id) for before in found if not self._tournaments.holding(before)]

    def resume(self, unfollowed: list[Result]) -> None:
        for result in unfollowed:
            Deferred.fromCoroutine(self._follow(result)).addErrback(lambda failure: failure.trap(StoreError))

    async def correct(self, match: str, winner: str | None, reason: str, confirm: Confirm = False) -> Result:
        return await self._rule(match, awarded_to(winner), reason, confirm)

    async def rematch(self, match: str, reason: str, confirm: Confirm = False) -> Result:
        """The result no longer counts, and an official game is played again."""
        return await self._rule(match, voided, reason, confirm)

    async def preview(self, match: str, change: Change) -> Effects:
        """What the ruling would do. An impossible one is refused."""
        before, summary = await self._results.get(match), await self._results.summary(match)
        running, rematch = self._tournaments.holding(summary), change is voided
        (_check_rematch if rematch else _check_correction)(summary, running.progress if running else None)
        after = change(before)
        if not running:
            return Effects()
        trial = running.progress.copy()
        trial.amend(Game.of(after, running.tournament.submitted), rematch)
        return _effects(running.progress, trial, running.running_games(), match)

    async def _rule(self, match: str, change: Change, reason: str, confirm: Confirm) -> Result:
        async with self._one_at_a_time:
            _check_confirmed(await self.preview(match, change), confirm)
            result = await self._results.amend(match, change, reason, wall_time(self._lobby.registry.clock))
            await self._follow(result)
        return result

    async def _follow(self, result: Result) -> None:
        if result.ending == "void" and result.kind == "official" and not result.label:
            await self._lobby.reserved.reserve_again(result)
        await self._tournaments.amend(result)


def awarded_to(typed: str | None) -> Change:
    """The winner goes first, and the others keep their order. With none, all draw."""

    def change(result: Result) -> Result:
        names = [team.name for team in result.teams]
        if len(names) < 2:
            raise Refusal("wrong_state", "that match never had two teams")
        winner = None if typed is None else Spellings(names).find(typed)
        if typed is not None and not winner:
            raise Refusal("unknown_team", f"the teams of that match are {', '.join(names)}")
        others = [team.rank for team in result.teams if team.name != winner]
        teams = [
            replace(team, rank=1 if winner in (None, team.name) else 2 + sum(rank < team.rank for rank in others))
            for team in result.teams
        ]
        ending = "ruling" if result.ending in (*UNCOUNTED, "forfeit", "abandoned") else result.ending
        teams.sort(key=lambda team: team.rank)
        return replace(result, winner=winner, teams=teams, ending=ending, corrected=True)

    return change


def voided(result: Result) -> Result:
    return replace(result, winner=None, teams=[replace(t, rank=1) for t in result.teams], ending="void", corrected=True)


def _check_in_place(match: MatchSummary, progress: Progress | None) -> None:
    if match.excluded == "deleted":
        raise Refusal("wrong_state", f"that game counts for nothing, as {match.label} was deleted")
    if match.excluded == "displaced" or (progress and match.id in progress.displaced):
        raise Refusal("wrong_state", f"a ruling on an earlier game took that one's place in {match.label} away")


def _check_correction(match: MatchSummary, progress: Progress | None) -> None:
    """One game counts for each place."""
    _check_in_place(match, progress)
    if match.counts:
        return
    if progress:
        since = match.ruling.at if match.ruling else match.ended_at
        if again := [game.id for game in progress.series_with(match.id).counted if game.ended_at > since]:
            raise Refusal("wrong_state", f"that game was played again; correct {again[0]}, which took its place")
    elif match.label:
        raise Refusal("wrong_state", f"{match.label} was deleted, and may have played that game again")
    elif match.kind == "official" and match.ending == "void":
        raise Refusal("wrong_state", "a rematch took that game's place; correct the rematch once it is over")


def _check_rematch(match: MatchSummary, progress: Progress | None) -> None:
    _check_in_place(match, progress)
    if not match.counts:
        raise Refusal("wrong_state", f"that result already counts for nobody ({match.ending})")
    if match.label and not progress:
        raise Refusal("wrong_state", f"{match.label} was deleted, so its games can't be played again")
    if progress and (gone := [team.name for team in match.teams if team.name in progress.tournament.withdrawn]):
        raise Refusal("wrong_state", f"{gone[0]} has withdrawn from {match.label}; enter it again, or correct the game")


def _check_confirmed(effects: Effects, confirm: Confirm) -> None:
    if effects.token and confirm not in (True, effects.token):
        games = "; ".join(f"{' v '.join(game.teams)} ({game.match})" for game in effects.undone + effects.stopped)
        lead = "games have moved on since the preview, and this ruling now" if confirm else "this ruling"
        raise Refusal("needs_confirmation", f"{lead} undoes {games}; nothing is changed until you confirm it")


def _effects(before: Progress, after: Progress, running: set[str], match: str) -> Effects:
    undone, stopped = before.lost_in(after, running)
    restored, _ = after.lost_in(before, set())
    was_due = set(before.next_games())
    stage, opened = before.stage_of(match), before.tournament.opened
    by_table = stage if before.format.draws_by_table else None
    return Effects(
        tournament=before.tournament.name,
        undone=_affected(before, undone),
        stopped=_affected(before, stopped),
        restored=_affected(after, restored),
        new_games=_affected(after, [game for game in after.next_games() if game not in was_due]),
        kept_rounds=list(range(by_table.number + 1, opened + 1)) if by_table else [],
        redrawn_round=len(before.rounds) if by_table and len(before.rounds) > opened else None,
        pauses=after.tournament.ruled,
        champion_before=next(iter(Ranking(before).podium), None),
        champion_after=next(iter(Ranking(after).podium), None),
        token=sha256(" ".join(sorted(undone + stopped)).encode()).hexdigest()[:12] if undone or stopped else None,
    )


def _affected(progress: Progress, games: list[str]) -> list[AffectedGame]:
    winners = {game: progress.games[game].winner for game in games if game in progress.games}
    return [
        AffectedGame(game, stage, list(progress.series_with(game).teams), winners.get(game))
        for game in games
        if (stage := progress.stage_of(game))
    ]
