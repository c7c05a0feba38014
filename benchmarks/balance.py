"""Whether the game is fair and the house bots are in the right order: `python -m benchmarks.balance [--jobs N]`.

The games are seeded, so the figures are the same on any machine.
"""

import argparse
import sys
from collections.abc import Iterator
from concurrent.futures import Executor, ProcessPoolExecutor
from typing import NamedTuple

from marabunta.bots.loading import entrant
from marabunta.bots.simulator import Report, simulate
from marabunta.match.modes import build_modes


class Share(NamedTuple):
    what: str
    part: int
    whole: int
    least: float = 0
    most: float = 1

    @property
    def holds(self) -> bool:
        return self.least <= self.part / self.whole <= self.most

    @property
    def figure(self) -> str:
        verdict = "within" if self.holds else "OUTSIDE"
        return f"{self.part / self.whole:.1%} of {self.whole} games, {verdict} {self.least:.0%} to {self.most:.0%}"


def shares(executor: Executor, seed: int) -> Iterator[Share]:
    def play(one: str, other: str, games: int, mode: str = "arena") -> Report:
        return simulate([entrant(one), entrant(other)], games, seed, executor=executor, mode=build_modes()[mode])

    for bot in ("hunter", "ace"):
        report = play(bot, bot, 2000)
        yield Share(f"{bot} v {bot}: won by the one named first", report.wins[0], sum(report.wins), 0.47, 0.53)
        yield Share(f"{bot} v {bot}: won from the first seat", report.first_wins, sum(report.wins), 0.47, 0.53)
        yield Share(f"{bot} v {bot}: at the time limit", report.timeouts, report.games, most=0.1)
    for strong, weak, least in (("hunter", "drifter", 0.95), ("ace", "hunter", 0.7)):
        report = play(strong, weak, 2000)
        yield Share(f"{strong} beats {weak}", report.wins[0], report.games, least)
    for bot in ("hunter", "ace"):
        report = play(bot, bot, 1000, "tactics")
        yield Share(f"tactics, {bot} v {bot}: won by the first player", report.first_wins, sum(report.wins), 0.45, 0.55)
        yield Share(f"tactics, {bot} v {bot}: ended by elimination", report.games - report.timeouts, report.games, 0.5)


def run() -> Iterator[tuple[str, str]]:
    with ProcessPoolExecutor() as executor:
        for share in shares(executor, seed=0):
            yield share.what, share.figure


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--jobs", type=int, help="by default, one a core")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    missed = False
    with ProcessPoolExecutor(options.jobs) as executor:
        for share in shares(executor, options.seed):
            print(f"{share.what:<52}{share.figure}", flush=True)
            missed |= not share.holds
    sys.exit(missed)


if __name__ == "__main__":
    main()
