"""The games of tournaments between submitted bots. One whose runner is gone is played again from its start."""

from collections import Counter

from twisted.internet.interfaces import IDelayedCall
from twisted.logger import Logger

from marabunta.contest.tournaments import Tournaments
from marabunta.lobby.registry import Registry
from marabunta.match.engine import Match
from marabunta.match.modes import Mode

LOOK_SECONDS, LOOKS = 0.5, 3
"""Long enough for a runner to dial again, and too short for a house bot to win against an empty seat."""
log = Logger()


class LiveGames:
    def __init__(self, tournaments: Tournaments, registry: Registry) -> None:
        self._tournaments, self._registry = tournaments, registry
        self._deserted: Counter[str] = Counter()
        """By match: at how many looks in a row."""
        self._timer: IDelayedCall | None = None

    def unfinished(self) -> list[tuple[str, Mode, dict[str, int]]]:
        """The match, its mode, and each team's version. From now on they are watched."""
        games = [game for game in self._tournaments.submitted_games() if not self._match(game[0]).record.result]
        if games and not self._timer:
            self._timer = self._registry.clock.callLater(LOOK_SECONDS, self._look)
        return games

    def stop(self) -> None:
        if self._timer and self._timer.active():
            self._timer.cancel()

    def _look(self) -> None:
        self._timer = None
        deserted = [match for match, _, _ in self.unfinished() if _is_deserted(self._match(match))]
        self._deserted = Counter({match: self._deserted[match] + 1 for match in deserted})
        for match in [match for match in deserted if self._deserted[match] >= LOOKS]:
            log.warn("Match {match} lost its runner, and will be played again", match=match)
            self._match(match).cut_short("abandoned")

    def _match(self, match: str) -> Match:
        return self._registry.matches[match]


def _is_deserted(match: Match) -> bool:
    """A seat that a restart of the daemon cut off has its own time to come back."""
    record = match.record
    absent = [seat for seat in record.seats if seat.status == "playing" and not (seat.connected or seat.awaited)]
    return bool(absent) and not record.waiting
