"""The organiser's powers over matches, their results and the universe."""

from collections.abc import Callable
from contextlib import suppress

from msgspec import Struct
from msgspec.structs import replace
from twisted.internet.defer import Deferred

from marabunta.contest.tournaments import Tournaments
from marabunta.lobby.lobby import Lobby
from marabunta.match.engine import Match
from marabunta.protocol.api import Universe
from marabunta.protocol.snapshots import UNCOUNTED, Result
from marabunta.protocol.values import InvalidMessage, Refusal
from marabunta.store.documents import Documents
from marabunta.store.results import Results

DOCUMENT = "universe"


class Override(Struct):
    chosen: Universe
    in_place_of: Universe
    """What the settings said. Once they say something else, they win."""


class Referee:
    def __init__(self, lobby: Lobby, tournaments: Tournaments, results: Results, documents: Documents) -> None:
        self._lobby, self._tournaments, self._results, self._documents = lobby, tournaments, results, documents
        self._configured = lobby.arena.universe

    def resume(self, overrides: list[Override]) -> None:
        for override in overrides:
            if override.in_place_of == self._configured:
                with suppress(InvalidMessage):  # It no longer suits the rules.
                    self._lobby.arena.set_universe(override.chosen)
        Deferred.fromCoroutine(self._results.catch_up())  # A stop may have come in the middle of a correction.

    def set_universe(self, universe: Universe) -> Deferred[None]:
        self._lobby.arena.set_universe(universe)
        self._lobby.listing.changed()
        return self._documents.put(DOCUMENT, "arena", Override(universe, self._configured))

    def find(self, match: str) -> Match:
        found = self._lobby.directory.find(match)
        if found.record.kind == "bench":
            raise Refusal("wrong_state", f"that is where the teams of {found.record.label} wait, and not a game")
        return found

    def force_start(self, match: Match) -> None:
        """With those who are there. Bots fill a room, and an official match with one team or none is forfeited."""
        record = match.record
        if not record.waiting:
            raise Refusal("already_started", "the match has started")
        if record.paused:
            raise Refusal("wrong_state", "the match is paused; resume it first")
        if record.kind == "official" and len(record.seats) < 2 and record.still_awaited():
            match.cut_short("forfeit")
        elif record.kind in ("room", "quick") and record.seats:
            self._lobby.rooms.start_with_bots(match)
        elif len(record.seats) < 2:
            raise Refusal("not_ready", "a match needs two teams")
        else:
            match.start()

    def abort(self, match: Match) -> None:
        """It counts for nobody. A tournament plays the game again."""
        if match.record.waiting and not match.record.label:
            match.close()
        else:
            match.cut_short("aborted")

    async def correct(self, match: str, winner: str | None, reason: str) -> Result:
        return await self._amend(match, lambda result: _awarded(result, winner), reason)

    async def rematch(self, match: str, reason: str) -> Result:
        """The result no longer counts, and the game is played again."""
        result = await self._amend(match, _voided, reason)
        if result.kind == "official" and not result.label:
            self._lobby.officials.reserve([player.name for player in result.players])
        return result

    async def _amend(self, match: str, change: Callable[[Result], Result], reason: str) -> Result:
        result = await self._results.amend(match, change, reason, self._lobby.directory.clock.seconds())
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
