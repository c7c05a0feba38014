"""A contest in virtual time, whose teams log in, ask for matches, and lose by surrendering."""

from marabunta.protocol import requests
from marabunta.protocol.api import NewTournament
from tests.support.rig import Rig, now

NO_SHOW = 120
SETTINGS = "[server]\nhouse_rooms = false\n[rules]\nmax_asteroids = 0\nmax_resources = 0\n"


def names(count):
    return [f"t{number:02}" for number in range(count)]


class Hall(Rig):
    def __init__(self, folder, config="", start_time=0):
        super().__init__(folder, SETTINGS + config, start_time)
        self.players = {}

    @property
    def view(self):
        return self.tournaments.view("cup")

    @property
    def games(self):
        """The official matches that are open, by their teams."""
        official = [match for match in self.matches.values() if match.record.kind == "official"]
        return {tuple(match.record.reserved): match for match in official}

    def begin(self, format_, teams, name="cup", **options):
        now(self.tournaments.create(NewTournament(name, format_, teams, **options)))
        now(self.tournaments.start(name))

    def come(self, *teams, mode="arena", bot=True):
        """Each asks for a match, unless it has one."""
        for team in teams:
            if team not in self.players:
                seat = self.seat_of(team)
                self.players[team] = self.login(team, bot=bot, token=seat and seat.token)
            if not self.seat_of(team):
                self.ask(self.players[team], requests.QuickMatch(mode))
        self.clock.advance(0.01)

    def drop(self, *teams):
        for team in teams:
            self.logout(self.players.pop(team))

    def lose(self, team):
        """Gives the id of the game."""
        match = self.match_of(team)
        self.ask(self.players[team], requests.Surrender())
        self.clock.advance(0.2)
        return match.id

    def play_out(self, loser=max, until=lambda: False, absent=(), name="cup"):
        """By default, the first name in the alphabet always wins."""
        for _ in range(200):
            if (view := self.tournaments.view(name)).state == "finished" or until():
                return view
            self.come(*(team for team in view.teams if team not in absent))
            running = [teams for teams, match in self.games.items() if match.record.label and not match.record.waiting]
            for teams in running:
                self.lose(loser(teams))
            if absent and not running:
                self.clock.advance(NO_SHOW)
        raise AssertionError(f"the tournament is stuck: {view}")

    def order(self, order, *args):
        """One of the organiser's, for the cup."""
        answer = now(getattr(self.tournaments, order)("cup", *args))
        self.clock.advance(0.01)
        return answer

    def summary(self, game):
        return self.tournaments.with_round(now(self.results.summary(game)))

    def records(self, mode=None):
        """Wins, draws and losses, as histories and ratings count them."""
        return {row.team: (row.wins, row.draws, row.losses) for row in now(self.results.standings(mode))}

    def stored(self):
        return now(self.results.recent(1000))
