from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace
from openskill.models import BradleyTerryFull

from marabunta.contest.ratings import rate
from marabunta.protocol.values import Refusal
from marabunta.store import database as database_module
from marabunta.store import results as results_module
from marabunta.store.results import Results
from tests.store.made_up import result
from tests.support.rig import InlineDatabase, now


def stored(*games):
    database = InlineDatabase(Path(":memory:"))
    for script in database_module.MIGRATIONS:
        database.connection.executescript(script.read_text())
    results = Results(database, rate)
    results.connection = database.connection
    for game in games:
        now(results.add(game))
    return results


def everything(results):
    tables = [now(results.standings(mode)) for mode in (None, "arena", "duel")]
    histories = [now(results.history(team, 100)) for team in "abcd"]
    return tables, [[(one.match.id, one.match.unrated, one.outcome, one.rating) for one in each] for each in histories]


def test_a_result_is_stored_once_and_read_back_whole():
    results = stored(first := result("1", "a", "b"), result("1", "b", "a"))
    assert now(results.get("1")) == first
    assert [(row.team, row.played) for row in now(results.standings(None))] == [("a", 1), ("b", 1)]
    with pytest.raises(Refusal, match="no finished match"):
        now(results.get("2"))


def test_standings_count_wins_draws_and_losses_in_one_mode_or_all():
    results = stored(
        result("1", "a", "b", "c"),
        result("2", "b", "c", draw=True),
        result("3", "c", "a", mode="duel"),
        result("4", "c", "b", ending="aborted"),
    )
    rows = {
        mode: [(r.team, r.wins, r.draws, r.losses) for r in now(results.standings(mode))] for mode in (None, "duel")
    }
    assert rows == {None: [("c", 1, 1, 1), ("a", 1, 0, 1), ("b", 0, 1, 1)], "duel": [("c", 1, 0, 0), ("a", 0, 0, 1)]}


def test_ratings_are_openskills_and_a_forfeit_moves_none():
    model = BradleyTerryFull()
    (a,), (b,) = model.rate([[model.rating()], [model.rating()]])
    (b,), (a,) = model.rate([[b], [a]])
    results = stored(result("1", "a", "b"), result("2", "b", "a"), result("3", "a", "b", ending="forfeit"))
    ratings = {row.team: row.rating for row in now(results.standings("arena"))}
    assert ratings == {"a": round(a.ordinal(), 2), "b": round(b.ordinal(), 2)}
    assert [entry.outcome for entry in now(results.history("a", 2))] == ["loss", "win"]


def test_the_list_is_newest_first_and_filters_and_pages():
    results = stored(*(result(str(n), "a", "bc"[n % 2], mode="duel" if n % 3 else "arena") for n in range(9)))

    def ids(limit=50, before=None, team=None, mode=None):
        return "".join(match.id for match in now(results.recent(limit, before, team, mode)))

    assert (ids(), ids(3), ids(3, "6"), ids(team="c"), ids(mode="arena")) == ("876543210", "876", "543", "7531", "630")
    assert (ids(before="7", team="c", mode="duel"), ids(team="' OR 1 --")) == ("51", "")


outcomes = st.tuples(
    st.sampled_from(["time", "time", "forfeit", "void"]), st.booleans(), st.randoms(use_true_random=True)
)


@given(
    st.lists(
        st.tuples(st.sampled_from(["ab", "cd", "abc", "bd"]), st.sampled_from(["arena", "duel"]), outcomes), min_size=1
    ),
    st.lists(st.tuples(st.integers(0), outcomes), max_size=4),
)
def test_live_ratings_are_those_recomputed_from_the_results(games, corrections):
    def made(number, outcome):
        (teams, mode, _), (ending, draw, random) = games[number], outcome
        return result(str(number), *random.sample(teams, len(teams)), mode=mode, ending=ending, draw=draw)

    final = [made(number, game[2]) for number, game in enumerate(games)]
    live = stored(*final)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(results_module, "BATCH", 2)
        for place, outcome in corrections:
            number = place % len(games)
            final[number] = corrected = made(number, outcome)
            now(live.amend(corrected.id, lambda _, corrected=corrected: corrected, "why", 0))
            live._rate_again(live.connection)  # A new result comes while the standings are half way.
            final.append(result(f"new{len(final)}", "b", "a"))
            now(live.add(final[-1]))
        now(live.catch_up())
    assert everything(live) == everything(stored(*final))


def test_standings_that_the_database_refused_catch_up_with_the_next_result():
    results = stored(first := result("1", "a", "b"))
    now(results.amend("1", lambda before: replace(before, ending="void"), "why", 0))
    results.connection.execute("PRAGMA query_only = ON")
    now(results.catch_up())
    results.connection.execute("PRAGMA query_only = OFF")
    now(results.add(later := result("2", "b", "a")))
    assert everything(results) == everything(stored(replace(first, ending="void"), later))
