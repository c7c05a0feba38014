"""Draws and tie-breaks, from made-up games."""

from collections import Counter
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from marabunta.contest.progress import Progress
from marabunta.contest.series import Game
from marabunta.contest.tournament import Tournament
from marabunta.contest.views import Views
from tests.contest.hall import names


def played(format_, teams, winner, best_of=1, damage=None, absent=(), **options):
    """The view at the end. `winner` picks one of two teams, or None for a draw."""
    progress = Progress(Tournament("cup", format_, "arena", best_of, 120, list(teams), "salt", "running", **options))
    while progress.tournament.state != "finished":
        progress.advance()
        for _, series in list(progress.unplayed()):
            dealt = {team: (damage or {}).get(team, 0) for team in series.teams}
            came = tuple(team for team in series.teams if team not in absent)
            if came == series.teams:
                progress.record(Game(series.next_game, "time", winner(came), came, damage=dealt))
            else:
                progress.record(Game(series.next_game, "forfeit", next(iter(came), None), came, played=False))
    view = view_of(progress)
    assert view_of(Progress(progress.tournament, progress.games.values())) == view
    return view


def view_of(progress):
    return Views(progress, lambda game: None).view()


def order(view):
    return "".join(row.team for row in view.standings)


def scripted(*games):
    """`ab`: a beats b, once for each time it is given. Every other game is a draw."""
    left = list(games)

    def winner(teams):
        game = next((game for game in left if set(game) == set(teams)), None)
        return left.pop(left.index(game))[0] if game else None

    return winner


@given(st.sampled_from(["round-robin", "swiss", "knockout"]), st.integers(2, 20), st.integers(1, 4), st.integers())
def test_any_number_of_teams_gets_a_fair_draw(format_, count, best_of, seed):
    random = Random(seed)
    view = played(format_, names(count), lambda teams: random.choice([*teams, None]), best_of)
    pairings = Counter(frozenset(pairing.teams) for pairings in view.rounds for pairing in pairings)
    assert set(pairings.values()) == {1}, "no second meeting and no second bye"
    still_in = names(count)
    for pairings in view.rounds:
        assert sorted(team for pairing in pairings for team in pairing.teams) == sorted(still_in)
        if format_ == "knockout":
            still_in = [pairing.winner for pairing in pairings]
    assert format_ != "knockout" or still_in == [view.champion]
    assert sum(row.wins for row in view.standings) == sum(row.losses for row in view.standings)


def test_a_knockout_gives_byes_to_the_best_seeds_and_keeps_them_apart():
    rounds = [["".join(pairing.teams) for pairing in pairings] for pairings in played("knockout", "abcdef", min).rounds]
    assert rounds == [["a", "de", "b", "cf"], ["ad", "bc"], ["ab"]]


def test_swiss_pairs_the_top_half_with_the_bottom_and_then_teams_that_are_level():
    rounds = [["".join(pairing.teams) for pairing in pairings] for pairings in played("swiss", "abcdefgh", min).rounds]
    assert rounds[:2] == [["ae", "bf", "cg", "dh"], ["ac", "bd", "eg", "fh"]]


@pytest.mark.parametrize(
    ("games", "best_of", "damage", "expected"),
    [
        pytest.param([], 1, {}, "abcd", id="seed"),
        pytest.param([], 1, {"c": 9, "d": 5}, "cdab", id="damage"),
        pytest.param(["ba", "ac", "ad", "bc", "db", "cd"], 1, {"a": 9, "d": 9}, "bacd", id="head to head"),
        pytest.param(["ab", "bc", "ca", "ca", "ad", "bd", "cd"], 2, {"b": 9}, "cbad", id="game difference"),
    ],
)
def test_tie_breaks(games, best_of, damage, expected):
    assert order(played("round-robin", "abcd", scripted(*games), best_of, damage)) == expected


def test_in_swiss_stronger_opponents_come_before_damage():
    view = played("swiss", "abcde", scripted("ac", "db", "ae", "db", "ad"), damage={"b": 50, "c": 99})
    points = {row.team: row.points for row in view.standings}
    pairings = [pairing.teams for pairings in view.rounds for pairing in pairings if len(pairing.teams) == 2]
    opponents = {
        team: sum(points[a] + points[b] - points[team] for a, b in pairings if team in (a, b)) for team in points
    }
    merits = [(points[team], opponents[team]) for team in points]
    assert merits == sorted(merits, reverse=True)
    assert len(set(merits)) > len(set(points.values())), "the tie-break was needed"


@pytest.mark.parametrize(("damage", "champion"), [({}, "a"), ({"b": 1}, "b")])
def test_a_level_knockout_series_goes_by_damage_and_then_by_seed(damage, champion):
    assert played("knockout", "ab", scripted(), damage=damage).champion == champion
