"""One game counts for each place, and a ruling shows what it will undo."""

import pytest

from marabunta.contest.rulings import awarded_to, voided
from marabunta.protocol.values import Refusal
from marabunta.store.files import StoreError
from tests.contest.hall import NO_SHOW, Hall
from tests.support.rig import now


def game(view, round_index, position=0, number=0):
    return view.rounds[round_index][position].games[number].match


def finished(hall, format_="knockout", teams="abcdefgh", **options):
    hall.begin(format_, list(teams), **options)
    view = hall.play_out()
    hall.drop(*teams)
    return view


def test_a_ruling_shows_what_it_will_undo_and_is_refused_until_confirmed(hall):
    view = finished(hall)
    effects = now(hall.rulings.preview(game(view, 0), awarded_to("h")))
    assert [(one.round.name, one.teams) for one in effects.undone] == [("semi-final", [*"ad"]), ("final", [*"ab"])]
    assert [one.teams for one in effects.new_games] == [["h", "d"]]
    assert (effects.pauses, effects.champion_before, effects.champion_after) == (True, "a", None)
    for confirm in (False, "an older token"):
        with pytest.raises(Refusal, match=r"undoes a v d .*; a v b"):
            now(hall.rulings.correct(game(view, 0), "h", "why", confirm))
    assert (hall.view, now(hall.results.corrections())) == (view, [])
    now(hall.rulings.correct(game(view, 0), "h", "why", effects.token))
    assert {one.id for one in hall.stored() if not one.counts} == {one.match for one in effects.undone}


def test_the_new_games_wait_for_the_organisers_word_even_through_a_restart(hall, tmp_path):
    now(hall.rulings.correct(game(finished(hall), 0), "h", "why", confirm=True))
    hall = Hall(tmp_path, start_time=100)
    hall.come("h")
    hall.clock.advance(3 * NO_SHOW)
    assert (hall.view.state, hall.view.waiting, hall.view.champion, hall.games) == ("paused", "ruling", None, {})
    hall.order("go")
    assert hall.play_out().champion == "b"


def test_a_displaced_game_counts_for_nothing_and_says_why(hall):
    view = finished(hall)
    now(hall.rulings.correct(game(view, 0), "h", "a cheated", confirm=True))
    final, ruled = hall.summary(game(view, 2)), hall.summary(game(view, 0))
    assert (final.excluded, final.rated, final.round.name) == ("displaced", False, "final")
    assert (ruled.ruling.reason, ruled.ruling.winner_before, ruled.round.name) == ("a cheated", "a", "quarter-final")
    assert (hall.records()["a"], hall.records()["b"]) == ((0, 0, 1), (2, 0, 0))
    assert [one.match.id for one in now(hall.results.history("a", 9))] == [ruled.id]
    for ruling in (hall.rulings.rematch(final.id, "why"), hall.rulings.correct(final.id, "b", "why")):
        with pytest.raises(Refusal, match="took that one's place in cup away"):
            now(ruling)


def test_reversing_a_mistaken_ruling_puts_everything_back(hall):
    view, ratings = finished(hall), now(hall.results.standings("arena"))
    now(hall.rulings.correct(game(view, 0), "h", "why", confirm=True))
    assert len(now(hall.rulings.preview(game(view, 0), awarded_to("a"))).restored) == 2
    now(hall.rulings.correct(game(view, 0), "a", "the wrong game"))
    assert (hall.view.state, hall.view.standings) == ("finished", view.standings)
    assert now(hall.results.standings("arena")) == ratings


def test_the_other_half_of_the_bracket_is_left_alone(hall):
    view = finished(hall, teams="abcdefghijklmnop")
    undone = now(hall.rulings.preview(game(view, 0), awarded_to("p"))).undone
    assert [one.teams for one in undone] == [[*"ah"], [*"ad"], [*"ab"]]


def test_a_correction_that_ends_a_series_sooner_displaces_its_last_game(hall):
    hall.begin("swiss", ["a", "b"], best_of=3)
    losers = iter("bab")
    view = hall.play_out(lambda teams: next(losers))
    now(hall.rulings.correct(game(view, 0, number=1), "a", "why", confirm=True))
    assert (hall.records()["a"], hall.summary(game(view, 0, number=2)).excluded) == ((2, 0, 0), "displaced")


def test_a_displaced_game_does_not_stand_in_for_a_rematch(hall, tmp_path):
    hall.begin("swiss", ["a", "b"], best_of=3)
    losers = iter("bab")
    view = hall.play_out(lambda teams: next(losers))
    now(hall.rulings.correct(game(view, 0, number=1), "a", "why", confirm=True))
    effects = now(hall.rulings.preview(game(view, 0), voided))
    assert (len(effects.new_games), effects.restored) == (1, [])
    now(hall.rulings.rematch(game(view, 0), "why"))
    hall = Hall(tmp_path, start_time=100)
    assert [one.counts for one in hall.play_out().rounds[0][0].games] == [False, True, False, True]
    assert hall.records()["a"] == (2, 0, 0)


@pytest.mark.parametrize("best_of", [1, 3])
@pytest.mark.parametrize("how", ["aborted", "void"])
def test_a_game_that_was_played_again_cannot_be_corrected(hall, how, best_of):
    hall.begin("swiss", ["a", "b"], best_of=best_of)
    hall.come("a", "b")
    first = hall.games["a", "b"]
    if how == "aborted":
        hall.referee.abort(first)
    else:
        now(hall.rulings.rematch(hall.lose("a"), "why"))
    again = game(hall.play_out(), 0, number=1)
    with pytest.raises(Refusal, match=f"played again; correct {again}"):
        now(hall.rulings.correct(first.id, "b", "why", confirm=True))
    assert hall.records()["b"] == (0, 0, best_of // 2 + 1)


def test_a_void_can_be_taken_back_until_the_rematch_is_played(hall):
    view = finished(hall, "swiss", "ab", best_of=3)
    now(hall.rulings.rematch(game(view, 0), "why"))
    now(hall.rulings.correct(game(view, 0), "a", "the wrong game"))
    assert (hall.view.champion, hall.records()["a"]) == ("a", (2, 0, 0))


def test_a_rematch_after_the_end_is_played_when_both_are_there_and_nobody_forfeits(hall):
    now(hall.rulings.rematch(game(finished(hall, "swiss", "abcd"), 1), "why"))
    hall.come("b")
    hall.clock.advance(3 * NO_SHOW)
    assert hall.view.waiting == "ruling"
    assert hall.play_out(loser=min).champion == "b"


@pytest.mark.parametrize(("loser", "state"), [("d", "finished"), ("a", "paused")])
def test_later_rounds_stand_only_if_the_rematch_has_the_same_winner(hall, loser, state):
    view = finished(hall, teams="abcd")
    assert [one.match for one in now(hall.rulings.preview(game(view, 0), voided)).undone] == [game(view, 1)]
    now(hall.rulings.rematch(game(view, 0), "why", confirm=True))
    hall.come("a", "d")
    hall.lose(loser)
    assert (hall.view.state, hall.summary(game(view, 1)).counts, hall.games) == (state, state == "finished", {})


def test_a_match_reserved_by_hand_has_one_result_that_counts(hall):
    hall.lobby.reserved.reserve(["a", "b"])
    hall.come("a", "b")
    first = hall.lose("b")
    now(hall.rulings.rematch(first, "why"))
    with pytest.raises(Refusal, match="a rematch took that game's place"):
        now(hall.rulings.correct(first, "b", "why"))


def test_a_withdrawn_team_cannot_be_ordered_to_a_rematch(hall):
    view = finished(hall, "swiss", "ab")
    hall.order("withdraw", "a")
    with pytest.raises(Refusal, match="a has withdrawn from cup"):
        now(hall.rulings.rematch(game(view, 0), "why"))


def test_a_ruling_that_cannot_be_stored_changes_nothing(hall):
    view = finished(hall)
    hall.database.connection.execute("PRAGMA query_only = ON")
    with pytest.raises(StoreError):
        now(hall.rulings.correct(game(view, 0), "h", "why", confirm=True))
    with pytest.raises(StoreError):
        hall.order("delete")
    assert hall.view == view


def test_a_crash_just_after_a_ruling_is_stored_loses_none_of_its_effects(hall, tmp_path):
    view = finished(hall)
    now(hall.results.amend(game(view, 0), awarded_to("h"), "why", 0))
    hall = Hall(tmp_path)
    assert (hall.view.waiting, hall.games, hall.records()["a"]) == ("ruling", {}, (0, 0, 1))


def crashed_after_voiding(hall, tmp_path, match):
    """The result is changed in the database, and nothing else is yet."""
    now(hall.results.amend(match, voided, "why", 0))
    Hall(tmp_path, start_time=100)
    return Hall(tmp_path, start_time=200)


def test_a_crash_just_after_a_rematch_is_stored_still_has_it_played(hall, tmp_path):
    hall = crashed_after_voiding(hall, tmp_path, game(finished(hall, teams="ab"), 0))
    assert (hall.view.waiting, list(hall.games)) == ("ruling", [("a", "b")])
    assert (hall.play_out(loser=min).champion, len(hall.stored())) == ("b", 2)


def test_a_crash_just_after_a_rematch_is_stored_lets_no_displaced_game_stand_in(hall, tmp_path):
    hall.begin("swiss", ["a", "b"], best_of=3)
    losers = iter("bab")
    view = hall.play_out(lambda teams: next(losers))
    now(hall.rulings.correct(game(view, 0, number=1), "a", "why", confirm=True))
    hall = crashed_after_voiding(hall, tmp_path, game(view, 0))
    assert [one.counts for one in hall.play_out().rounds[0][0].games] == [False, True, False, True]


def test_a_crash_just_after_a_ruling_is_stored_still_has_a_waiting_round_drawn_again(hall, tmp_path):
    hall.begin("swiss", list("abcd"), hold="next")
    first = game(hall.play_out(until=lambda: hall.view.waiting), 0)
    redrawn = now(hall.rulings.preview(first, change := awarded_to(max(hall.view.rounds[0][0].teams)))).new_games
    now(hall.results.amend(first, change, "why", 0))
    assert [one.teams for one in Hall(tmp_path).view.rounds[1]] == [one.teams for one in redrawn]


@pytest.mark.parametrize("announced", [False, True])
def test_a_crash_neither_loses_nor_doubles_the_rematch_of_a_match_reserved_by_hand(hall, tmp_path, announced):
    hall.lobby.reserved.reserve(["a", "b"])
    hall.come("a", "b")
    first = hall.lose("b")
    now(hall.rulings.rematch(first, "why") if announced else hall.results.amend(first, voided, "why", 0))
    Hall(tmp_path)
    hall = Hall(tmp_path)
    assert [match.record.reserved for match in hall.matches.values() if match.record.reserved] == [["a", "b"]]
    hall.referee.abort(hall.games["a", "b"])
    assert Hall(tmp_path).games == {}


def test_a_preview_says_which_swiss_rounds_stand_and_which_is_drawn_again(hall):
    hall.begin("swiss", list("abcdefgh"), hold="every")
    first = game(hall.play_out(until=lambda: hall.view.waiting), 0)
    hall.order("go")
    assert now(hall.rulings.preview(first, voided)).redrawn_round is None
    hall.play_out(until=lambda: hall.view.waiting)
    for change in (voided, awarded_to(None)):
        effects = now(hall.rulings.preview(first, change))
        assert (effects.kept_rounds, effects.redrawn_round) == ([2], 3)


def test_deleting_a_finished_rehearsal_takes_its_effect_on_ratings_with_it(hall, tmp_path):
    hall.begin("knockout", ["a", "b"], name="real")
    hall.play_out(loser=min, name="real")
    ratings = now(hall.results.standings("arena"))
    view = finished(hall, teams="abcd")
    assert (hall.order("delete", None, True).discarded, hall.view) == (3, view)
    hall.order("delete")
    assert now(hall.results.standings("arena")) == ratings
    assert (hall.summary(game(view, 1)).excluded, hall.summary(game(view, 1)).round.name) == ("deleted", "final")
    finished(hall, teams="xy")
    assert set(Hall(tmp_path).records()) == set("abxy")


def test_a_deleted_tournament_can_leave_its_results(hall):
    finished(hall, teams="ab")
    assert hall.order("delete", True).discarded == 0
    assert hall.records() == {"a": (1, 0, 0), "b": (0, 0, 1)}
