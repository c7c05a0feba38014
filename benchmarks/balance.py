"""Whether the game is fair and has no easy way to win: `python -m benchmarks.balance [PART...] [--games N]`.

The games are seeded, so the figures are the same on any machine.
"""

import argparse
import sys
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from itertools import pairwise
from statistics import median
from typing import NamedTuple

from benchmarks.challengers.lure import Bait, Lure, WaryLure
from benchmarks.challengers.picket import Ghost, LongPicket, Picket, WaryPicket
from benchmarks.tricks import TRICKS
from marabunta.bots.house import HOUSE_BOTS, Queen
from marabunta.bots.loading import entrant
from marabunta.bots.simulator import simulate
from marabunta.bots.simulator.series import Matchup, play_games
from marabunta.match.modes import build_modes

MODES = build_modes()
GAMES = 200
WITHOUT_A_STAT = {"hull": "0222", "attack": "2022", "speed": "2301", "radar": "2220"}
"""For each stat, a fleet of five like vessels that has none of it, and is near queen's own in the others."""


class Figure(NamedTuple):
    what: str
    value: float
    games: int
    least: float = 0
    most: float = 1
    form: str = "{:.1%}"

    @property
    def holds(self) -> bool:
        return self.least <= self.value <= self.most

    def __str__(self) -> str:
        value, least, most = map(self.form.format, (self.value, self.least, self.most))
        return f"{value} in {self.games} games, {'within' if self.holds else 'OUTSIDE'} {least} to {most}"


def queen_with(*vessels: str):
    """A vessel is written as its four digits. One stands for five alike."""
    return entrant("queen", fleet=[[*map(int, stats)] for stats in vessels] * (5 // len(vessels)))


class Trials:
    def __init__(self, executor, games=GAMES, seed=0):
        self.executor, self.games, self.seed = executor, games, seed

    def play(self, one, other, mode="league", times=1.0):
        return simulate([one, other], int(self.games * times), self.seed, executor=self.executor, mode=mode)

    def share(self, what, one, other, least=0.0, most=1.0, mode="league", times=1.0):
        report = self.play(one, other, mode, times)
        return Figure(what, report.wins[0] / report.games, report.games, least, most)

    def seats(self):
        for bot, mode, margin in (("queen", "league", 0.03), ("ace", "arena", 0.03), ("queen", "tactics", 0.05)):
            report = self.play(bot, bot, mode, times=3)
            what, won = f"{mode}, {bot} v {bot}: won by the first", report.first_wins / sum(report.wins)
            yield Figure(what, won, report.games, 0.5 - margin, 0.5 + margin)

    def staircase(self):
        *steps, _ = pairwise(HOUSE_BOTS)
        for weak, strong in steps:
            yield self.share(f"{strong} beats {weak}", strong, weak, 0.7, 0.95)
        series = Matchup([entrant("queen"), entrant("ace")], MODES["league"], self.seed)
        halves = range(0, self.games, 2), range(1, self.games, 2)
        played = [game for half in self.executor.map(play_games, [series] * 2, halves) for game in half]
        pauses = series.mode.countdown_seconds + series.mode.intermission_seconds
        length = median(game.seconds - pauses for game in played)
        won = sum(game.winner == 0 for game in played) / self.games
        yield Figure("queen beats ace", won, self.games, 0.7, 0.95)
        yield Figure("queen v ace: the median game", length, self.games, 60, 150, "{:.0f} s")
        yield Figure(
            "queen v ace: drawn", sum(game.winner is None for game in played) / self.games, self.games, 0, 0.03
        )

    def tricks(self):
        for mode, tricks in TRICKS.items():
            for trick in tricks:
                yield self.share(f"{mode}: {trick.__name__} beats queen", trick, "queen", 0, 0.4, mode, times=0.25)

    def challengers(self):
        for bot in (Picket, Ghost, Lure, Bait, WaryPicket, LongPicket, WaryLure):
            yield self.share(f"{bot.__name__} beats queen", bot, "queen", 0, 0.4, times=0.5)

    def needs(self):
        for stat, stats in WITHOUT_A_STAT.items():
            yield self.share(f"queen with no {stat} wins", queen_with(stats), "queen", most=0.45)
        for weapon in Queen.weapons:
            denied = entrant("queen", weapons=[other for other in Queen.weapons if other != weapon])
            yield self.share(f"queen with no {weapon} wins", denied, "queen", most=0.45)


PARTS = ["seats", "staircase", "tricks", "challengers", "needs"]


def run() -> Iterator[tuple[str, str]]:
    with ProcessPoolExecutor() as executor:
        for part in PARTS:
            for figure in getattr(Trials(executor), part)():
                yield figure.what, str(figure)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=", ".join(PARTS))
    parser.add_argument("--games", type=int, default=GAMES)
    parser.add_argument("--jobs", type=int, help="by default, one a core")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    missed = False
    with ProcessPoolExecutor(options.jobs) as executor:
        for part in options.parts or PARTS:
            for figure in getattr(Trials(executor, options.games, options.seed), part)():
                print(f"{figure.what:<48}{figure}", flush=True)
                missed |= not figure.holds
    sys.exit(missed)


if __name__ == "__main__":
    main()
