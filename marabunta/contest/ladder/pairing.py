"""Whose turn it is, and against whom. Games go where they teach most, and no team can take them all."""

from collections import Counter
from collections.abc import Mapping, Sequence

from marabunta.contest.ladder.ratings import information
from marabunta.contest.ladder.settings import LadderSettings
from marabunta.store.ladder_rows import QueuedGame, RatedVersion

FAIR_TURN = 4
"""One turn in so many goes to the version that has waited longest, however much else is urgent."""
SLOW_SECONDS, REST = 5, 3
"""After a longer game, the team for which it was played lets all others go first, for so many times as long."""


def is_settled(contender: RatedVersion, settings: LadderSettings, pending: int = 0) -> bool:
    """A bot that beats all the others, or loses to all, never gets a sure rating: hence `most_games`."""
    played = contender.played + pending
    sure = contender.estimate.deviation <= settings.settled_deviation
    return not is_new(contender, settings, pending) and (sure or played >= settings.most_games)


def is_new(contender: RatedVersion, settings: LadderSettings, pending: int = 0) -> bool:
    return contender.played + pending < contender.played_before + settings.first_games


class PairingOrder:
    """Trials come first. Then challenges and new versions, team by team in turn. Then the least certain rating."""

    def __init__(self, settings: LadderSettings) -> None:
        self._settings = settings
        self._turn = 0
        self._served: dict[str, int] = {}
        """Each team's last turn."""
        self._rests_until: dict[str, float] = {}
        self._trials_rest_until: dict[str, float] = {}
        self._last_was_trial = False

    def charge(self, team: str, began: float, ended: float, trial: bool = False) -> None:
        if ended - began > SLOW_SECONDS:
            for rests in (self._rests_until, self._trials_rest_until) if trial else (self._rests_until,):
                rests[team] = max(rests.get(team, 0), ended) + REST * (ended - began)

    def next(
        self, requests: Sequence[QueuedGame], contenders: Sequence[RatedVersion], pending: Counter[int], now: float = 0
    ) -> QueuedGame | RatedVersion | None:
        """A trial or a challenge to play, or a version to pair. `pending` counts unfinished games by version."""
        settings = self._settings
        unsettled = [one for one in contenders if not is_settled(one, settings, pending[one.version])]
        if requests or not all(one.house for one in unsettled):  # House bots have games enough as opponents.
            unsettled = [one for one in unsettled if not one.house]
        # Somebody is waiting to see a trial. They get every other turn at most, so that they starve nobody.
        trials = [game for game in requests if game.kind == "trial" and not self._last_was_trial]
        trials = [game for game in trials if self._trials_rest_until.get(game.team, 0) <= now]
        resting = {team for team, until in self._rests_until.items() if until > now}
        if {want.team for want in requests}.union(one.team for one in unsettled) - resting:
            requests = [game for game in requests if game.team not in resting]
            unsettled = [one for one in unsettled if one.team not in resting]
        new = [one for one in unsettled if is_new(one, settings, pending[one.version])]
        others = [one for one in unsettled if not is_new(one, settings, pending[one.version])]
        urgent: Sequence[QueuedGame | RatedVersion] = trials or [*requests, *new]
        chosen: QueuedGame | RatedVersion
        if fair_turn := bool(others) and (self._turn + 1) % FAIR_TURN == 0:
            chosen = min(others, key=self._last_served)
        elif urgent:
            chosen = min(urgent, key=self._last_served)
        elif others:
            chosen = max(others, key=lambda one: one.estimate.deviation / (1 + pending[one.version]))
        else:
            return None
        if not fair_turn:
            self._last_was_trial = isinstance(chosen, QueuedGame) and chosen.kind == "trial"
        self._turn += 1
        self._served[chosen.team] = self._turn
        return chosen

    def _last_served(self, want: QueuedGame | RatedVersion) -> int:
        return self._served.get(want.team, 0)


def opponent_for(contender: RatedVersion, contenders: Sequence[RatedVersion], met: Mapping[int, int]) -> RatedVersion:
    """The closest and least certain, but seldom the same again: one bot may be another's bane and no one else's."""

    def lesson(other: RatedVersion) -> float:
        doubt = contender.estimate.deviation**2 + min(other.estimate.deviation, 2 * contender.estimate.deviation) ** 2
        closeness = information(contender.estimate.rating, other.estimate.rating)
        return closeness * doubt / (1 + met.get(other.version, 0))

    return max((other for other in contenders if other.version != contender.version), key=lesson)
