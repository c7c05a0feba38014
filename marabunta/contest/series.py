"""What the games between two paired teams add up to."""

from collections.abc import Mapping

from msgspec import Struct
from msgspec.structs import replace

from marabunta.contest.tournament import Pairing, Tournament
from marabunta.protocol.api import DecidedBy, Excluded
from marabunta.protocol.snapshots import Ending, Result
from marabunta.store import counting


class Game(Struct, frozen=True, gc=False):
    """The part of a result that a tournament needs."""

    id: str
    ending: Ending
    winner: str | None
    came: tuple[str, ...]
    """The teams that were there, or that a ruling treats so."""
    played: bool = True
    damage: dict[str, int] = {}
    points: dict[str, int] | None = None
    excluded: Excluded | None = None
    first: str | None = None
    """The team that had the first seat."""
    ended_at: float = 0
    corrected: bool = False
    old: bool = False

    @classmethod
    def of(cls, result: Result, submitted: bool, old: bool = False) -> "Game":
        seated = [player.team for player in result.players if player.fleet]
        played = counting.was_played(result)
        return cls(
            result.id,
            result.ending,
            result.winner,
            came=tuple(team.name for team in result.teams if team.name in seated or team.rank == 1),
            played=played,
            damage={player.team: player.stats.damage_dealt for player in result.players},
            points=result.rounds[-1].points or None if result.rounds else None,
            excluded=counting.excluded(result, old=old, submitted=submitted),
            first=seated[0] if played else None,
            ended_at=result.ended_at,
            corrected=result.corrected,
            old=old,
        )


class Series(Struct, frozen=True, gc=False):
    teams: Pairing
    games: tuple[Game, ...] = ()
    """Those that don't count included."""
    next_game: str | None = None
    decided: bool = True
    winner: str | None = None
    decided_by: DecidedBy | None = None
    third_place: bool = False

    @property
    def counted(self) -> list[Game]:
        return [game for game in self.games if not game.excluded]

    @property
    def tries(self) -> list[Game]:
        """The games that show who was there. One that was aborted or voided does, if it was played."""
        return [game for game in self.games if game.excluded != "ending" or game.played]

    def wins(self, team: str) -> int:
        return sum(game.winner == team for game in self.counted)

    def damage(self, team: str) -> int:
        return sum(game.damage.get(team, 0) for game in self.counted)

    def came(self, team: str) -> bool:
        return any(team in game.came for game in self.counted)

    def missed(self, team: str) -> bool:
        """Whether the team was waited for in vain at the latest game."""
        games = self.tries
        return bool(games) and team not in games[-1].came

    def rival_of(self, team: str) -> str:
        return self.teams[team == self.teams[0]]


def series_of(
    tournament: Tournament, round_index: int, teams: Pairing | None, results: Mapping[str, Game], needs_winner: bool
) -> Series:
    if teams is None:
        return Series((), decided=False)
    if len(teams) < 2:
        return Series(teams, winner=teams[0], decided_by="bye") if teams else Series(())
    games: list[Game] = []
    lead, left = 0, tournament.best_of
    while left and abs(lead) <= left:
        game_id = tournament.game_id(round_index, teams, len(games))
        if not (game := results.get(game_id)):
            if conceder := tournament.conceder(round_index, teams):
                return Series(teams, tuple(games), winner=teams[conceder == teams[0]], decided_by="withdrawal")
            return Series(teams, tuple(games), game_id, decided=False)
        games.append(game)
        if not game.excluded:
            left -= 1
            lead += (game.winner == teams[0]) - (game.winner == teams[1])
    series = Series(teams, tuple(games))
    if not lead and needs_winner:
        return _tie_broken(series, tournament)
    contested = any(len(game.came) == 2 or game.corrected for game in series.counted)
    return replace(series, winner=teams[lead < 0] if lead else None, decided_by="games" if contested else "absence")


def seat_order(series: Series, by_lot: bool) -> Pairing:
    """For the next game: sides alternate. Where the first seat is worth having, a lot gives it to begin with."""
    firsts = [game.first for game in series.counted]
    lot = int(series.games[0].id if series.games else series.next_game or "0", 16) % 2
    teams = series.teams[::-1] if by_lot and lot else series.teams
    return tuple(sorted(teams, key=firsts.count))


def _tie_broken(series: Series, tournament: Tournament) -> Series:
    """Nobody goes through for being absent, except where version 1.0.0 has already said so."""
    if not any(game.came or game.old for game in series.counted):
        return replace(series, decided_by="absence")
    winner = max(series.teams, key=lambda team: (series.damage(team), -tournament.teams.index(team)))
    by_damage = series.damage(winner) > series.damage(series.rival_of(winner))
    return replace(series, winner=winner, decided_by="damage" if by_damage else "seed")
