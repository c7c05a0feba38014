"""What an organiser does from the console on the day, and what the public then reads."""

import json
import re
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.browser.contest_day import day, own_daemon  # noqa: F401
from tests.browser.flying import ALONE

SHEET = "A sign-up sheet, a list of names or a keys.json"


@pytest.fixture
def console(visit, own_daemon):  # noqa: F811
    return lambda view="", **options: visit(f"/admin#{view}&key={own_daemon.keys['admin']}", **options)


def row(visitor, text):
    return visitor.page.get_by_role("row").filter(has_text=text).first


def dialog(visitor):
    return visitor.page.get_by_role("dialog")


def upload(visitor, label, text):
    visitor.field(label).set_input_files({"name": "teams", "mimeType": "text/plain", "buffer": text.encode()})


def test_signing_out_takes_back_the_spectator_key_and_a_stale_key_is_tried_once(console, day):  # noqa: F811
    day.start("Cup", "knockout", ["Ash", "Bay"])
    day.arrive("Ash", "Bay")
    game = day.game_of("Ash")
    boss = console()
    boss.button("Watch").click()
    expect(boss.field("Scoreboard")).to_contain_text("Ash")
    boss.page.goto("/admin")
    boss.button("Sign out").click()
    boss.page.goto(f"/#watch={game}")
    expect(boss.field("Spectator key")).to_be_visible()

    stale = console()
    stale.expected_errors.append("401")
    stale.page.clock.install()
    stale.page.reload()
    stale.sees("Ash")
    day.order("keys/rotate", names=["admin"])
    stale.page.clock.fast_forward(2000)
    stale.sees("That key was refused")
    stale.addresses.clear()
    stale.page.clock.fast_forward(5000)
    stale.page.wait_for_timeout(100)
    assert stale.addresses == []
    stale.page.reload()
    expect(stale.field("Admin key")).to_be_visible()
    assert [address for address in stale.addresses if "/api/admin" in address] == []


def test_a_waiting_game_can_be_paused_shows_seat_fights_and_says_who_would_forfeit(console, day):  # noqa: F811
    day.start("Cup", "knockout", ["Ash", "Bay"])
    day.arrive("Ash")
    boss = console()
    boss.button("Pause").click()
    boss.button("Resume").click()
    boss.button("Start now").click()
    for words in ("Bay is not here, and forfeits", "Ash wins without playing", "the last game of Cup"):
        expect(dialog(boss)).to_contain_text(words)
    boss.confirm("Cancel")
    assert day.get("matches") == []
    for _ in range(5):
        day.arrive("Ash")
    expect(boss.page.locator("section", has_text="Fights over a seat")).to_contain_text("Ash127.0.0.1")
    boss.button("Start now").click()
    boss.confirm("Declare the forfeit")
    assert day.finished("Cup")["champion"] == "Ash"
    boss.link("Results").click()
    boss.sees("Only Ash came, so no round was played")


def test_a_ruling_shows_what_it_undoes_and_every_result_then_explains_itself(console, visit, day):  # noqa: F811
    boss = console("results")
    semi, _, final = day.cup()
    expect(row(boss, final)).to_contain_text("Final")
    boss.field("Id").fill(semi)
    boss.button("Filter").click()
    expect(row(boss, final)).to_have_count(0)
    boss.button("Correct").click()
    boss.field("Winner").select_option("Dew")
    boss.field("Reason, which everyone can read").fill("Ash used a second key")
    boss.confirm("See what it changes")
    for words in ("1 game stops counting", "Final · Ash and Bay · Ash wins", "Ash is no longer champion", "Cup pauses"):
        expect(dialog(boss)).to_contain_text(words)
    assert day.get("admin/corrections") == []
    boss.confirm("Make the ruling")
    expect(row(boss, "Cup · long · Semi-final")).to_contain_text(re.compile("Ash and Dew|Dew and Ash"))

    fan = visit("/standings#team=Ash")
    expect(row(fan, "displaced")).to_contain_text("A ruling on an earlier game took its place")
    expect(row(fan, "corrected")).to_contain_text("Ash wins. Ash used a second key")
    fan.page.goto("/standings#tournament=Cup")
    fan.sees("paused after a ruling")
    fan.sees("game 1 · corrected")


def test_a_level_score_a_bye_and_games_cut_short_are_explained_even_in_safari_16(visit, day, puppet):  # noqa: F811
    day.order("keys/add", names=["Idle", "Lazy"])
    idle, lazy = puppet("Idle", bot=True), puppet("Lazy", bot=True)

    def next_round():
        idle.wait_for(lambda message: message["type"] == "round.started")

    def practise():
        for team in (idle, lazy):
            team.request("match.quick", mode="patient", fleet=ALONE)
        next_round()

    practise()
    idle.command(1, "autodestruction")
    next_round()
    lazy.request("match.surrender")
    idle.wait_for(lambda message: message["type"] == "match.ended")
    practise()
    day.start("Cup", "knockout", ["Idle", "Lazy"], mode="patient")  # It stops their practice.
    day.start("Odd", "swiss", ["Ash", "Bay", "Cob"], hold="every")
    day.arrive("Ash", "Bay", "Cob")
    (teams,) = (each["teams"] for each in day.get("tournament", name="Odd")["rounds"][0] if len(each["teams"]) == 2)
    day.order(f"matches/{day.game_of(teams[0])}/abort")

    fan = visit("/admin")
    fan.page.add_init_script("delete URLSearchParams.prototype.size")
    fan.page.goto(f"/standings#team={teams[0]}")
    expect(row(fan, "aborted by the organiser")).to_contain_text("It was not played out, so it counts for nobody")
    fan.page.goto("/standings#team=Idle")
    expect(row(fan, "by surrender")).to_contain_text("the ending gave the win to Idle")
    fan.sees("stopped for an official game")
    expect(row(fan, "aborted")).to_have_count(0)
    fan.page.goto("/standings#tournament=Odd")
    fan.sees("a bye: no opponent")
    expect(fan.page.get_by_role("columnheader", name="Byes")).to_be_visible()


def test_a_sheet_gives_keys_and_entries_in_its_own_order(console, day):  # noqa: F811
    boss = console("keys")
    upload(boss, SHEET, "Heure;Surnom;Ville\r\n9:00;Zèbres;Le Mans\r\n9:05;42;Laval\r\n")
    boss.field("Column").select_option("2: Surnom")
    boss.field("That first row is a heading, and not a team").check()
    boss.confirm("Confirm")
    boss.sees("2 added: Zèbres and 42.")
    printed = day.daemon.keys["42"]
    for answer, key in [("Cancel", printed), ("Replace", "another-key-of-theirs")]:
        upload(boss, SHEET, json.dumps({"42": {"key": "another-key-of-theirs"}}))
        expect(dialog(boss)).to_contain_text("The file gives 42 another key")
        boss.confirm(answer)
        boss.until(lambda key=key: day.daemon.keys["42"] == key)
    boss.sees("1 with a new key: 42.")

    boss.link("Tournaments").click()
    expect(boss.field("Mode")).to_have_value("league")
    entries = boss.field("Teams, one a line, best seed first")
    boss.button("Enter every team that has a key").click()
    expect(entries).to_have_value("Zèbres\n42")
    upload(boss, "Or read them from a sign-up sheet", "Timestamp,Team\n1,Ash\n2,Bay\n")
    expect(entries).to_have_value("Ash\nBay")


def test_a_day_is_run_from_the_heats_to_the_deleted_rehearsal(console, day):  # noqa: F811
    day.order("tournaments/create", name="Heats", format="swiss", mode="long", teams=["Ash", "Bay", "Gone"])
    boss = console("manage=Heats")
    boss.field("Team").fill("Late")
    boss.button("Enter").click()
    boss.button("Withdraw: Gone").click()
    boss.confirm("Withdraw")
    expect(boss.page.locator("tbody bdi")).to_have_text(["Ash", "Bay", "Late"])
    boss.field("Break (s)").fill("600")
    boss.button("Save").click()
    boss.sees("The break is 600 s")
    boss.field("Wait for my go").select_option("next")
    boss.button("Start: Heats").click()

    def play_round():
        teams = max((each["teams"] for each in day.get("tournament", name="Heats")["rounds"][-1]), key=len)
        day.lose(teams[1], *teams)

    boss.sees("Round 1 of 2")
    day.arrive("Ash", "Bay", "Late")
    play_round()
    boss.sees("held by the organiser")
    boss.button("Start the round: Heats").click()
    play_round()
    table = [each["team"] for each in day.finished("Heats")["standings"]]
    with boss.page.expect_download() as download:
        boss.link("Table as CSV").click()
    assert table[0] in Path(download.value.path()).read_text("utf-8-sig").splitlines()[1]

    boss.link("Seed a tournament from it").click()
    boss.field("Name").fill("Cup")
    boss.field("Only the top").fill("3")
    boss.field("Teams, one a line, best seed first").fill("house:ace")
    boss.field("A game for third place").check()
    boss.button("Create").click()
    boss.link("Manage: Cup").wait_for()
    cup = day.get("tournament", name="Cup")
    assert (cup["format"], cup["mode"], cup["thirdPlace"]) == ("knockout", "long", True)
    assert cup["teams"] == [*table[:3], "house:ace"]

    boss.link("Manage: Heats").click()
    boss.button("Delete").click()
    expect(dialog(boss)).to_contain_text("take its 2 results out of histories and ratings")
    boss.confirm("Delete")
    boss.link("Manage: Cup").wait_for()
    assert day.get("standings") == []


def test_the_standings_fetch_one_round_and_only_when_it_has_changed(visit, day):  # noqa: F811
    day.start("All", "round-robin", [f"house:drifter-{n}" for n in range(2, 6)], mode="brief")
    day.finished("All")
    fan = visit("/admin")
    fan.page.clock.install()
    fan.page.goto("/standings#tournament=All")
    fan.sees("Champion")
    expect(fan.page.locator(".pairing")).to_have_count(2)
    with fan.page.expect_request_finished(lambda request: "/api/tournament" in request.url) as poll:
        fan.page.clock.fast_forward(3000)
    assert len(poll.value.response().json()["rounds"]) == 1
    assert poll.value.sizes()["responseBodySize"] == 0
    fan.field("Round shown").select_option("1")
    expect(fan.page.get_by_role("heading", name="Round 1")).to_be_visible()


def test_reading_a_result_from_the_standings_takes_no_seat(visit, day):  # noqa: F811
    day.start("All", "round-robin", ["Ash", "Bay"], bestOf=3)
    key = day.order("keys/add", names=["Ash"])["Ash"]
    fan = visit()
    fan.choose("patient")
    fan.field("Team").fill("Ash")
    fan.field("Team key").fill(key)
    fan.button("Play now").click()
    fan.button("Leave").click()
    fan.page.goto("/standings#team=Ash")
    day.arrive("Ash", "Bay")
    day.lose("Bay", "Ash", "Bay")
    game = day.game_of("Ash")
    fan.link("Results").click()
    fan.sees("Ash wins")
    assert day.lose("Ash") == game


def test_a_ruling_in_a_swiss_says_that_the_next_round_is_drawn_again(console, day):  # noqa: F811
    day.start("Heats", "swiss", teams := ["Ash", "Bay", "Cob", "Dew"], hold="next")
    day.arrive(*teams)
    game = day.lose("Dew")
    day.lose("Cob")
    boss = console("results")
    row(boss, game).get_by_role("button", name="Correct").click()
    boss.field("Winner").select_option("Dew")
    boss.field("Reason, which everyone can read").fill("A cable was pulled")
    boss.confirm("See what it changes")
    expect(dialog(boss)).to_contain_text("Round 2 has not started, and is drawn again")


def test_a_team_is_withdrawn_from_a_finished_tournament_and_entered_again(visit, day):  # noqa: F811
    day.cup()
    boss = visit(f"/admin#manage=Cup&key={day.daemon.keys['admin']}")
    boss.button("Withdraw: Ash").click()
    boss.sees("It keeps its place and its title")
    boss.confirm("Withdraw")
    boss.button("Enter again: Ash").click()
    boss.confirm("Enter again")
    boss.button("Withdraw: Ash").wait_for()
    assert day.get("tournament", name="Cup")["champion"] == "Ash"


def test_the_results_give_the_points_of_a_game_for_beacons(visit, day):  # noqa: F811
    day.start("Cup", "knockout", ["Ash", "Bay"], mode="league")
    day.arrive("Ash", "Bay", mode="league", bot=True)
    result = day.get(f"matches/{day.lose('Bay')}")
    boss = visit(f"/admin#results&key={day.daemon.keys['admin']}")
    points = result["rounds"][0]["points"]
    expect(boss.page.locator(".scoreline b")).to_have_text([str(points[team]) for team in ("Ash", "Bay")])
