"""Intervals, Elo differences, and the sequential test behind `compare`."""

import math
from collections import Counter
from typing import Literal

Z_95 = 1.96
RISK = 0.0125
"""Of each wrong conclusion, however often the test is looked at: so the interval's level is 97.5%."""
STAKES = (0.02, 0.05, 0.1, 0.2, 0.35, 0.6, 0.9)
"""Shares of the wealth at stake. Small ones find a slight edge, and large ones end a rout early."""
WIDEST_ELO = 1200
Verdict = Literal["better", "worse", "same"]


def wilson_interval(wins: int, games: int) -> tuple[float, float]:
    centre = (wins + Z_95**2 / 2) / (games + Z_95**2)
    spread = Z_95 * math.sqrt(wins * (games - wins) / games + Z_95**2 / 4) / (games + Z_95**2)
    return round(max(centre - spread, 0), 4), round(min(centre + spread, 1), 4)


def elo(score: float) -> float:
    """The difference in rating at which a share of the points is expected."""
    if not 0 < score < 1:
        return math.copysign(WIDEST_ELO, score - 0.5)
    return max(min(400 * math.log10(score / (1 - score)), WIDEST_ELO), -WIDEST_ELO)


class SequentialTest:
    """Decides whether the mean of scores from 0 to 1 is above a half, below it, or within `margin` of it.

    It bets against each possible mean. If that mean is the true one, the bets are fair, and by Ville's inequality the
    wealth ever reaches 1 / RISK with probability RISK at most. This assumes nothing of the scores' variance, which is
    zero between two copies of a deterministic bot.
    """

    def __init__(self, margin: float) -> None:
        self._margin = margin
        self._scores: Counter[float] = Counter()

    def add(self, score: float) -> None:
        self._scores[score] += 1

    @property
    def mean(self) -> float:
        return sum(score * times for score, times in self._scores.items()) / self._scores.total()

    def verdict(self) -> Verdict | None:
        if self._is_above(0.5):
            return "better"
        if self._is_below(0.5):
            return "worse"
        return "same" if self._is_above(0.5 - self._margin) and self._is_below(0.5 + self._margin) else None

    def interval(self) -> tuple[float, float]:
        """The means that are not ruled out."""
        low, high = 0.0, 1.0
        for halvings in range(1, 20):
            low += 0.5**halvings * self._is_above(low + 0.5**halvings)
            high -= 0.5**halvings * self._is_below(high - 0.5**halvings)
        return low, high

    def _is_above(self, mean: float) -> bool:
        return self._wins_against({score / mean: times for score, times in self._scores.items()})

    def _is_below(self, mean: float) -> bool:
        return self._wins_against({(1 - score) / (1 - mean): times for score, times in self._scores.items()})

    @staticmethod
    def _wins_against(returns: dict[float, int]) -> bool:
        logs = [sum(n * math.log1p(stake * (back - 1)) for back, n in returns.items()) for stake in STAKES]
        return sum(math.exp(min(wealth, 100)) for wealth in logs) / len(STAKES) >= 1 / RISK
