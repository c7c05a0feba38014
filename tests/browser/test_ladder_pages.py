"""The ladder from a browser: the organiser opens it, a team submits, and the hall reads the table."""

from datetime import datetime
from zipfile import ZipFile

import pytest
from playwright.sync_api import expect

from tests.runner.processes import RunnerProcess, idler, open_ladder
from tests.support.daemon import Daemon

SHORT = """
[modes.league]
round_seconds = 1
countdown_seconds = 0
[ladder]
first_games = 1
most_games = 1
"""


@pytest.fixture
def own_daemon(tmp_path):
    with Daemon(tmp_path, SHORT) as daemon:
        yield daemon


def row(visitor, text):
    return visitor.page.get_by_role("row").filter(has_text=text).first


def sign_in(team, name, key):
    team.field("Team").fill(name)
    team.field("Team key").fill(key)
    team.button("Sign in").click()


def send(team, name, content):
    team.field("A file or a zip").set_input_files({"name": name, "mimeType": "application/json", "buffer": content})


def test_a_team_submits_reads_its_logs_goes_back_and_challenges(visit, own_daemon, tmp_path):
    open_ladder(own_daemon, "Ann & co", "Ben")
    team = visit("/team")
    team.expected_errors += ["401", "400"]
    sign_in(team, "Ann & co", own_daemon.keys["Ben"])
    team.sees("That name and key were refused")
    sign_in(team, "Ann & co", own_daemon.keys["Ann & co"])
    team.page.clock.install()

    def sees(subject, words):
        team.until(lambda: team.page.clock.fast_forward(2000) or words in row(team, subject).inner_text(), words)

    with RunnerProcess(own_daemon, "--jobs", "1"):
        send(team, "bot.py", idler('print("<b>thinking</b>", file=sys.stderr)'))
        sees("version 1", "active")
        sees("rated", "house:")
        team.sees("Rating over time")

        send(team, "bot.zip", b"not a zip")
        expect(team.page.get_by_role("alert")).to_contain_text("zip")
        send(team, "bot.py", b"raise SystemExit('a typo')")
        sees("version 2", "failed")
        team.button("Log, version 2").click()
        expect(team.page.get_by_role("dialog")).to_contain_text("a typo")
        team.confirm("Close")

        folder = tmp_path / "ants"
        (folder / ".git").mkdir(parents=True)
        for name, content in {"bot.toml": b'run = ["python3", "a.py"]', "a.py": idler(), ".git/HEAD": b"x"}.items():
            (folder / name).write_bytes(content)
        team.field("A folder").set_input_files(folder)
        sees("version 3", "active")
        with team.page.expect_download() as download:
            team.button("Code, version 3").click()
        assert sorted(ZipFile(download.value.path()).namelist()) == ["a.py", "bot.toml"]

        team.button("Use again, version 1").click()
        team.confirm("Use again")
        sees("version 1", "active")
        team.field("Opponent").select_option("house:drifter")
        team.button("Challenge").click()
        sees("challenge", "Replay")

    row(team, "challenge").get_by_role("button", name="Log").click()
    expect(team.page.get_by_role("dialog")).to_contain_text("<b>thinking</b>")
    team.confirm("Close")
    row(team, "challenge").get_by_role("link", name="Replay").click()
    expect(team.field("Scoreboard")).to_contain_text("Ann & co")
    team.sees("<b>thinking</b>")
    assert team.asked("login") == []

    team.page.goto("/standings")
    expect(row(team, "Ann & co")).to_contain_text("v1")
    team.page.goto("/projector")
    expect(team.page.locator("[data-kind=ladder]")).to_contain_text("Ann & co")
    team.until(lambda: team.page.clock.fast_forward(4000) or team.page.locator(".rerun").is_visible(), "a replay")


def test_the_organiser_opens_the_ladder_sets_its_freeze_and_exports_it(visit, own_daemon):
    own_daemon.api("POST", "/api/admin/keys/add", {"names": ["Ann"]})
    boss = visit(f"/admin#ladder&key={own_daemon.keys['admin']}", timezone_id="Europe/Paris")
    boss.button("Open…").click()
    boss.confirm("Open")
    boss.sees("No runner is connected")
    boss.sees("No working bot yet: Ann.")
    boss.button("The runners’ key").click()
    expect(boss.page.get_by_role("dialog").locator("pre")).to_be_visible()
    boss.sees(own_daemon.api("POST", "/api/admin/keys/runner")["role:runner"])
    boss.confirm("Close")
    boss.button("Freeze…").click()
    boss.field("When (leave empty for now)").fill("2099-01-02T18:00")
    boss.confirm("Freeze")
    boss.sees("freezes Jan 2")
    status = own_daemon.api("GET", "/api/ladder")["status"]
    assert (status["state"], status["freezesAt"]) == ("open", datetime.fromisoformat("2099-01-02T17:00Z").timestamp())
    boss.button("Freeze…").click()
    boss.confirm("Freeze")
    boss.sees("Frozen")
    with boss.page.expect_download() as download:
        boss.button("Download every team’s code").click()
    assert ZipFile(download.value.path()).namelist() != []
    boss.link("Seed a tournament from it").click()
    expect(boss.field("First seeds from")).to_have_value(":ladder")
    expect(boss.field("Runners play the submitted bots")).to_be_visible()


def test_an_empty_ladder_has_not_settled_and_seeding_from_an_unsettled_one_warns(visit, own_daemon):
    (team,) = open_ladder(own_daemon, "Ann")
    boss = visit(f"/admin#ladder&key={own_daemon.keys['admin']}")
    boss.sees("No team has an active version yet.")
    assert "settled" not in own_daemon.cli("ladder", "status").stdout
    team.submit(idler())
    boss.link("Seed a tournament from it").click()
    warning = boss.page.get_by_text("ratings have not settled")
    expect(warning).to_be_visible()
    boss.field("First seeds from").select_option("")
    expect(warning).to_be_hidden()
