"""A version's rating is the one that best explains all of its games, on Elo's scale (a Bradley-Terry model).

After a game, each of the two versions is fitted again to its whole record, against its opponents' ratings as they
now are. So an early win against a bot that later proves weak is worth less, and no result fades with age.
"""

import math
from collections.abc import Iterable, Sequence

from marabunta.store.ladder_rows import Estimate, Meetings, RatedVersion

SLOPE = math.log(10) / 400
NEWCOMER = Estimate(1500, 500)
VERSION_CHANGE = 250
"""How far a team's new version may be expected to lie from its last."""


def inherited(previous: Estimate | None) -> Estimate:
    """A new version starts where its team stands, so that submitting again sheds nothing."""
    if previous is None:
        return NEWCOMER
    return Estimate(previous.rating, min(math.hypot(previous.deviation, VERSION_CHANGE), NEWCOMER.deviation))


def expected_score(rating: float, opponent: float) -> float:
    return (1 + math.tanh(SLOPE * (rating - opponent) / 2)) / 2


def fitted(prior: Estimate, records: Sequence[Meetings]) -> Estimate:
    """The most probable rating, by bisection on the slope of its likelihood, and the deviation from its curvature."""

    def slope(rating: float) -> float:
        surplus = sum(one.score - one.games * expected_score(rating, one.opponent) for one in records)
        return SLOPE * surplus - (rating - prior.rating) / prior.deviation**2

    low, high = prior.rating - 4096, prior.rating + 4096
    while high - low > 0.25:
        middle = (low + high) / 2
        low, high = (middle, high) if slope(middle) > 0 else (low, middle)
    rating = (low + high) / 2
    precision = prior.deviation**-2 + sum(one.games * information(rating, one.opponent) for one in records)
    return Estimate(rating, precision**-0.5)


def information(rating: float, opponent: float) -> float:
    """What one game adds to the precision of either rating. It is greatest between equals."""
    chance = expected_score(rating, opponent)
    return SLOPE**2 * chance * (1 - chance)


def ranked(contenders: Iterable[RatedVersion]) -> list[RatedVersion]:
    """Best first. A team that has never played a rated game comes after all that have."""
    return sorted(contenders, key=lambda one: (one.estimate == NEWCOMER, -one.estimate.rating, one.team))
