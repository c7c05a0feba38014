import pytest

from tests.match.playfield import Playfield

FOUR = ("ada", "bob", "cy", "dee")


def win_round(game, *losers):
    for loser in losers:
        game.wipe_out(loser)
    game.wait(6.1)


def test_at_time_up_damage_dealt_counts_first_then_the_share_of_hit_points():
    game = Playfield("blitz", FOUR)
    game.hit("dee", "ada", 50)
    game.hit("ada", "dee", 51)
    game.hit("bob", "bob", 60, number=2)
    game.wait(93)
    assert (game.record.result.ending, game.ranks) == ("time", {"ada": 1, "dee": 2, "cy": 3, "bob": 4})


def test_beaten_teams_rank_below_the_living_by_when_they_fell():
    game = Playfield("blitz", FOUR)
    game.hit("ada", "dee", 60)
    game.wipe_out("ada")
    game.wait(1)
    win_round(game, "bob", "cy")
    assert (game.record.result.ending, game.ranks) == ("elimination", {"dee": 1, "bob": 2, "cy": 2, "ada": 4})


@pytest.mark.parametrize(("tie", "rounds", "score"), [("nobody", 5, 0), ("all", 2, 2)])
def test_level_rounds_make_a_draw(tie, rounds, score):
    game = Playfield("duel", tie=tie, round_seconds=1)
    game.wait(60)
    result = game.record.result
    assert [played.winner for played in result.rounds] == [None] * rounds
    assert (result.winner, [(team.score, team.rank) for team in result.teams]) == (None, [(score, 1)] * 2)


def test_a_duel_goes_to_the_first_with_two_rounds_and_keeps_its_statistics():
    game = Playfield("duel")
    for winner, loser in (("ada", "bob"), ("bob", "ada"), ("ada", "bob")):
        game.hit(winner, loser, 999)
        win_round(game, loser)
    result = game.record.result
    assert (result.winner, [team.score for team in result.teams]) == ("ada", [2, 1])
    tally = result.players[0].stats
    assert (tally.kills, tally.losses, tally.damage_dealt, tally.damage_taken) == (2, 2, 122, 122)


def test_harm_to_an_ally_is_not_damage_dealt():
    game = Playfield("duo", FOUR, max_rounds=1, round_seconds=1)
    game.hit("ada", "cy", 50)
    game.hit("bob", "ada", 1)
    game.wait(4)
    assert game.ranks == {"blue": 1, "red": 2}


def test_a_team_that_surrenders_ranks_last_whatever_the_score():
    game = Playfield("duel")
    win_round(game, "bob")
    game.surrender("ada")
    game.wait(4)
    assert (game.record.result.ending, game.ranks) == ("surrender", {"bob": 1, "ada": 2})


def test_a_team_plays_on_while_one_member_has_not_surrendered():
    game = Playfield("duo", FOUR, score_limit=2)
    game.surrender("ada")
    for _ in range(2):
        assert not game.play.living("ada")
        win_round(game, "bob", "dee")
    assert game.record.result.winner == "red"


@pytest.mark.parametrize("go", [Playfield.drop, Playfield.leave])
def test_at_time_up_an_absent_team_ranks_below_all_who_are_present(go):
    game = Playfield("blitz", ("ada", "bob", "house"))
    game.hit("ada", "house", 60)
    game.wipe_out("bob")
    go(game, "ada")
    game.wait(93)
    assert game.ranks == {"house": 1, "bob": 2, "ada": 3}


@pytest.mark.parametrize(("away", "winner"), [(1, "ada"), (15, "bob")])
def test_in_a_tournament_a_relaunch_as_time_runs_out_does_not_lose_the_game(away, winner):
    game = Playfield("blitz", round_seconds=20)
    game.record.label = "cup"
    game.hit("ada", "bob", 5)
    game.wait(20 - away)
    game.drop("ada")
    game.wait(away + 4)
    assert game.record.result.winner == winner


def test_an_abandoned_match_goes_to_the_house_bot_whatever_the_score():
    game = Playfield("duel", ("ada", "house"))
    win_round(game, "house")
    game.leave("ada")
    game.wait(60)
    assert (game.record.result.ending, game.record.result.winner) == ("abandoned", "house")


def test_absence_does_not_cost_a_win_by_elimination():
    game = Playfield("blitz")
    game.drop("ada")
    win_round(game, "bob")
    assert game.record.result.winner == "ada"


@pytest.mark.parametrize("settings", [{"max_rounds": 1}, {"score_limit": 1}])
def test_who_won_on_time_may_leave_before_the_result(settings):
    game = Playfield("duel", round_seconds=1, **settings)
    game.hit("ada", "bob", 1)
    game.wait(2)
    game.leave("ada")
    game.wait(2)
    assert game.record.result.winner == "ada"


@pytest.mark.parametrize("go", [Playfield.surrender, Playfield.leave, Playfield.drop])
def test_a_decided_match_stays_decided(go):
    game = Playfield("duel", intermission_seconds=100, countdown_seconds=0)
    game.wipe_out("bob")
    game.wait(100.1)
    game.wipe_out("bob")
    game.wait(1)
    go(game, "ada")
    game.drop("bob")
    game.wait(100)
    assert (game.record.result.ending, game.record.result.winner) == ("elimination", "ada")


def test_so_does_one_whose_last_shot_has_landed():
    game = Playfield("arena")
    game.wipe_out("bob")
    game.surrender("ada")
    game.wait(1)
    assert game.record.result.winner == "ada"


def test_a_beaten_player_who_goes_keeps_their_place():
    game = Playfield("blitz", FOUR)
    for loser in ("dee", "cy"):
        game.wipe_out(loser)
        game.wait(1)
    game.surrender("cy")
    win_round(game, "bob")
    assert game.ranks == {"ada": 1, "bob": 2, "cy": 3, "dee": 4}


def test_time_that_runs_out_with_nobody_there_decides_nothing():
    game = Playfield("blitz", round_seconds=10)
    game.hit("ada", "bob", 5)
    game.drop("ada")
    game.drop("bob")
    game.wait(11)
    assert (game.record.result.ending, game.record.result.winner) == ("abandoned", None)
