"""The main ways through the page, in Chromium and in Firefox."""

import pytest

from tests.browser.contest_day import day, own_daemon  # noqa: F401
from tests.browser.firefox import FIREFOX, firefox
from tests.browser.flying import scan
from tests.browser.hall import FULL_HD, long_and_short_names, project  # noqa: F401
from tests.browser.replays import packed, skirmish, stop_at


@pytest.fixture(scope="module", params=["chromium", "firefox"])
def browser(request, browser, tmp_path_factory):
    if request.param == "chromium":
        yield browser
        return
    if not FIREFOX:
        pytest.skip("Firefox is not installed")
    with firefox(tmp_path_factory.mktemp("firefox")) as other:
        yield other


def test_a_newcomer_is_taught_the_league_takes_a_beacon_and_plays_again(visit, puppet, request):
    rival = puppet(f"Statue of {request.node.callspec.id}")
    rival.request("match.quick", mode="league")
    ada = visit()
    ada.field("Your name").press("Enter")
    ada.wait_for_battle()
    first, name = ada.match, ada.you["name"]
    assert first["mode"] == "league"
    ada.sees("Press Scan")
    ada.page.keyboard.press("r")
    ada.sees("click or tap the map")
    ada.page.mouse.click(*ada.map_point(0.5, 0.46))
    ada.until(ada.flown)
    ada.sees("Fly to a beacon")
    ada.button("Fly to beacon A").click()
    ada.sees(f"{name} takes beacon A")
    ada.until(lambda: any(notice["points"][name] for notice in ada.heard("objective.changed")))
    ada.sees("Choose Torpedo")
    ada.button("Torpedo").click()
    ada.page.mouse.click(*ada.map_point(0.2, 0.2))
    ada.until(lambda: "in " in ada.button("Torpedo").inner_text(), "the cooldown")

    ada.surrender()
    ada.sees(f"{rival.name} wins")
    ada.button("Play again").click()
    ada.wait_for_battle()
    assert ada.match["id"] != first["id"]
    assert (ada.match["mode"], [team["name"] for team in ada.match["teams"]]) == ("league", [name, "house:cadet"])


def test_two_friends_meet_by_a_link_and_are_in_their_rematch_after_one_click_each(visit, request):
    names = [f"{name} of {request.node.callspec.id}" for name in ("Ann", "Ben")]
    ann = visit()
    ann.create("close", names[0])
    ben = visit(ann.field("Invite link").input_value())
    ben.field("Your name").fill(names[1])
    ben.button("Join").click()
    ann.button("Start").click()
    ben.wait_for_battle()
    first = ben.match["id"]
    ben.surrender()

    ann.button("Rematch").click()
    ann.sees(f"Waiting for {names[1]}")
    ben.sees(f"{names[0]} wants a rematch")
    ben.button("Rematch").click()
    for player in (ann, ben):
        player.wait_for_battle()
    assert ann.match["id"] == ben.match["id"] != first
    assert sorted(player["name"] for player in ann.match["players"]) == names


def test_the_arrows_seek_in_a_replay_even_from_a_menu(visit):
    fan = visit("/#replays")
    fan.drop(packed(skirmish()))
    stop_at(fan, 25_000)
    fan.field("Inspect").select_option(label="Bee #1")
    fan.sees("−20 laser from Ant #1")
    fan.field("Inspect").press("ArrowLeft")
    fan.sees("0:20.0 / 0:42")
    assert fan.field("Inspect").input_value() == "1"


def test_each_page_opens_in_french(visit, daemon):
    reader = visit(locale="fr-FR")
    reader.sees("Connecter un bot")
    for path in ("/#replays", "/standings", "/team", f"/admin#key={daemon.keys['admin']}", "/guide", "/projector"):
        reader.page.goto(path)
        reader.until(lambda: reader.page.evaluate("() => document.querySelector('main')?.innerText"), path)
        assert reader.page.evaluate("() => document.documentElement.lang") == "fr", path


def test_a_player_and_a_spectator_outlast_a_restart_and_the_replay_is_whole(visit, own_daemon):  # noqa: F811
    ada = visit()
    ada.play("still", "Ada")
    match = ada.match["id"]
    fan = visit(f"/#watch={match}")
    fan.sees("house:cadet")

    own_daemon.stop()
    for visitor in (ada, fan):
        visitor.sees("Connection lost")
    own_daemon.start()
    ada.sees("Play resumed after a server restart")
    ada.wait_for_battle()
    # Firefox would make a page wait for each socket that failed meanwhile.
    assert (ada.match["id"], ada.sockets) == (match, 2)
    scan(ada)

    ada.surrender()
    fan.sees("house:cadet wins")
    fan.page.goto(f"/#replay={match}")
    fan.field("Position").press("End")
    fan.sees("house:cadet wins")
    fan.sees("Play resumed after a server restart")


def test_the_projector_turns_pages_shows_a_final_and_names_the_champion(project, day):  # noqa: F811
    day.start("Heats", "swiss", teams := long_and_short_names(40))
    hall = project(viewport=FULL_HD)
    hall.pages_through("pairings", teams)
    day.start("Cup", "knockout", ["Ash", "Bay"])
    day.arrive("Ash", "Bay")
    hall.shows(kind="live", title="Final")
    day.lose("Bay")
    assert hall.shows(kind="honours")["names"] == ["Ash", "Bay"]
    for tournament in ("Heats", "Cup"):
        hall.assert_legible(tournament)
