"""The games of tournaments between submitted bots. One whose runner is gone is played again from its start."""

from collections import Counter

from twisted.logger import Logger

from marabunta.contest.ladder.claims import Claims
from marabunta.contest.tournaments import Tournaments
from marabunta.lobby.registry import Registry
from marabunta.match.engine import Match
from marabunta.match.modes import Mode
from marabunta.store.alerts import Alerts

LOOK_SECONDS, LOOKS = 0.5, 3
"""Long enough for a runner to dial again, and too short for a house bot to win against an empty seat."""
ALERT = "A game between submitted bots is waiting for a runner"
log = Logger()


class LiveGames:
    def __init__(self, tournaments: Tournaments, registry: Registry, claims: Claims, alerts: Alerts) -> None:
        self._tournaments, self._registry, self._claims, self._alerts = tournaments, registry, claims, alerts
        self._deserted: Counter[str] = Counter()
        """By match: at how many looks in a row."""

    def unfinished(self) -> list[tuple[str, Mode, dict[str, int]]]:
        """The match, its mode, and each team's version. A game of two house bots needs no runner."""
        games = self._tournaments.submitted_games()
        return [game for game in games if game[2] and not self._match(game[0]).record.result]

    def look(self) -> None:
        """To be called every `LOOK_SECONDS`."""
        games = [match for match, _, _ in self.unfinished()]
        if games and not self._claims.runners():
            self._alerts.sound(ALERT, "start one with `marabunta runner`")
        else:
            self._alerts.clear(ALERT)
        deserted = [match for match in games if _is_deserted(self._match(match))]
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
