"""Programs, notes and reruns, with the real daemon."""

import json
from urllib.error import HTTPError
from urllib.request import Request, urlopen

import pytest

from marabunta.bots.starters import starter_files
from tests.bots.programs import alive, program
from tests.bots.served import sent_in, served_events, served_game, simulated_events
from tests.bots.slow_link import SlowLink
from tests.cli.game_commands import marabunta  # noqa: F401
from tests.support.daemon import PATIENCE, Daemon, until

BRISK = """
[modes.league]
seed = 7
size = [36, 36]
tick_ms = 40
round_seconds = 1
start_energy = 100
wait_seconds = 60
bank_seconds = 60
countdown_seconds = 0
intermission_seconds = 0
"""


@pytest.fixture(scope="module")
def daemon(tmp_path_factory):
    with Daemon(tmp_path_factory.mktemp("workbench"), BRISK) as daemon:
        daemon.api("POST", "/api/admin/keys/add", {"names": ["ada", "bob"]})
        yield daemon


@pytest.fixture(scope="module")
def starter(tmp_path_factory):
    folder = tmp_path_factory.mktemp("starter")
    for name, content in starter_files("javascript").items():
        (folder / name).write_bytes(content)
    return folder


@pytest.fixture(scope="module")
def match(daemon, starter):
    with SlowLink(daemon.port, period=1.5) as link:
        return served_game(daemon, "queen", starter, link.url)


def notes(daemon, match, team, key):
    request = Request(f"{daemon.url}/api/matches/{match}/notes?team={team}", headers={"Authorization": f"Bearer {key}"})
    try:
        with urlopen(request, timeout=PATIENCE) as response:
            return [json.loads(line) for line in response]
    except HTTPError as error:
        return error.code


def test_a_game_over_a_bad_link_is_the_simulators_event_for_event(daemon, starter, match):
    served = served_events(daemon, match)
    assert len(served) > 50
    assert served == simulated_events(daemon, "queen", starter)


def test_a_match_is_played_again_from_its_id_or_its_link(daemon, starter, match, marabunta):  # noqa: F811
    def rerun(*args):
        return json.loads(marabunta("simulate", starter, "--as", "Bob", "--json", "--rerun", *args).out)

    same = rerun(match, "--url", daemon.url)
    assert (same["diverged_at"], same["winner"]) == (None, same["recorded_winner"])
    assert rerun(f"{daemon.url}/#replay={match}", "--param", "scanEvery=3")["diverged_at"] == 4  # Scanned in tick 1.
    by_link = marabunta("replay", f"{daemon.url}/api/matches/{match}/replay").out
    assert "bob spent " in by_link
    assert marabunta("replay", match, "--state-dir", daemon.state_dir).out == by_link
    assert "no finished match has that id" in marabunta("replay", "feedbeef", "--url", daemon.url).error


def test_notes_are_for_the_team_and_the_organiser_only(daemon, match):
    keys = daemon.keys
    own = notes(daemon, match, "bob", keys["bob"])
    assert [note["received"]["tick"] for note in own] == list(range(25))
    assert any("draw" in note for note in own)
    assert notes(daemon, match, "BOB", keys["admin"]) == own
    assert [notes(daemon, match, "bob", key) for key in (keys["ada"], keys["spectator"], "")] == [401] * 3
    assert notes(daemon, match, "spectator", keys["spectator"]) == 401
    assert notes(daemon, match, "nobody", keys["admin"]) == 404


def test_a_program_that_crashes_surrenders_and_its_team_learns_why(daemon, tmp_path, marabunta):  # noqa: F811
    with (
        sent_in(daemon, program(tmp_path, "assert tick < 5, 'no plan'"), "ada") as ada,
        sent_in(daemon, "ace", "bob") as bob,
    ):
        said = ada.communicate(timeout=PATIENCE)[0]
        match = bob.communicate(timeout=PATIENCE)[0].split()[-3].rstrip(":")
    assert ada.returncode == 1
    assert "exited with code 1 before it answered tick 5" in said
    assert "AssertionError: no plan" in said
    assert "AssertionError: no plan" in notes(daemon, match, "ada", daemon.keys["ada"])[5]["log"]
    again = json.loads(marabunta("simulate", "ace", "--rerun", match, "--url", daemon.url, "--as", "bob", "--json").out)
    assert (again["diverged_at"], again["winner"], again["ending"]) == (None, "bob", "surrender")


def test_a_program_keeps_its_process_through_a_drop_and_hears_each_tick_once(daemon, tmp_path):
    code = f"""
    open('heard', 'a').write(f'{{os.getpid()}} {{tick}} ')
    while tick == 3 and not os.path.exists('{tmp_path}/go'): time.sleep(0.01)
    """
    folder = program(tmp_path / "ada", code)
    with (
        SlowLink(daemon.port, 0, 0) as link,
        sent_in(daemon, folder, "ada", link.url) as ada,
        sent_in(daemon, program(tmp_path / "bob", code), "bob"),  # It holds the game at that tick meanwhile.
    ):
        until(lambda: (folder / "heard").exists() and " 3 " in (folder / "heard").read_text())
        link.cut()
        until(lambda: "ada" in [one["name"] for one in daemon.api("GET", "/api/admin/overview")["players"]])
        (tmp_path / "go").touch()
        said = ada.communicate(timeout=PATIENCE)[0]
    heard = list(map(int, (folder / "heard").read_text().split()))
    assert ("Not connected" in said, ada.returncode, len(set(heard[::2])), alive(heard[0])) == (True, 0, 1, False)
    assert heard[1::2] == list(range(25))
