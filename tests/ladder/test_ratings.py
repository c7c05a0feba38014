"""Pairing and ratings, on made-up players whose strength is known."""

import random
from collections import Counter, defaultdict

import numpy as np
import pytest

from marabunta.contest.ladder.pairing import PairingOrder, opponent_for
from marabunta.contest.ladder.ratings import NEWCOMER, expected_score, fitted, inherited, ranked
from marabunta.contest.ladder.settings import LadderSettings
from marabunta.store.ladder_rows import Calendar, Estimate, Meetings, QueuedGame, RatedVersion


def contender(number, rating=1500, deviation=100, played=30, team=None):
    return RatedVersion(number, team or f"team {number}", 1, NEWCOMER, Estimate(rating, deviation), wins=played)


def test_three_wins_in_four_are_worth_191_points():
    rating, deviation = fitted(NEWCOMER, [Meetings(1500, 4000, 3000)])
    assert rating == pytest.approx(1500 + 400 * np.log10(3), abs=0.5)
    assert deviation == pytest.approx(400 / np.log(10) / np.sqrt(4000 * 3 / 16), rel=0.01)


def test_a_new_version_starts_where_its_team_stands():
    assert inherited(Estimate(900, 40)) == (900, pytest.approx(253, abs=1))
    assert inherited(inherited(None)) == NEWCOMER


def test_a_team_that_never_played_ranks_last():
    table = [contender(1, *NEWCOMER, played=0), contender(2, 700), contender(3, 1600, played=0)]
    assert [one.version for one in ranked(table)] == [3, 2, 1]


def test_forty_players_are_ranked_in_600_games_and_the_ladder_then_goes_idle():
    chance, turns = random.Random(1), PairingOrder(LadderSettings())
    strengths = [chance.gauss(0, 300) for _ in range(40)]
    table = [contender(number, *NEWCOMER, played=0) for number in range(40)]
    met, scored, games = defaultdict(Counter), defaultdict(Counter), 0
    while chosen := turns.next([], table, Counter()):
        a, b = chosen.version, opponent_for(chosen, table, met[chosen.version]).version
        wins = sum(chance.random() < expected_score(strengths[a], strengths[b]) for _ in range(2))
        for own, other, score in ((a, b, wins), (b, a, 2 - wins)):
            met[own][other] += 2
            scored[own][other] += score
            records = [Meetings(table[one].estimate.rating, count, scored[own][one]) for one, count in met[own].items()]
            table[own] = table[own]._replace(estimate=fitted(NEWCOMER, records), wins=table[own].wins + 2)
        if (games := games + 2) == 600:
            ranks = np.argsort(np.argsort([strengths, [one.estimate.rating for one in table]]))
            assert np.corrcoef(ranks)[0, 1] > 0.9
        assert games < 3000
    assert games > 600


def test_new_versions_go_first_then_the_least_certain():
    table = [contender(1, deviation=60), contender(2, deviation=90), contender(3, deviation=50, played=18)]
    turns = PairingOrder(LadderSettings())
    assert turns.next([], table, Counter()).version == 3
    assert turns.next([], table, Counter({3: 2})).version == 2
    assert turns.next([], [contender(1, deviation=39), contender(2, played=150)], Counter()) is None


def test_the_opponent_is_close_and_not_always_the_same():
    own, others = contender(1), [contender(2, 900), contender(3, 1520), contender(4, 1650)]
    assert opponent_for(own, [own, *others], {}).version == 3
    assert opponent_for(own, [own, *others], {3: 2}).version == 4


def test_a_team_that_submits_without_end_starves_nobody():
    pest, newcomer, old = contender(1, played=0, team="pest"), contender(2, played=0), contender(3, deviation=45)
    trial, turns = QueuedGame(1, "g", "trial", "league", 0, "pest", 9, 8), PairingOrder(LadderSettings())
    served = Counter(turns.next([trial], [pest, newcomer, old], Counter()).team for _ in range(80))
    assert served == {"pest": 30, "team 2": 30, "team 3": 20}


def test_a_slow_bot_gets_its_share_of_the_time_and_not_of_the_games():
    table, turns, now = (
        [contender(1, played=0, team="slow"), contender(2, team="quick")],
        PairingOrder(LadderSettings()),
        0,
    )
    spent = Counter()
    while now < 1200:
        team = turns.next([], table, Counter(), now).team
        turns.charge(team, now, now := now + (seconds := 30 if team == "slow" else 1))
        spent[team] += seconds
    assert spent == {"slow": 300, "quick": 900}


@pytest.mark.parametrize(
    ("calendar", "later"),
    [
        (("closed", 20, 30), ("closed", 20, 30)),
        (("closed", 5, 30), ("open", None, 30)),
        (("closed", 5, 10), ("frozen", None, None)),
        (("open", 8, 5), ("open", None, None)),
        (("open", 20, 5), ("frozen", 20, None)),
    ],
)
def test_set_times_take_effect_in_their_order(calendar, later):
    assert Calendar(*calendar).at(10) == later


def test_a_trial_does_not_queue_behind_other_teams_games_or_rest_for_its_teams():
    table, turns = [contender(number, played=0) for number in range(40)], PairingOrder(LadderSettings())
    team = [turns.next([], table, Counter()) for _ in range(50)][-1].team
    turns.charge(team, 0, 15)
    trial = QueuedGame(1, "g", "trial", "league", 0, team, 99, 98)
    assert turns.next([trial], table, Counter(), 15) is trial


def test_slow_trials_get_their_share_of_the_time():
    trial, turns = QueuedGame(1, "g", "trial", "league", 0, "slow", 9, 8), PairingOrder(LadderSettings())
    spent, now = Counter(), 0
    while now < 1200:
        team = turns.next([trial], [contender(2, team="quick")], Counter(), now).team
        turns.charge(team, now, now := now + (seconds := 30 if team == "slow" else 1), trial=team == "slow")
        spent[team] += seconds
    assert spent == {"slow": 300, "quick": 900}
