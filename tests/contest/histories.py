"""A contest day from a seed: two tournaments at once, through every accident and order, checked at each step."""

from collections import Counter, defaultdict
from contextlib import suppress
from random import Random
from types import SimpleNamespace

from marabunta.contest.formats import FORMATS
from marabunta.protocol.api import NewTournament
from marabunta.protocol.values import Refusal
from tests.contest.hall import Hall
from tests.contest.reckoning import reckon_table
from tests.support.rig import now

TEAMS, CUPS = list("abcdef"), ["cup", "plate"]
CLASSIC = set("def")
STEPS, NO_SHOW = 30, 20
SETTINGS = """fleet_vessels = 1
fleet_points = 5
[modes.arena]
size = [12, 12]
official_round_seconds = 45
abandon_seconds = 12
resume_seconds = 5
wait_seconds = 100000
sparring_seconds = 100000
"""


class History:
    def __init__(self, folder, seed):
        self.folder, self.random = folder, Random(seed)
        self.hall, self.here, self.ever_here = Hall(folder, SETTINGS), set(), set()
        self.results, self.seen, self.given_up, self.checked_at = {}, Counter(), set(), None
        self.entries = defaultdict(lambda: SimpleNamespace(withdrawn=set(), ever_withdrew=set(), kept_place=set()))
        self.log = []

    def play(self):
        """Gives a count of what happened, which shows that the checks had something to check."""
        random = self.random
        for cup in CUPS:
            format_ = random.choice(sorted(FORMATS))
            options = {"best_of": random.choice([1, 1, 2, 3]), "break_seconds": random.choice([0, 0, 7])}
            options |= {"third_place": format_ == "knockout" and random.random() < 0.5, "no_show_seconds": NO_SHOW}
            order = NewTournament(cup, format_, random.sample(TEAMS, random.randint(2, 5)), **options)
            self.log.append(order)
            now(self.hall.tournaments.create(order))
            now(self.hall.tournaments.start(cup))
        self.here = set(random.sample(TEAMS, random.randint(3, 6)))
        self.settle()
        steps = {self.end_a_game: 9, self.wait: 4, self.drop: 2, self.come_back: 3, self.relaunch: 2, self.outage: 1}
        steps |= {self.rule: 3, self.withdraw: 1, self.enter: 1, self.pause: 1, self.start: 3, self.abort: 1}
        steps |= {self.restart: 1}
        for step in random.choices(list(steps), list(steps.values()), k=STEPS):
            self.log.append(step.__name__)
            with suppress(Refusal):
                step()
                self.seen[step.__name__] += 1
            self.settle()
            self.check()
        self.finish()
        self.hall.database.connection.close()
        return self.seen

    def finish(self):
        """Once all are back, every tournament ends."""
        self.here = set(TEAMS)
        for _ in range(300):
            unfinished = [cup for cup in CUPS if self.hall.tournaments.views(cup).summary().state != "finished"]
            if not unfinished:
                self.check()
                return
            for cup in unfinished:
                now(self.hall.tournaments.start(cup))
            self.settle()
            if not self.end_a_game():
                self.pass_time(3)
        raise AssertionError(f"{unfinished} never ended")

    # What can happen

    def end_a_game(self):
        games = [match.record for match in self.official() if not match.record.waiting and not match.paused]
        if able := [seat.name for record in games for seat in record.seats if seat.name in self.hall.players]:
            match = self.hall.match_of(loser := self.note(self.random.choice(able)))
            self.given_up.add(match.id)
            match.surrender(self.hall.seat_of(loser))
            self.hall.clock.advance(0.2)
        return bool(able)

    def wait(self):
        self.pass_time(self.note(self.random.choice([3, 10, 25])))

    def drop(self):
        self.leave(self.note(self.random.choice(TEAMS)))

    def come_back(self):
        self.here.add(self.note(self.random.choice(TEAMS)))

    def relaunch(self):
        team = self.note(self.random.choice(TEAMS))
        self.leave(team)
        self.here.add(team)

    def outage(self):
        were_here = set(self.here)
        self.leave(*TEAMS)
        self.pass_time(self.note(self.random.choice([5, 40])))
        self.here = were_here

    def rule(self):
        if games := [one for one in self.hall.stored() if one.label]:
            game, rulings = self.random.choice(games), self.hall.rulings
            winner = self.random.choice([None, "again", *(team.name for team in game.teams)])
            self.note((game.label, game.id, winner))
            now(
                rulings.rematch(game.id, "why", True)
                if winner == "again"
                else rulings.correct(game.id, winner, "why", True)
            )

    def withdraw(self):
        cup, team = self.note((self.random.choice(CUPS), self.random.choice(TEAMS)))
        entries, over = self.entries[cup], self.hall.tournaments.view(cup).state == "finished"
        now(self.hall.tournaments.withdraw(cup, team))
        entries.withdrawn.add(team)
        entries.ever_withdrew.add(team)
        entries.kept_place |= {team} if over else set()

    def enter(self):
        cup = self.random.choice(CUPS)
        entries = self.entries[cup]
        team = self.random.choice(TEAMS + sorted(entries.withdrawn) * 4)
        now(self.hall.tournaments.enter(*self.note((cup, team))))
        entries.withdrawn.discard(team)
        entries.kept_place.discard(team)

    def pause(self):
        now(self.hall.tournaments.pause(self.note(self.random.choice(CUPS))))

    def start(self):
        now(self.hall.tournaments.start(self.note(self.random.choice(CUPS))))

    def abort(self):
        if games := self.official():
            self.hall.referee.abort(self.random.choice(games))

    def restart(self):
        if self.note(self.random.choice(["stop", "crash"])) == "stop":
            self.hall.stop()
        self.hall.database.connection.close()
        self.hall = Hall(self.folder, SETTINGS, self.hall.clock.seconds() + self.random.choice([1, 100]))

    # What the teams and the clock do

    def note(self, detail):
        self.log.append(detail)
        return detail

    def official(self):
        return [match for match in self.hall.matches.values() if match.record.kind == "official"]

    def leave(self, *teams):
        self.here -= set(teams)
        self.hall.drop(*(team for team in teams if team in self.hall.players))

    def settle(self):
        """Those who are here ask for their next game, as a bot does."""
        self.ever_here |= self.here
        hall = self.hall
        for team in sorted(self.here & CLASSIC):
            if team not in hall.players or hall.players[team].seat is not hall.seat_of(team):
                hall.players[team] = hall.start(team)
        hall.come(*sorted(self.here - CLASSIC))
        self.check_games()

    def pass_time(self, seconds):
        for _ in range(0, seconds, 3):
            self.hall.clock.advance(3)
            self.settle()

    # What must hold

    def check_games(self):
        due = Counter(team for match in self.official() for team in match.record.reserved)
        assert max(due.values(), default=0) <= 1, f"due in two places: {due}"
        if self.checked_at == (revision := (self.hall, self.hall.results.revision)):
            return
        self.checked_at = revision
        for game in self.hall.stored():
            if game.id not in self.results:
                result = self.results[game.id] = now(self.hall.results.get(game.id))
                self.seen[game.excluded or game.ending] += 1
                assert game.ending != "surrender" or game.id in self.given_up, "a relaunch or a drop gave a game up"
                assert game.ending != "abandoned" or not game.counts, "a game that both sides left counts"
                for team in (one.name for one in game.teams if game.ending == "forfeit" and one.rank > 1):
                    self.check_forfeit(team, result)

    def check_forfeit(self, team, result):
        assert team not in self.hall.players, f"{team} forfeited while it was there"
        since = result.ended_at - NO_SHOW + 0.5
        held = [match.record.opened_at for match in self.official() if team in match.record.reserved]
        assert all(opened >= result.ended_at for opened in held), f"{team} forfeited while due elsewhere"
        for other in self.results.values():
            if other.kind == "official" and other is not result and team in [one.name for one in other.teams]:
                assert not since < other.ended_at <= result.ended_at, f"{team} was held for part of its no-show time"

    def check(self):
        self.check_games()
        hall = self.hall
        summaries = list(map(hall.tournaments.with_round, hall.stored()))
        for cup in CUPS:
            view, entries = hall.tournaments.view(cup), self.entries[cup]
            tournament = hall.tournaments._find(cup).tournament
            entries.attended = set(tournament.attended)
            assert entries.attended <= self.ever_here
            if view.state != "finished" or any(one.label == cup and one.corrected for one in summaries):
                # A ruling may have reopened it, and walkovers ended it again, within one step.
                entries.kept_place &= set(tournament.left_after_the_end)
            columns = "team", "wins", "draws", "losses", "points", "opponents", "mutual", "games", "damage"
            table = [tuple(getattr(row, column) for column in columns) for row in view.standings]
            assert table == reckon_table(view, summaries, self.results, entries, tournament.opened), view
            assert not set(view.podium) & (entries.withdrawn - entries.kept_place)
        played = Counter(team.name for one in summaries if one.counts for team in one.teams)
        assert {team: sum(record) for team, record in hall.records().items()} == played
        self.seen["displaced"] += any(one.excluded == "displaced" for one in summaries)


def play_history(folder, seed):
    history = History(folder, seed)
    try:
        return history.play()
    except Exception as fault:
        fault.add_note(f"History {seed}: {history.log}")
        raise
