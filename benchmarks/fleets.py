"""Whether any fleet is the right one in the league: `python -m benchmarks.fleets`.

`queen` flies each candidate. Halving keeps those that do best against her own fleet. The best eight that really differ
then play all against all.
"""

from concurrent.futures import ProcessPoolExecutor
from itertools import combinations, permutations, product
from random import Random

from benchmarks.balance import MODES, Figure, Trials, queen_with

RULES = MODES["league"].rules
MIXED_FLEETS = 24
HEATS = ((8, 32), (24, 16))
"""Games for each candidate, and how many go on."""
FINALISTS, FINAL_GAMES = 8, 50
LEAST_DIFFERENCE = 4
"""Points that must move to make one fleet of the other, however their vessels are paired."""


def candidates():
    """Every fleet of like vessels with 3 at most in a stat, and a sample of mixed ones."""
    random, budget = Random(0), RULES.fleet_points // RULES.fleet_vessels
    vessels = ["".join(map(str, stats)) for stats in product(range(4), repeat=4) if sum(stats) == budget]
    alike = [(stats,) * RULES.fleet_vessels for stats in vessels]
    mixed = []
    for _ in range(MIXED_FLEETS):
        stats = [[1] * 4 for _ in range(RULES.fleet_vessels)]
        bias = [random.random() for _ in range(4)]
        for _ in range(RULES.fleet_points - 4 * RULES.fleet_vessels):
            random.choice(stats)[random.choices(range(4), bias)[0]] += 1
        mixed.append(tuple(sorted("".join(map(str, vessel)) for vessel in stats)))
    return alike + mixed


def difference(one, other):
    def moved(order):
        return sum(abs(int(a) - int(b)) for a, b in zip("".join(one), "".join(order), strict=True)) // 2

    return min(map(moved, permutations(other)))


def run():
    with ProcessPoolExecutor() as executor:
        fleets = candidates()
        wins = dict.fromkeys(fleets, 0)
        for heat, (games, kept) in enumerate(HEATS):
            for fleet in fleets:
                wins[fleet] += Trials(executor, games, heat).play(queen_with(*fleet), "queen").wins[0]
            fleets = sorted(fleets, key=lambda fleet: -wins[fleet])
            fleets = _different(fleets)[:kept]
        finalists = fleets[:FINALISTS]
        wins = dict.fromkeys(finalists, 0)
        for seed, pair in enumerate(combinations(finalists, 2), len(HEATS)):
            report = Trials(executor, FINAL_GAMES, seed).play(*(queen_with(*fleet) for fleet in pair))
            for fleet, won in zip(pair, report.wins, strict=True):
                wins[fleet] += won
    games = FINAL_GAMES * (len(finalists) - 1)
    for fleet in sorted(finalists, key=lambda fleet: -wins[fleet]):
        yield " ".join(fleet), str(Figure("", wins[fleet] / games, games, most=0.6))


def _different(best_first):
    kept = []
    for fleet in best_first:
        if all(difference(fleet, other) >= LEAST_DIFFERENCE for other in kept):
            kept.append(fleet)
    return kept


if __name__ == "__main__":
    for label, figure in run():
        print(f"{label:<28}{figure}", flush=True)
