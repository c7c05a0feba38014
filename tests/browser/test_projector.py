"""The hall's screen, left to itself."""

from datetime import datetime
from itertools import pairwise

from playwright.sync_api import expect

from tests.browser.contest_day import day, own_daemon  # noqa: F401
from tests.browser.hall import FULL_HD, long_and_short_names, project  # noqa: F401

HOUSE = ["house:ace", "house:hunter", "house:sapper", "house:drifter"]


def test_the_hall_follows_a_swiss_and_then_a_knockout_to_the_true_champion(project, day):  # noqa: F811
    hall = project()
    hall.shows(kind="welcome")
    day.start("Heats", "swiss", teams := ["Ash", "Bay", "Cob", "Dew"], hold="every")
    hall.shows(kind="pairings", title="Round 1 of 2: pairings")
    hall.visitor.sees("awaited")
    day.arrive(*teams)
    live = hall.shows(kind="live", title="Round 1 of 2")
    assert sorted(live["names"] + live["others"]) == teams
    losers = [max(pairing["teams"]) for pairing in day.get("tournament", name="Heats")["rounds"][0]]
    for loser in losers:
        day.lose(loser)
    assert set(hall.shows(kind="table", title="Table")["names"][2:]) == set(losers)
    hall.shows(kind="pairings", title="Round 2 of 2: pairings")
    hall.visitor.sees("Waiting for the organiser’s go")
    for team in teams:
        day.ask(team, "match.quick", mode="long")
    day.order("tournaments/go", name="Heats")
    hall.shows(kind="live", title="Round 2 of 2")
    for pairing in day.get("tournament", name="Heats")["rounds"][1]:
        day.lose(max(pairing["teams"]))
    table = [row["team"] for row in day.finished("Heats")["standings"]]
    assert hall.shows(title="Final table")["names"] == table
    assert [screen for screen in hall.story("Heats") if screen[0] != "replay"] == [
        ("pairings", "Round 1 of 2: pairings"),
        ("live", "Round 1 of 2"),
        ("results", "Round 1 of 2: results"),
        ("table", "Table"),
        ("pairings", "Round 2 of 2: pairings"),
        ("live", "Round 2 of 2"),
        ("results", "Round 2 of 2: results"),
        ("honours", "Podium"),
        ("table", "Final table"),
    ]

    # The best seed goes out at once, so the champion is not the leader of any other table.
    first, second, third, fourth = table
    day.start("Cup", "knockout", [], after="Heats", thirdPlace=True, hold="next")
    for team in teams:
        day.ask(team, "match.quick", mode="long")
    hall.shows(kind="live", title="Semi-final")
    day.lose(first, first, fourth)
    day.lose(third, second, third)
    hall.shows(kind="tree", subject="Cup")
    day.order("tournaments/break", name="Cup", seconds=600)
    day.order("tournaments/hold", name="Cup", hold="off")
    hall.visitor.sees("Play starts in 9:")
    day.order("tournaments/go", name="Cup")
    assert set(hall.shows(kind="live", title="Final")["others"]) == {first, third}
    day.lose(first)
    hall.page.wait_for_timeout(300)  # A game that ends as soon as it comes on counts as missed.
    day.lose(second)
    assert hall.shows(kind="honours", subject="Cup")["names"] == [fourth, second, third]
    assert hall.screens(kind="live", title="Final")[-1]["banner"] == f"{fourth} wins"
    assert hall.screens(kind="replay", subject="Cup") == []


def test_a_final_that_the_hall_missed_is_replayed_once_before_the_podium(project, day):  # noqa: F811
    day.start("Cup", "knockout", HOUSE, mode="brief")
    champion = day.finished("Cup")["champion"]
    hall = project(locale="fr-FR")
    assert hall.shows(kind="honours")["names"][0] == champion
    assert hall.story("Cup")[:2] == [("replay", "Finale"), ("honours", "Podium")]
    hall.page.reload()
    hall.shows(kind="tree")
    assert hall.screens(kind="replay") == []
    day.order("pin", match=day.get("matches")[-1]["id"])
    hall.shows(kind="replay", title="Demi-finale")


def test_official_games_come_before_practice_and_idle_fleets_lose_the_screen(project, day):  # noqa: F811
    hall = project()
    day.arrive("Idle", "Lazy", mode="patient")
    hall.shows(kind="live", names=["Idle", "Lazy"])
    hall.forget()
    hall.shows(kind="welcome")

    hall.visitor.field("House bots fill the gaps").check()
    hall.visitor.until(lambda: [each for each in hall.screens(kind="live") if "Idle" not in each["names"]], "a filler")
    day.start("Cup", "knockout", ["Ash", "Bay"], mode="league")
    hall.shows(kind="pairings", subject="Cup")
    hall.forget()
    hall.page.wait_for_timeout(700)
    assert hall.screens(kind="live") == []
    day.arrive("Ash", "Bay", mode="league", bot=True)  # People would get the mode's wait.
    hall.shows(kind="live", title="Final", names=["Ash", "Bay"])
    expect(hall.page.locator(".beacons li").first).to_be_visible()
    expect(hall.page.locator(".figure").first).to_contain_text("points")


def test_two_tournaments_take_turns_until_the_organiser_pins_a_game(project, visit, day):  # noqa: F811
    day.start("North", "round-robin", ["Ash", "Bay"])
    day.start("South", "round-robin", ["Cob", "Dew"])
    day.arrive("Ash", "Bay", "Cob", "Dew")
    hall = project()
    hall.shows(kind="live", subject="North", others=["Cob", "Dew"])
    hall.shows(kind="live", subject="South", others=["Ash", "Bay"])

    game = day.game_of("Ash")
    boss = visit(f"/admin#key={day.daemon.keys['admin']}")
    boss.button(f"Pin: {game}").click()
    boss.sees("The projector is pinned")
    hall.catches_up()
    hall.forget()
    day.lose("Dew")
    hall.shows(kind="live", subject="North", others=[])
    hall.page.wait_for_timeout(1500)  # Long enough for an idle game to give way to a podium.
    assert hall.screens(kind="honours") == []
    boss.button("Unpin").click()
    assert hall.shows(kind="honours", subject="South")["names"][0] == "Cob"


def test_forty_teams_with_long_names_can_be_read_from_the_back(project, day):  # noqa: F811
    day.start("Heats", "swiss", teams := long_and_short_names(40), hold="every")
    hall = project(viewport=FULL_HD)
    hall.pages_through("pairings", teams)
    day.arrive(*teams)
    hall.pages_through("live", teams, "others")
    for pairing in day.get("tournament", name="Heats")["rounds"][0]:
        day.lose(pairing["teams"][1])
    hall.pages_through("results", teams)
    hall.pages_through("table", teams)
    hall.assert_legible("Heats")


def test_the_table_says_that_a_point_comes_from_a_bye(project, day):  # noqa: F811
    day.start("Odd", "swiss", HOUSE[:3], mode="brief", hold="every")
    project().visitor.sees("1 bye · 0–0–0")


def test_without_the_key_the_hall_still_gets_the_boards_and_stops_asking(project, day):  # noqa: F811
    day.start("Cup", "knockout", ["Ash", "Bay"])
    day.arrive("Ash", "Bay")
    hall = project(key="stale")
    hall.visitor.expected_errors.append("401")
    hall.visitor.confirm("Cancel")
    hall.shows(kind="pairings", names=["Ash", "Bay"])
    day.lose("Bay")
    assert hall.shows(kind="honours")["names"][0] == "Ash"
    assert (("replay", "Final"), ("honours", "Podium")) in pairwise(hall.story("Cup"))
    assert (len(hall.visitor.asked("spectate.join")), hall.visitor.asked("login")) == (1, [])


def test_the_projector_calls_the_council(visit):
    hall = visit("/admin")
    hall.page.clock.install(time=datetime(2030, 1, 1, 10, 39))
    hall.page.goto("/projector")
    hall.sees("meets in 3 minutes")
    hall.page.clock.fast_forward("03:00")
    expect(hall.page.locator(".council")).to_contain_text("is sitting now")


def test_a_series_names_its_leader_and_a_bracket_shows_no_live_points(project, day):  # noqa: F811
    day.start("Cup", "knockout", ["Ash", "Bay"], bestOf=3)
    day.arrive("Ash", "Bay")
    hall = project()
    hall.visitor.sees("Best of 3: 0–0")
    day.lose("Ash", "Ash", "Bay")
    hall.visitor.sees("Best of 3: Bay leads 1–0")
    figures = """async ([tournament, live]) => {
      const { bracketBoards } = await import(new URL("hall/boards.js", document.querySelector("script[src]").src));
      const [board] = bracketBoards(tournament, { live, lobby: { rooms: [] } });
      return [...board.draw().querySelectorAll(".side b")].map(each => each.textContent);
    }"""
    game = {
        "match": day.game_of("Ash"),
        "leftMs": None,
        "sides": [{"team": team, "points": 7} for team in ("Ash", "Bay")],
    }
    assert hall.page.evaluate(figures, [day.get("tournament", name="Cup"), {"games": [game]}]) == ["0", "1"]
