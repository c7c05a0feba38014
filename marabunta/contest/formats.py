"""The formats: who meets whom in each round, and who wins. A new one is a class here, and its name in `api.Format`."""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Sequence
from itertools import combinations, pairwise
from typing import ClassVar, get_args

import rustworkx

from marabunta.contest.series import Series
from marabunta.contest.table import Table
from marabunta.contest.tournament import Draw, Pairing, Tournament
from marabunta.protocol import api
from marabunta.protocol.api import Stage, Standing
from marabunta.protocol.values import Refusal

Round = Sequence[Series]


class Format(ABC):
    bye_points: ClassVar[int] = 1
    counts_opponents: ClassVar[bool] = False
    """Whether the opponents' points are the first tie-break."""
    bracket: ClassVar[bool] = False
    """Whether each series needs a winner, whom the next rounds follow even after a ruling."""
    draws_by_table: ClassVar[bool] = False
    """Whether the table decides who meets whom, so that a ruling changes the rounds that have yet to start."""
    makes_up_games: ClassVar[bool] = True
    """Whether a team that withdrew and comes back plays its series of earlier rounds."""

    def __init__(self, tournament: Tournament, table: Table) -> None:
        self.tournament, self.table = tournament, table

    @abstractmethod
    def total_rounds(self) -> int: ...

    @abstractmethod
    def draw(self, earlier: Sequence[Round]) -> Draw:
        """The round after these. Outside a bracket, they are all decided."""

    def stage(self, round_index: int, place: int = 0) -> Stage:
        return Stage(round_index + 1, "round")

    def still_in(self, rounds: Sequence[Round]) -> list[str]:
        """The teams that may have a game in a round that is yet to be drawn."""
        return self.tournament.teams

    def champion(self, rounds: Sequence[Round], standings: list[Standing]) -> str | None:
        return standings[0].team

    def check_late_entry(self) -> None:
        """Refuse a new team, if there is no place for one."""
        if self.tournament.opened >= self.total_rounds():
            raise Refusal("wrong_state", f"the last round of {self.tournament.name} has begun")


class RoundRobin(Format):
    bye_points = 0  # Everyone has as many games.

    def total_rounds(self) -> int:
        teams, rounds = self.tournament.teams, self.tournament.rounds
        if not self.tournament.late:
            return len(teams) - 1 + len(teams) % 2
        lines = self.table.lines
        return len(rounds) + len(teams) - 1 - min(lines[team].paired for team in teams)

    def draw(self, earlier: Sequence[Round]) -> Draw:
        """The circle method: one place stays, and the others turn round it."""
        teams, turn = self.tournament.teams, len(earlier)
        if self.tournament.late:
            return self._catch_up()
        first, *others = [None] * (len(teams) % 2) + [*teams]
        circle = [first, *others[turn:], *others[:turn]]
        return _in_twos([place for index in range(len(circle) // 2) for place in (circle[index], circle[-1 - index])])

    def check_late_entry(self) -> None:
        """Rounds are added for its games."""

    def _catch_up(self) -> Draw:
        """Those with the most games left are paired first, so that few rounds are added."""
        lines = self.table.lines
        free = sorted(self.tournament.teams, key=lambda team: lines[team].paired)
        draw: Draw = []
        while free:
            team = free.pop(0)
            if rival := next((other for other in free if not lines[team].met[other]), None):
                free.remove(rival)
            draw.append((team, rival) if rival else (team,))
        return draw


class Swiss(Format):
    counts_opponents = draws_by_table = True
    makes_up_games = False  # The draws since have gone by their results.
    BLOCK = 40
    """The most teams that are matched at once, as the cost grows with their cube. Half as many are enough for there
    always to be a way round a second meeting."""

    def total_rounds(self) -> int:
        return _halvings(self.tournament.teams)

    def draw(self, earlier: Sequence[Round]) -> Draw:
        """No rematch if it can be helped; then teams that are close in points; then the top half against the bottom."""
        rows = [row for row in self.table.standings() if row.status != "withdrawn"]
        bye: Draw = []
        if len(rows) % 2:
            lines = self.table.lines
            away = {team for played in earlier[-1:] for one in played for team in one.teams if one.missed(team)}
            resting = min(reversed(rows), key=lambda row: (row.team in away, lines[row.team].byes))
            rows.remove(resting)
            bye = [(resting.team,)]
        pairs = [pair for block in self._blocks(rows) for pair in self._match(rows, block)]
        return [*((rows[high].team, rows[low].team) for high, low in sorted(pairs)), *bye]

    def _blocks(self, rows: list[Standing]) -> list[list[int]]:
        """Places in the table, with each beside its ideal rival, cut into even runs."""
        level = Counter(row.points for row in rows)
        top = {row.points: place for place, row in reversed(list(enumerate(rows)))}

        def beside_its_rival(place: int) -> tuple[int, int]:
            first, half = top[rows[place].points], -(-level[rows[place].points] // 2)
            return first, (place - first) % half

        order, count = sorted(range(len(rows)), key=beside_its_rival), -(-len(rows) // self.BLOCK)
        cuts = [len(rows) // 2 * number // count * 2 for number in range(count)]
        return [sorted(order[start:end]) for start, end in pairwise([*cuts, len(rows)])]

    def _match(self, rows: list[Standing], block: list[int]) -> list[list[int]]:
        size, level = len(rows), Counter(row.points for row in rows)
        graph: rustworkx.PyGraph[int, int] = rustworkx.PyGraph()
        graph.add_nodes_from(block)
        for (node, high), (other_node, low) in combinations(enumerate(block), 2):
            one, other = rows[high], rows[low]
            gap = round(2 * ((one.points or 0) - (other.points or 0)))
            misfit = low - high if gap else abs(low - high - level[one.points] // 2)
            cost = (self.table.lines[one.team].met.get(other.team, 0) * 10**6 + gap**2) * size**2 + misfit
            graph.add_edge(node, other_node, 10**15 - cost)
        matching = rustworkx.max_weight_matching(graph, max_cardinality=True, weight_fn=int)
        return [sorted(block[node] for node in pair) for pair in matching]


class Knockout(Format):
    bracket = True

    def total_rounds(self) -> int:
        return _halvings(self.tournament.teams)

    def draw(self, earlier: Sequence[Round]) -> Draw:
        if not earlier:
            return self._seeded()
        feeders = list(zip(earlier[-1][::2], earlier[-1][1::2], strict=True))
        places = [(pair, [one.winner for one in pair]) for pair in feeders]
        if self.tournament.third_place and len(feeders) == 1:
            places += [(feeders[0], [one.rival_of(one.winner) for one in feeders[0] if one.winner and one.teams[1:]])]
        return [tuple(filter(None, teams)) if all(one.decided for one in pair) else None for pair, teams in places]

    def stage(self, round_index: int, place: int = 0) -> Stage:
        match self.total_rounds() - round_index:
            case 1:
                return Stage(round_index + 1, "third place" if place else "final")
            case 2:
                return Stage(round_index + 1, "semi-final")
            case 3:
                return Stage(round_index + 1, "quarter-final")
        return super().stage(round_index)

    def still_in(self, rounds: Sequence[Round]) -> list[str]:
        if self.tournament.third_place and len(rounds[-1]) == 2:
            return [team for series in rounds[-1] for team in series.teams if series.winner]
        return [series.winner for series in rounds[-1] if series.winner]

    def champion(self, rounds: Sequence[Round], standings: list[Standing]) -> str | None:
        return rounds[-1][0].winner

    def check_late_entry(self) -> None:
        """It takes the place of a bye in the first round."""
        tournament = self.tournament
        if tournament.opened > 1 or len(tournament.teams) == 2 ** self.total_rounds():
            raise Refusal("wrong_state", "a knockout takes a late team only in place of a first-round bye")

    def _seeded(self) -> Draw:
        """The best seeds meet last, and get the byes."""
        teams, seeds = self.tournament.teams, [0]
        for _ in range(self.total_rounds()):
            seeds = [seed for better in seeds for seed in (better, 2 * len(seeds) - 1 - better)]
        return _in_twos([teams[seed] if seed < len(teams) else None for seed in seeds])


FORMATS: dict[api.Format, type[Format]] = {"round-robin": RoundRobin, "swiss": Swiss, "knockout": Knockout}
assert set(FORMATS) == set(get_args(api.Format)), "each format needs its class here, and its name in the API"


def _halvings(teams: list[str]) -> int:
    return (len(teams) - 1).bit_length()


def _in_twos(places: list[str | None]) -> Draw:
    pairs: list[Pairing] = [tuple(filter(None, pair)) for pair in zip(places[::2], places[1::2], strict=True)]
    return [*pairs]
