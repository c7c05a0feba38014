"""What the hall's screen needs between results: the live scores, and the game that the organiser pinned."""

from msgspec import Struct

from marabunta.lobby.lobby import Lobby
from marabunta.match.engine import Match
from marabunta.protocol.api import Live, LiveGame, LiveSide
from marabunta.protocol.values import Refusal
from marabunta.store.documents import Documents
from marabunta.store.results import Results
from marabunta.wall_time import wall_time

DOCUMENT = "pin"


class Pinned(Struct):
    match: str | None = None
    live: bool = False
    """Then the pin lapses when the match ends."""


class Show:
    def __init__(self, lobby: Lobby, results: Results, documents: Documents) -> None:
        self._registry, self._results, self._documents = lobby.registry, results, documents
        self._pinned = Pinned()

    async def load(self) -> None:
        self._pinned = next(iter(await self._documents.all(DOCUMENT, Pinned)), self._pinned)

    async def pin(self, match: str | None) -> None:
        live = match in self._registry.matches
        if match is not None and not live and not await self._results.stored_among([match]):
            raise Refusal("unknown_match", "no match, live or finished, has that id")
        self._pinned = Pinned(match, live)
        await self._documents.put(DOCUMENT, "projector", self._pinned)

    def live(self, with_scores: bool) -> Live:
        matches, pinned = self._registry.matches, self._pinned
        official = (match for match in matches.values() if with_scores and match.record.kind == "official")
        games = [_scores(match) for match in official if not match.record.waiting]
        lapsed = pinned.live and pinned.match not in matches
        return Live(wall_time(self._registry.clock), None if lapsed else pinned.match, games)


def _scores(match: Match) -> LiveGame:
    view = match.view()
    sides = []
    for team in view.teams:
        players = [player for player in view.players if player.team == team.name]
        hp, damage = sum(player.hp for player in players), sum(player.stats.damage_dealt for player in players)
        sides.append(LiveSide(team.name, view.points.get(team.name), hp, damage))
    return LiveGame(view.id, view.label, view.left_ms, sides)
