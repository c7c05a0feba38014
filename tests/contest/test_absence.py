"""Teams that never come, drop out, go home or come late."""

from itertools import combinations
from random import Random
from types import SimpleNamespace

import pytest

from marabunta.protocol.api import NewTournament
from marabunta.protocol.values import Refusal
from tests.contest.hall import NO_SHOW, Hall, names
from tests.contest.test_progress import played
from tests.support.rig import now

FORMATS = ["round-robin", "swiss", "knockout"]


def table(view):
    return [row.team for row in view.standings]


def seeds(hall, **options):
    now(hall.tournaments.create(NewTournament("finals", "knockout", after="cup", **options)))
    return hall.tournaments.view("finals").teams


def test_a_game_that_both_sides_dropped_out_of_decides_nothing(hall):
    hall.begin("knockout", list("abcd"))
    hall.come(*"abcd")
    hall.drop(*"abcd")
    hall.clock.advance(5 * NO_SHOW)
    assert [(one.ending, one.excluded) for one in hall.stored()] == [("abandoned", "deserted")] * 2
    assert (hall.records("arena"), hall.view.waiting, len(hall.view.rounds)) == ({}, "outage", 1)
    assert hall.alerts.standing
    assert hall.play_out(loser=min).champion == "d"
    assert hall.alerts.standing == {}


def test_walking_out_on_a_house_bot_loses(hall):
    hall.begin("knockout", ["a", "house:drifter"])
    hall.come("a")
    hall.drop("a")
    hall.clock.advance(61)
    assert hall.view.champion == "house:drifter"


def test_walking_out_on_a_rival_whose_clock_is_spent_earns_no_second_try(tmp_path, no_fsync):
    hall = Hall(tmp_path, "[modes.tactics]\npersonal_seconds = 100\nidle_seconds = 1000\nabandon_seconds = 1\n")
    hall.begin("knockout", ["a", "b"], mode="tactics")
    hall.come("a", "b", mode="tactics")
    spent, leaver = hall.match_of("a").record.turns.order
    hall.clock.advance(101)
    hall.drop(leaver)
    hall.clock.advance(2)
    assert (hall.stored()[0].ending, hall.view.champion) == ("abandoned", spent)


def test_nobody_goes_through_for_being_absent(hall):
    hall.begin("knockout", ["Ash", "Bay", "Cob", "Dew"])
    view = hall.play_out(absent=["Ash", "Dew"])
    assert (table(view), view.podium) == (["Bay", "Cob", "Ash", "Dew"], ["Bay", "Cob"])
    assert [pairing.teams for pairing in view.rounds[1]] == [["Bay"]]
    assert seeds(hall, top=3) == ["Bay", "Cob"]


@pytest.mark.parametrize("here", [False, True])
def test_a_team_that_had_nobody_to_play_is_crowned_only_if_it_came(hall, here):
    hall.begin("knockout", list("abc"))
    assert hall.play_out(absent="bc" if here else "abc").champion == ("a" if here else None)


@pytest.mark.parametrize("format_", FORMATS)
def test_a_team_that_never_came_earns_nothing_and_is_last(format_):
    for seed in range(40):
        random = Random(seed)
        view = played(format_, random.sample([*"abcd", "ghost"], 5), random.choice, absent=["ghost"])
        last = view.standings[-1]
        assert (last.team, last.status, last.points, last.opponents or 0) == ("ghost", "absent", 0, 0)
        assert format_ != "swiss" or ["ghost"] not in [one.teams for later in view.rounds[1:] for one in later]


def test_a_round_won_unplayed_counts_as_against_oneself_in_the_opponents_points():
    view = played("swiss", ["a", "b", "ghost", "c"], min, absent=["ghost"])
    assert [(row.team, row.points, row.opponents) for row in view.standings[:2]] == [("a", 2, 3), ("b", 1, 3)]


@pytest.mark.parametrize("format_", FORMATS)
def test_a_withdrawn_team_holds_nobody_up_and_qualifies_for_nothing(hall, tmp_path, format_):
    hall.begin(format_, names(8))
    hall.play_out(until=lambda: len(hall.view.rounds) == 2)
    hall.order("withdraw", "T00")
    view = hall.play_out()
    assert hall.clock.seconds() < NO_SHOW
    assert (view.champion, view.standings[-1].team, view.standings[-1].status) == ("t01", "t00", "withdrawn")
    assert hall.records()["t00"] == (1, 0, 0)
    assert "t00" not in seeds(hall)
    assert Hall(tmp_path).view == view


def test_withdrawing_stops_a_running_game_and_entering_again_gives_it_back(hall):
    hall.begin("knockout", list("abcd"))
    hall.come(*"abcd")
    hall.order("withdraw", "a")
    pairing = hall.view.rounds[0][0]
    assert (pairing.winner, pairing.decided_by, pairing.games[0].ending) == ("d", "withdrawal", "aborted")
    hall.order("enter", "a")
    assert hall.play_out().champion == "a"


@pytest.mark.parametrize(("format_", "losses"), [("round-robin", 0), ("swiss", 1)])
def test_a_team_that_comes_back_makes_up_the_games_that_it_missed_except_in_a_swiss(hall, format_, losses):
    hall.begin(format_, names(8))
    hall.order("withdraw", "t00")
    hall.play_out(until=lambda: len(hall.view.rounds) == 2)
    hall.order("enter", "t00")
    assert {row.team: row.losses for row in hall.play_out().standings}["t00"] == losses


def test_a_withdrawal_from_a_knockout_can_be_taken_back_until_the_rival_plays_on(hall):
    hall.begin("knockout", list("abcd"))
    hall.come("b", "c")
    hall.lose("c")
    hall.order("withdraw", "a")
    hall.order("enter", "a")
    assert (hall.view.state, list(hall.games)) == ("running", [("a", "d")])
    hall.order("withdraw", "a")
    hall.come("b", "d")
    with pytest.raises(Refusal, match="the place of a went to its rival"):
        hall.order("enter", "a")


def test_a_champion_who_goes_home_keeps_the_title_and_gives_up_the_place_in_the_finals(hall):
    hall.begin("swiss", list("abcd"))
    before = table(hall.play_out())
    hall.order("withdraw", "a")
    assert (hall.view.champion, table(hall.view), seeds(hall, top=2)) == ("a", before, before[1:3])


def test_a_champion_who_has_gone_home_keeps_the_title_through_a_rematch_between_others(hall):
    hall.begin("knockout", list("abcd"), third_place=True)
    third_place = hall.play_out().rounds[1][1].games[0].match
    hall.order("withdraw", "a")
    now(hall.rulings.rematch(third_place, "why"))
    assert hall.play_out(loser=min, absent="a").podium == ["a", "b", "d"]


def test_no_team_that_has_gone_home_is_crowned_for_a_final_that_it_never_played(hall):
    hall.begin("knockout", list("abcd"))
    semi_final = hall.play_out().rounds[0][0].games[0].match
    hall.order("withdraw", "b")
    hall.order("withdraw", "d")
    now(hall.rulings.correct(semi_final, "d", "why", confirm=True))
    assert hall.view.champion is None


@pytest.mark.parametrize("count", [4, 5])
def test_a_late_team_meets_everyone_in_a_round_robin(hall, count):
    hall.begin("round-robin", names(count))
    hall.play_out(until=lambda: len(hall.view.rounds) == 2)
    hall.order("enter", "late")
    view = hall.play_out()
    met = sorted(sorted(team.name for team in game.teams) for game in hall.stored())
    assert met == sorted(map(sorted, combinations(view.teams, 2)))
    assert (view.champion, view.total_rounds) == ("late", len(view.rounds))


def test_a_late_team_joins_the_next_round_of_a_swiss_even_if_that_is_drawn(hall):
    hall.begin("swiss", names(7), hold="next")
    hall.play_out(until=lambda: hall.view.waiting)
    hall.order("enter", "late")
    assert sorted(len(pairing.teams) for pairing in hall.view.rounds[1]) == [2] * 4
    hall.order("go")
    hall.play_out(until=lambda: len(hall.view.rounds) == 3)
    with pytest.raises(Refusal, match="last round of cup has begun"):
        hall.order("enter", "later")


def test_a_late_team_takes_the_place_of_a_bye_in_a_knockout(hall):
    hall.begin("knockout", list("bcd"))
    hall.order("enter", "a")
    with pytest.raises(Refusal, match="only in place of a first-round bye"):
        hall.order("enter", "e")
    assert hall.play_out().champion == "a"


@pytest.mark.parametrize(
    ("order", "team", "cause"),
    [
        ("withdraw", "z", "has no team named 'z'"),
        ("withdraw", "a", "needs two teams"),
        ("enter", "A", "a is already in cup"),
        ("enter", " ", "can't be blank"),
        ("enter", "house:nobody", "the house bots are"),
    ],
)
def test_a_mistaken_entry_is_named_and_changes_nothing(hall, order, team, cause):
    now(hall.tournaments.create(NewTournament("cup", "swiss", ["a", "b"])))
    before = hall.view
    with pytest.raises(Refusal, match=cause):
        hall.order(order, team)
    assert hall.view == before


@pytest.mark.parametrize(
    ("listed", "top", "outcome"),
    [("eAbd", None, list("cabed")), ("b", 2, list("cab")), ("aa", None, "twice"), ("ba", 2, "only the extra teams")],
)
def test_listed_teams_follow_those_that_a_table_seeds(hall, listed, top, outcome):
    hall.tournaments.entries.ladder = SimpleNamespace(mode=hall.lobby.modes["league"], seeding=seeding)
    if isinstance(outcome, str):
        with pytest.raises(Refusal, match=outcome):
            hall.begin("swiss", list(listed), from_ladder=True, top=top)
    else:
        hall.begin("swiss", list(listed), from_ladder=True, top=top)
        assert hall.view.teams == outcome


async def seeding():
    return list("cab")


def test_the_ladder_gives_the_first_seeds_and_its_mode(hall):
    hall.tournaments.entries.ladder = SimpleNamespace(mode=hall.lobby.modes["league"], seeding=seeding)
    hall.begin("knockout", ["house:ace"], from_ladder=True, top=2)
    assert (hall.view.teams, hall.view.mode) == (["c", "a", "house:ace"], "league")


def test_only_a_finished_tournament_gives_seeds(hall):
    hall.begin("swiss", list("abcd"))
    with pytest.raises(Refusal, match="cup is running; its table gives seeds once it has finished"):
        seeds(hall)


def test_withdrawing_a_mistyped_team_suggests_the_right_one(hall):
    hall.begin("swiss", ["Garçons", "Été"])
    for typed, end in {"Garcons": "did you mean Garçons?", "ete": "did you mean Été?", "Moths": "'Moths'"}.items():
        with pytest.raises(Refusal) as refusal:
            hall.order("withdraw", typed)
        assert refusal.value.message.endswith(end)
