"""What the games between two paired teams add up to."""

from collections import Counter
from collections.abc import Mapping
from itertools import count
from typing import NamedTuple

from marabunta.contest.tournament import Pairing, Tournament
from marabunta.protocol.snapshots import UNCOUNTED, Ending, Result


class Game(NamedTuple):
    """The part of a result that a tournament needs."""

    id: str
    ending: Ending
    winner: str | None
    damage: dict[str, int]

    @classmethod
    def of(cls, result: Result) -> "Game":
        damage = {player.team: player.stats.damage_dealt for player in result.players}
        return cls(result.id, result.ending, result.winner, damage)


class Series(NamedTuple):
    teams: Pairing
    games: list[Game]
    """Those that don't count included."""
    wins: Counter[str]
    damage: Counter[str]
    next_game: str | None
    """None once the series is decided."""
    winner: str | None

    @property
    def drawn(self) -> bool:
        """Level, and not because neither team ever came."""
        came = any(game.winner or game.ending not in (*UNCOUNTED, "forfeit") for game in self.games)
        return not self.next_game and not self.winner and came


def series_of(tournament: Tournament, round_index: int, teams: Pairing, results: Mapping[str, Game]) -> Series:
    games: list[Game] = []
    wins, damage, left = Counter[str](), Counter[str](), tournament.best_of
    if len(teams) == 1:
        return Series(teams, games, wins, damage, None, teams[0])
    for number in count():
        lead = wins[teams[0]] - wins[teams[1]]
        if not left or abs(lead) > left:
            break
        game_id = tournament.game_id(round_index, teams, number)
        if not (game := results.get(game_id)):
            return Series(teams, games, wins, damage, game_id, None)
        games.append(game)
        if game.ending not in UNCOUNTED:
            left -= 1
            wins.update([game.winner] if game.winner else [])
            damage.update(game.damage)
    winner = None
    if lead or tournament.format == "knockout":  # There, someone must go through.
        winner = max(teams, key=lambda team: (wins[team], damage[team], -tournament.teams.index(team)))
    return Series(teams, games, wins, damage, None, winner)
