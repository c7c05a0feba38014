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
        claims = self.lobby.whereabouts.claims
        for team in teams:
            if team not in self.players:
                self.players[team] = self.login(team, bot=bot, token=claims[team].token if team in claims else None)
            if team not in claims:
                self.lobby.reception.quick(self.players[team], requests.QuickMatch(mode))
        self.clock.advance(0.01)

    def lose(self, team):
        """Gives the id of the game."""
        match = self.lobby.whereabouts.match_of[self.players[team].seat]
        self.lobby.seat_requests.serve(self.players[team], requests.Surrender())
        self.clock.advance(0.2)
        return match.id

    def play_out(self, loser=max, until=lambda: False):
        """By default, the first name in the alphabet always wins."""
        for _ in range(200):
            if self.view.state == "finished" or until():
                return self.view
            self.come(*self.view.teams)
            for teams, match in self.games.items():
                if not match.record.waiting:
                    self.lose(loser(teams))
        raise AssertionError(f"the tournament is stuck: {self.view}")

    def stored(self):
        return now(self.results.recent(1000, None, None, None))
