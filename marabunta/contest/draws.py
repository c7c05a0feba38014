"""Who meets whom in the next round, for each format."""

from collections import Counter
from itertools import combinations

from marabunta.contest.table import Table
from marabunta.contest.tournament import Pairing, Tournament
from marabunta.protocol.api import PairingView


def draw(tournament: Tournament, played: list[list[PairingView]], table: Table) -> list[Pairing]:
    """The round after those `played`, which are all decided and add up to `table`."""
    match tournament.format:
        case "round-robin":
            return _round_robin(tournament.teams, len(played))
        case "swiss":
            return _swiss(table)
        case "knockout":
            if not played:
                return _in_twos(_bracket(tournament.teams, tournament.total_rounds))
            return _in_twos([pairing.winner for pairing in played[-1]])


def _in_twos(places: list[str | None]) -> list[Pairing]:
    return [tuple(filter(None, pair)) for pair in zip(places[::2], places[1::2], strict=True)]


def _round_robin(teams: list[str], round_index: int) -> list[Pairing]:
    """The circle method: one place stays, and the others turn round it."""
    first, *others = [None] * (len(teams) % 2) + [*teams]
    circle = [first, *others[round_index:], *others[:round_index]]
    return _in_twos([place for index in range(len(circle) // 2) for place in (circle[index], circle[-1 - index])])


def _bracket(teams: list[str], rounds: int) -> list[str | None]:
    """The best seeds meet last, and get the byes."""
    seeds = [0]
    for _ in range(rounds):
        seeds = [seed for better in seeds for seed in (better, 2 * len(seeds) - 1 - better)]
    return [teams[seed] if seed < len(teams) else None for seed in seeds]


def _swiss(table: Table) -> list[Pairing]:
    """No rematch if it can be helped; then teams that are close in points; then the top half against the bottom."""
    import rustworkx  # Only this format pays for loading it.

    rows, lines = table.standings(), table.lines
    bye: list[Pairing] = []
    if len(rows) % 2:
        resting = min(reversed(rows), key=lambda row: lines[row.team].byes)
        rows.remove(resting)
        bye = [(resting.team,)]

    size, level = len(rows), Counter(row.points for row in rows)
    graph: rustworkx.PyGraph[int, int] = rustworkx.PyGraph()
    graph.add_nodes_from(range(size))
    for (high, one), (low, other) in combinations(enumerate(rows), 2):
        gap = round(2 * ((one.points or 0) - (other.points or 0)))
        misfit = low - high if gap else abs(low - high - level[one.points] // 2)
        cost = (lines[one.team].met[other.team] * 10**6 + gap**2) * size**2 + misfit
        graph.add_edge(high, low, 10**15 - cost)
    matching = rustworkx.max_weight_matching(graph, max_cardinality=True, weight_fn=int)
    return [(rows[high].team, rows[low].team) for high, low in sorted(map(sorted, matching))] + bye
