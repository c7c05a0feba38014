"""The organiser's changes to results."""

from collections.abc import Callable

from msgspec.structs import replace
from twisted.internet.defer import Deferred

from marabunta.contest.tournaments import Tournaments
from marabunta.lobby.lobby import Lobby
from marabunta.protocol.snapshots import UNCOUNTED, Result
from marabunta.protocol.values import Refusal
from marabunta.store.results import Results


class Rulings:
    def __init__(self, lobby: Lobby, tournaments: Tournaments, results: Results) -> None:
        self._lobby, self._tournaments, self._results = lobby, tournaments, results

    def resume(self) -> None:
        Deferred.fromCoroutine(self._results.catch_up())  # A stop may have come in the middle of a correction.

    async def correct(self, match: str, winner: str | None, reason: str) -> Result:
        return await self._amend(match, lambda result: _awarded(result, winner), reason)

    async def rematch(self, match: str, reason: str) -> Result:
        """The result no longer counts, and the game is played again."""
        result = await self._amend(match, _voided, reason)
        if result.kind == "official" and not result.label:
            self._lobby.reserved.reserve([player.name for player in result.players])
        return result

    async def _amend(self, match: str, change: Callable[[Result], Result], reason: str) -> Result:
        result = await self._results.amend(match, change, reason, self._lobby.registry.clock.seconds())
        self._tournaments.amended(result)
        await self._results.catch_up()
        return result


def _awarded(result: Result, winner: str | None) -> Result:
    """The winner goes first, and the others keep their order. With none, all draw."""
    names = [team.name for team in result.teams]
    if len(names) < 2:
        raise Refusal("wrong_state", "that match never had two teams")
    if winner is not None and winner not in names:
        raise Refusal("unknown_team", f"the teams of that match are {', '.join(names)}")
    others = [team.rank for team in result.teams if team.name != winner]
    teams = [
        replace(team, rank=1 if winner in (None, team.name) else 2 + sum(rank < team.rank for rank in others))
        for team in result.teams
    ]
    ending = "ruling" if result.ending in (*UNCOUNTED, "forfeit") else result.ending
    return replace(
        result, winner=winner, teams=sorted(teams, key=lambda team: team.rank), ending=ending, corrected=True
    )


def _voided(result: Result) -> Result:
    if result.ending in UNCOUNTED:
        raise Refusal("wrong_state", f"that result already counts for nobody ({result.ending})")
    return replace(result, winner=None, teams=[replace(t, rank=1) for t in result.teams], ending="void", corrected=True)
