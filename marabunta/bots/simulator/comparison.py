"""Whether one bot is better than another: pairs of games on one map with the seats swapped, until a test decides."""

import time
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Executor, Future
from itertools import islice

from msgspec import Struct

from marabunta.bots.loading import AnyBot, entrant
from marabunta.bots.simulator.series import (
    Matchup,
    Outcome,
    check_seats,
    latencies_for,
    mode_for,
    names_of,
    play_games,
    prepare,
)
from marabunta.bots.simulator.statistics import SequentialTest, Verdict, elo
from marabunta.match.modes import Mode

EDGE = 0.6
MOST_GAMES = 20_000
Trial = list[list[Outcome]]
"""One pair of games: or, against a third bot, the new bot's pair and then the old one's."""


class Comparison(Struct):
    bots: list[str]
    verdict: Verdict = "same"
    decided: bool = False
    """False if the games ran out first."""
    elo: float = 0
    """The new bot's rating less the old one's."""
    interval: tuple[float, float] = (0, 0)
    """At 97.5%, wherever the test stopped."""
    games: int = 0
    wins: list[int] = []
    draws: int = 0
    faults: list[int] = []
    wall_seconds: float = 0
    tracebacks: list[str | None] = []


def compare(
    new: AnyBot,
    old: AnyBot,
    against: Sequence[AnyBot] = (),
    seed: int = 0,
    *,
    executor: Executor | None = None,
    mode: Mode | str | None = None,
    latency_ms: float | Sequence[float] = 0,
    edge: float = EDGE,
    most_games: int = MOST_GAMES,
    ahead: int = 16,
    on_progress: Callable[[int], object] = lambda games: None,
) -> Comparison:
    """`same` means that neither takes as much as `edge` of the points. `ahead` pairs wait in the executor."""
    began = time.perf_counter()
    everyone = [entrant(bot) for bot in (new, old, *against)]
    played, latencies = mode_for(everyone, mode), latencies_for(everyone, latency_ms)
    check_seats(played, 2)
    prepare(everyone, played)

    def between(*sides: int) -> Matchup:
        links = [latencies[side] for side in sides]
        return Matchup([everyone[side] for side in sides], played, seed, latencies_ms=links, paired=True)

    rivals = range(2, len(everyone))
    schedule = [[between(0, rival), between(1, rival)] for rival in rivals] or [[between(0, 1)]]
    # Each round meets every rival once, so that the rounds are alike and the test's one score is their mean.
    games_a_round = 2 * sum(map(len, schedule))
    found = Comparison(names_of(everyone)[:2], wins=[0, 0], faults=[0, 0], tracebacks=[None, None])
    test, points = SequentialTest((edge - 0.5) / (2 if against else 1)), 0.0
    for trials in _rounds(schedule, max(most_games // games_a_round, 1), executor, ahead):
        scores = [_count(trial, found) for trial in trials]
        test.add(sum(ours - theirs + 1 for ours, theirs in scores) / 2 / len(scores))
        points += sum(ours + theirs for ours, theirs in scores) / 2 / len(scores)
        found.games += games_a_round
        on_progress(games_a_round)
        if verdict := test.verdict():
            found.verdict, found.decided = verdict, True
            break

    def difference(score: float) -> float:
        level = points * games_a_round / found.games  # The two bots' mean share of the points against the rivals.
        return round(elo(level + score - 0.5) - elo(level - score + 0.5) if against else elo(score), 1) + 0.0

    low, high = test.interval()
    found.elo, found.interval = difference(test.mean), (difference(low), difference(high))
    found.wall_seconds = round(time.perf_counter() - began, 3)
    return found


def _play_round(schedule: list[list[Matchup]], number: int) -> list[Trial]:
    firsts = range(2 * number * len(schedule), 2 * (number + 1) * len(schedule), 2)
    return [
        [play_games(matchup, range(first, first + 2)) for matchup in trial]
        for first, trial in zip(firsts, schedule, strict=True)
    ]


def _rounds(schedule: list[list[Matchup]], most: int, executor: Executor | None, ahead: int) -> Iterator[list[Trial]]:
    """In order, so that quick games count no sooner than long ones."""
    if not executor:
        yield from (_play_round(schedule, number) for number in range(most))
        return
    submitted = (executor.submit(_play_round, schedule, number) for number in range(most))
    waiting: deque[Future[list[Trial]]] = deque(islice(submitted, ahead))
    while waiting:
        yield waiting.popleft().result()
        waiting.extend(islice(submitted, 1))


def _count(trial: Trial, found: Comparison) -> tuple[float, float]:
    """Add a trial to the totals, and give the new bot's and the old one's shares of their games' points."""
    shares = []
    for bot, (pair, side) in enumerate([(trial[0], 0), (trial[-1], 1 if len(trial) == 1 else 0)]):
        wins, draws = sum(game.winner == side for game in pair), sum(game.winner is None for game in pair)
        faults = [game.faults[side] for game in pair if side in game.faults]
        found.wins[bot] += wins
        found.faults[bot] += len(faults)
        found.tracebacks[bot] = found.tracebacks[bot] or next(iter(faults), None)
        shares.append((wins + draws / 2) / 2)
    found.draws += sum(game.winner is None for pair in trial for game in pair)
    return shares[0], shares[1]
