"""version_1 is a database that release 1.0.0 wrote, with the tables that it published. Neither ever changes."""

import json
import sqlite3
from contextlib import closing
from pathlib import Path

import msgspec
import pytest

from tests.contest.hall import Hall
from tests.support.rig import now

SAMPLE = Path(__file__).with_name("version_1")
PUBLISHED = json.loads((SAMPLE / "published.json").read_text())


@pytest.fixture
def hall(tmp_path, no_fsync):
    (tmp_path / "state").mkdir()
    with closing(sqlite3.connect(tmp_path / "state" / "marabunta.sqlite")) as connection:
        connection.executescript((SAMPLE / "database.sql").read_text())
    return Hall(tmp_path, start_time=10_000)


def test_finished_tournaments_keep_their_published_table_and_champion(hall, tmp_path):
    for server in (hall, Hall(tmp_path)):
        for name, published in PUBLISHED.items():
            view = msgspec.to_builtins(server.tournaments.view(name))
            assert (view["state"], view["champion"]) == ("finished", published["champion"])
            rows = zip(view["standings"], published["standings"], strict=True)
            assert [{column: row[column] for column in old} for row, old in rows] == published["standings"]


def test_a_running_tournament_goes_on_from_the_bracket_that_was_published(hall):
    assert list(hall.games) == [("r1", "r2")]
    assert hall.play_out(name="running", absent=["r1"]).champion == "r2"


def test_a_game_that_an_old_correction_displaced_stops_counting_and_its_reason_stays_private(hall):
    assert [(one.label, one.excluded) for one in hall.stored() if one.excluded] == [("corrected", "displaced")]
    assert hall.records()["e"] == (0, 0, 1)
    assert hall.records()["x1"] == (1, 0, 0), "a deleted tournament's results stay, though another has its name"
    (corrected,) = [one for one in hall.stored() if one.corrected]
    assert (corrected.ruling.winner_before, corrected.ruling.reason) == ("e", None)
    assert now(hall.results.corrections())[0].reason == "a private reason"


def test_ratings_are_worked_out_again(hall):
    ratings = {row.team: row.rating for row in now(hall.results.standings("arena"))}
    assert ratings["ghost"] is None
    assert ratings["a"] > ratings["d"]
