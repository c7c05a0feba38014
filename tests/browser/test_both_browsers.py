"""The main ways through the page, in Chromium and in Firefox."""

import pytest

from tests.browser.firefox import FIREFOX, firefox
from tests.browser.replays import packed, scrub, skirmish


@pytest.fixture(scope="module", params=["chromium", "firefox"])
def browser(request, browser, tmp_path_factory):
    if request.param == "chromium":
        yield browser
        return
    if not FIREFOX:
        pytest.skip("Firefox is not installed")
    with firefox(tmp_path_factory.mktemp("firefox")) as other:
        yield other


def test_a_newcomer_is_taught_the_league_takes_a_beacon_and_plays_again(visit):
    ada = visit()
    ada.field("Your name").press("Enter")
    ada.wait_for_battle()
    first = ada.match
    assert first["mode"] == "league"
    ada.sees("Press Scan")
    ada.page.keyboard.press("r")
    ada.sees("click or tap the map")
    ada.page.mouse.click(*ada.map_point(0.5, 0.1))
    # On some maps that move already takes a beacon, whose lesson is then rightly left out.
    lessons = [ada.page.get_by_text(text).first for text in ("Fly to a beacon", "Choose Torpedo")]
    ada.until(lambda: any(lesson.is_visible() for lesson in lessons), "the next lesson")
    name = ada.heard("match.stateChanged")[-1]["you"]["name"]
    # The house bot may contest one.
    for number, beacon in enumerate("ABC", 1):
        ada.page.keyboard.press(str(number))
        ada.button(f"Fly to beacon {beacon}").click()
    ada.sees(f"{name} takes beacon")
    ada.until(lambda: any(notice["points"][name] for notice in ada.heard("objective.changed")))
    ada.sees("Choose Torpedo")

    def cooling_down():  # The vessel may have spent its energy on the way, so one click is not always enough.
        ada.button("Torpedo").click()
        ada.page.mouse.click(*ada.map_point(0.2, 0.2))
        ada.page.wait_for_timeout(300)
        return "in " in ada.button("Torpedo").inner_text()

    ada.until(cooling_down, "the cooldown")

    ada.surrender()
    ada.sees("house:cadet wins")
    ada.button("Play again").click()
    ada.wait_for_battle()
    assert ada.match["id"] != first["id"]
    assert (ada.match["mode"], ada.match["teams"]) == ("league", first["teams"])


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
    fan.button("Pause").click()
    scrub(fan, 25_000)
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


def test_a_player_and_a_spectator_outlast_a_restart_and_the_replay_is_whole(visit, own_daemon):
    ada = visit()
    ada.play("long", "Ada")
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
    ada.page.keyboard.press("w")
    ada.page.keyboard.press("s")
    ada.until(ada.flown)

    ada.surrender()
    fan.sees("house:cadet wins")
    fan.page.goto(f"/#replay={match}")
    fan.field("Position").press("End")
    fan.sees("house:cadet wins")
    fan.sees("Play resumed after a server restart")
