"""Breaks, holds, sides, and what the projector tells the story from."""

import pytest

from marabunta.contest.progress import Progress
from marabunta.contest.series import Game, seat_order
from marabunta.contest.tournament import Tournament
from marabunta.protocol.values import Refusal
from tests.contest.hall import NO_SHOW, Hall
from tests.contest.test_progress import played
from tests.support.rig import now


def first_round(hall, **options):
    hall.begin("knockout", list("abcdefgh"), **options)
    hall.play_out(until=lambda: len(hall.view.rounds) == 2)
    hall.come(*"abcd")


def test_a_break_shows_the_next_pairings_and_outlasts_a_restart(hall, tmp_path):
    first_round(hall, break_seconds=300)
    view = hall.view
    assert (view.waiting, view.round.name, view.rounds[1][0].teams) == ("break", "semi-final", ["a", "d"])
    assert view.next_round_at == pytest.approx(300, abs=2)
    hall = Hall(tmp_path, start_time=200)
    hall.clock.advance(view.next_round_at - 200.5)
    assert hall.games == {}
    hall.clock.advance(1)
    assert (len(hall.games), hall.view.waiting) == (2, None)


@pytest.mark.parametrize("order", [("go",), ("set_break", 0)])
def test_a_break_can_be_cut_short(hall, order):
    first_round(hall, break_seconds=300)
    hall.order(*order)
    assert len(hall.games) == 2


@pytest.mark.parametrize(("hold", "state"), [("next", "finished"), ("every", "running")])
def test_a_held_round_waits_for_go_and_nobody_forfeits(hall, hold, state):
    first_round(hall, hold=hold)
    hall.clock.advance(3 * NO_SHOW)
    assert (hall.view.waiting, hall.games, len(hall.stored())) == ("held", {}, 4)
    hall.order("go")
    with pytest.raises(Refusal, match="round 2 is not over"):
        hall.order("go")
    assert hall.play_out(until=lambda: hall.view.waiting).state == state


def test_the_game_for_third_place_settles_the_podium(hall):
    hall.begin("knockout", list("abcd"), third_place=True)
    view = hall.play_out(loser=lambda teams: "c" if set(teams) == set("cd") else max(teams))
    assert [(one.teams, one.third_place) for one in view.rounds[1]] == [(["a", "b"], False), (["d", "c"], True)]
    assert (view.podium, view.deciding_game) == (["a", "b", "d"], view.rounds[1][0].games[0].match)
    assert hall.summary(view.rounds[1][1].games[0].match).round.name == "third place"


@pytest.mark.parametrize("count", range(2, 10))
def test_third_place_never_outranks_a_finalist(count):
    view = played("knockout", "abcdefghi"[:count], max, third_place=True)
    final, *third = view.rounds[-1]
    assert set(view.podium[:2]) == set(final.teams)
    assert view.podium[2:] == [one.winner for one in third]


def test_sides_alternate_in_a_series(hall):
    hall.begin("swiss", ["a", "b"], mode="tactics", best_of=4)
    firsts = []
    for loser in "abab":
        hall.come("a", "b", mode="tactics")
        firsts.append(hall.match_of("a").record.turns.order[0])
        hall.lose(loser)
    assert "".join(firsts) in ("abab", "baba")


def test_the_lot_gives_either_team_the_first_move_and_is_drawn_once_a_series():
    orders = set()
    for salt in range(20):
        progress, firsts = Progress(Tournament("cup", "swiss", "tactics", 4, 120, ["a", "b"], str(salt))), ""
        progress.advance()
        for _ in range(4):
            ((_, series),) = progress.unplayed()
            firsts += seat_order(series, by_lot=True)[0]
            progress.record(Game(series.next_game, "time", None, series.teams, first=firsts[-1]))
        orders.add(firsts)
    assert orders == {"abab", "baba"}


def test_a_pin_on_a_live_game_lapses_with_it_and_one_on_a_replay_stays(hall, tmp_path):
    hall.begin("knockout", ["a", "b"])
    hall.come("a", "b")
    show = hall.game.show
    now(show.pin(game := hall.games["a", "b"].id))
    live = show.live(with_scores=True)
    assert (live.pinned, [(side.team, side.hp > 0) for side in live.games[0].sides]) == (
        game,
        [("a", True), ("b", True)],
    )
    hall.lose("b")
    assert show.live(with_scores=True).pinned is None
    now(show.pin(game))
    assert Hall(tmp_path).game.show.live(with_scores=False).pinned == game
    with pytest.raises(Refusal, match="no match"):
        now(show.pin("typo"))


@pytest.mark.parametrize("pace", [{"hold": "next"}, {"break_seconds": 300}])
def test_a_bye_scores_only_once_its_round_opens(hall, pace):
    hall.begin("swiss", list("abcde"), **pace)
    hall.play_out(until=lambda: len(hall.view.rounds) == 2)
    assert sum(row.points for row in hall.view.standings) == 3
    hall.come(*"abcde")
    hall.order("go") if "hold" in pace else hall.clock.advance(301)
    assert sum(row.points for row in hall.view.standings) == 4
