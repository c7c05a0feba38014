"""Notices when connections keep taking one team's seat from each other, as two laptops in play-again loops do."""

from collections import Counter
from dataclasses import dataclass, field

from twisted.internet.interfaces import IDelayedCall

from marabunta.lobby.registry import Registry
from marabunta.protocol.admin import Fight
from marabunta.store.alerts import Alerts
from marabunta.wall_time import wall_time

CALM_SECONDS = 30
"""A fight is over after this long without a takeover."""
ADDRESSES_SHOWN = 4


@dataclass
class Takeovers:
    calm: IDelayedCall
    by_vessel: Counter[int] = field(default_factory=Counter)
    """A relaunched classic bot takes each of its vessels once, and that is one takeover."""
    addresses: dict[str, None] = field(default_factory=dict)
    at: float = 0

    @property
    def count(self) -> int:
        return max(self.by_vessel.values())

    @property
    def is_fight(self) -> bool:
        return self.count >= (2 if len(self.addresses) > 1 else 3)


class Fights:
    def __init__(self, registry: Registry, alerts: Alerts) -> None:
        self._registry, self._clock, self._alerts = registry, registry.clock, alerts
        self._recent: dict[str, Takeovers] = {}

    @property
    def current(self) -> list[Fight]:
        return [Fight(team, [*one.addresses], one.count, one.at) for team, one in self._recent.items() if one.is_fight]

    def note(self, team: str, loser: str, taker: str, vessel: int = 0) -> None:
        """`loser` and `taker` are addresses. A fight is an alert only where it can cost an official game."""
        calm = self._clock.callLater(CALM_SECONDS, self._end, team)
        if takeovers := self._recent.get(team):
            takeovers.calm.cancel()
        else:
            takeovers = self._recent[team] = Takeovers(calm)
        takeovers.calm, takeovers.at = calm, wall_time(self._clock)
        takeovers.by_vessel[vessel] += 1
        takeovers.addresses = dict.fromkeys([*dict.fromkeys([*takeovers.addresses, loser, taker])][:ADDRESSES_SHOWN])
        seat = self._registry.seat_of.get(team)
        if takeovers.is_fight and seat and self._registry.host_of(self._registry.place_of[seat]).official:
            where = " and ".join(takeovers.addresses)
            self._alerts.sound(_subject(team), f"taken {takeovers.count} times, from {where}; stop all but one")

    def stop(self) -> None:
        for takeovers in self._recent.values():
            takeovers.calm.cancel()
        self._recent.clear()

    def _end(self, team: str) -> None:
        del self._recent[team]
        self._alerts.clear(_subject(team))


def _subject(team: str) -> str:
    return f"Two machines or programs fight over the seat of {team}"
