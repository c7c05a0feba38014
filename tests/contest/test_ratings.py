"""A better place never rates lower, and a rating can't be farmed."""

from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from marabunta.store.counting import MEETING_SECONDS, NEWCOMER_GAMES, RATED_MEETINGS
from tests.store.made_up import result
from tests.store.test_results import stored
from tests.support.rig import now


def ratings(results):
    return {row.team: row.rating for row in now(results.standings("arena"))}


def ranked(ranks):
    game = result("1", *(f"t{place}" for place in range(len(ranks))))
    return replace(game, teams=[replace(team, rank=rank) for team, rank in zip(game.teams, ranks, strict=True)])


def official(game):
    return replace(game, kind="official")


def established(*teams):
    return [official(result(f"e{number}", *teams, draw=True)) for number in range(NEWCOMER_GAMES)]


def test_five_newcomers_are_rated_in_the_order_of_their_places():
    assert list(ratings(stored(ranked([1, 2, 2, 4, 5]))).values()) == [13.93, 6.03, 6.03, -1.88, -7.15]


@given(st.lists(st.integers(1, 12), min_size=2, max_size=12).map(sorted))
def test_a_better_place_never_rates_lower(ranks):
    rated = ratings(stored(ranked(ranks)))
    in_order = [rated[f"t{place}"] for place in range(len(ranks))]
    assert in_order == sorted(in_order, reverse=True)


def test_a_team_that_never_played_has_no_rating_and_ranks_below_those_that_did():
    rated = ratings(stored(result("1", "a", "b"), result("2", "idle", "ghost", ending="forfeit")))
    assert (list(rated), rated["b"] < 0, rated["idle"]) == (["a", "b", "idle", "ghost"], True, None)


def test_practice_against_house_bots_earns_nothing():
    games = [result(f"h{number}", "a", "house:drifter", f"house:hunter-{number}") for number in range(9)]
    results = stored(result("1", "b", "a"), *games)
    assert ratings(results)["a"] == ratings(stored(result("1", "b", "a")))["a"]
    assert (now(results.summary("h0")).unrated, now(results.summary("h0")).counts) == ("house", True)
    padded = stored(result("1", "b", "a", "house:drifter"))
    assert ratings(padded)["b"] == ratings(results)["b"]


def test_a_willing_partner_is_worth_only_a_few_games():
    games = [result(str(number), "a", "b", draw=number % 2 == 1) for number in range(30)]
    results = stored(*games)
    assert ratings(results) == ratings(stored(*games[:RATED_MEETINGS]))
    assert now(results.summary("29")).unrated == "repeat"
    for game in (official(result("cup", "a", "b")), replace(result("later", "a", "b"), ended_at=MEETING_SECONDS + 11)):
        now(results.add(game))
        assert now(results.summary(game.id)).rated


def test_new_names_earn_an_established_team_nothing():
    before = established("a", "b")
    stooges = [result(f"s{number}", "a", f"stooge{number}") for number in range(20)]
    assert ratings(stored(*before, *stooges))["a"] == ratings(stored(*before))["a"]
    crowd, duel = result("1", "a", "b", *map(str, range(20))), result("1", "a", "b")
    assert ratings(stored(*before, crowd))["a"] == ratings(stored(*before, duel))["a"]


def test_new_names_in_the_match_do_not_make_a_willing_partner_worth_more():
    before, games = established("a", "b"), [result(f"s{number}", "a", "b", f"new{number}") for number in range(20)]
    assert ratings(stored(*before, *games))["a"] == ratings(stored(*before, *games[:RATED_MEETINGS]))["a"]


def test_one_crowded_arena_is_worth_no_more_than_a_few_duels():
    assert ratings(stored(result("1", "a", *map(str, range(100)))))["a"] < 20


def test_a_game_that_was_awarded_and_never_played_is_not_rated():
    game = official(result("1", "a", "b", ending="ruling"))
    game.players[1].fleet = []
    assert now(stored(game).summary("1")).unrated == "unplayed"


def test_a_game_with_a_fixed_seed_is_not_rated():
    results = stored(replace(official(result("1", "a", "b")), rated=False))
    assert (ratings(results), now(results.summary("1")).unrated) == ({"a": None, "b": None}, "seed")
