"""Tactics, as a first-timer meets it."""

from playwright.sync_api import expect

from tests.browser.flying import ALONE, topmost
from tests.browser.visitor import PHONE


def start_alone(player, mode, name, rival):
    """The player deploys against a rival who has gone by then, whoever was drawn to play first."""
    player.create(mode, name)
    rival.request("match.join", match=player.match["id"], fleet=ALONE)
    player.button("Start").click()
    if rival.wait_for(lambda message: message["type"] == "turn.changed")["turn"]["player"] == rival.name:
        rival.request("turn.deploy", vessel=1, position=[0, 0])
    rival.close()
    player.sees("offline")
    player.button("Keep this formation").click()


def plan_a_move(player):
    number = topmost(player)
    for key in (str(number), "w"):
        player.page.keyboard.press(key)
    player.sees("will move")
    return number


def test_a_first_turn_is_taught_and_played(visit, puppet):
    ada = visit()
    start_alone(ada, "solitaire", "Tactician", puppet("Truant"))
    ada.button("Help").click()
    for term in ("place each vessel in your zone", "One is 15 energy or 3 hull", "At 0 the turn passes", "head start"):
        expect(ada.page.get_by_role("dialog")).to_contain_text(term)
    ada.confirm("Close")
    expect(ada.button("+3 hull")).to_contain_text("3 wasted")
    ada.button("+15 energy").click()
    ada.sees("4 supplies to place")
    expect(ada.button("All as energy")).to_contain_text("20 wasted")
    ada.button("All as energy").click()
    turn = ada.field("Turn")
    expect(turn.locator("[aria-current]")).to_have_text("Operations")
    assert sorted(request["vessel"] for request in ada.asked("turn.reinforce")) == [1, 2, 3, 4, 5]
    expect(ada.field("Auto-scan")).to_have_count(0)

    ada.sees("Press Scan")
    ada.page.keyboard.press("r")
    ada.sees("That is a plan")
    number = plan_a_move(ada)
    ada.page.reload()
    ada.sees("will move")
    ada.sees("Then press End turn")
    for key in (str(number), "t", "ArrowUp", "Enter"):
        ada.page.keyboard.press(key)
    ada.sees("The idle timer restarted: Tactician attacked")
    expect(ada.field("Fleet")).to_contain_text("attacked")
    ada.page.keyboard.press("Enter")
    ada.sees("This vessel has attacked this turn")
    ada.button("End turn").click()
    ada.until(ada.flown)
    assert [move["vessel"] for move in ada.asked("turn.end")[0]["moves"]] == [number]


def test_planned_moves_are_made_before_the_idle_timer_passes_the_turn(visit, puppet):
    ada = visit("/admin")
    ada.page.clock.install()
    ada.page.goto("/")
    start_alone(ada, "solitaire", "Dreamer", puppet("Sleeper"))
    ada.button("All as energy").click()
    expect(ada.button("End turn")).to_be_enabled()
    plan_a_move(ada)
    clock = ada.page.clock
    clock.pause_at(ada.page.evaluate("Date.now()") / 1000 + 500)
    clock.run_for(100)  # For the timer on screen to catch up.
    minutes, seconds = map(int, ada.field("Turn").locator(".timer.idle b").inner_text().split(":"))
    clock.fast_forward((60 * minutes + seconds - 4) * 1000)
    assert ada.asked("turn.end") == []
    clock.run_for(3000)
    ada.until(lambda: ada.asked("turn.end"))
    clock.resume()
    ada.sees("your planned moves were made")
    ada.until(ada.flown)


def test_the_page_says_why_a_turn_passed(visit):
    ada = visit()
    ada.create("hurried", "Dawdler")
    ada.button("Fill with bots and start").click()
    ada.sees("Dawdler let the idle timer run out")
    ada.surrender()


def test_an_absent_player_s_clock_stands_still(visit, puppet):
    ada = visit()
    start_alone(ada, "tactics", "Present", puppet("Absent"))
    ada.sees("Away: the computer plays in")
    clock, takeover = (ada.field("Turn").locator(f".timer.{kind} b") for kind in ("active", "idle"))
    shown = clock.inner_text()
    expect(takeover).not_to_have_text(takeover.inner_text())
    assert clock.inner_text() == shown


def test_a_player_whose_clock_is_spent_is_not_offered_their_seat(visit, puppet):
    slow, rival = puppet("Slow"), puppet("Steady")
    match = slow.request("match.create", mode="sudden")["match"]
    rival.request("match.join", match=match)
    slow.request("match.start")
    page = visit()

    def spent():
        rooms = [room for lobby in page.heard("lobby.changed")[-1:] for room in lobby["rooms"]]
        return [name for room in rooms if room["id"] == match for name in room["out"]]

    (out,) = page.until(spent)
    for name in ("Slow", "Steady"):
        page.field("Your name").fill(name)
        page.link("Replays").click()
        page.sees("Past matches")
        page.link("Lobby").click()
        page.sees("Battles now")
        expect(page.button("Rejoin")).to_have_count(int(name != out))


def test_a_phone_gives_the_map_its_whole_width(visit):
    ada = visit(**PHONE)
    ada.create("tactics", "Thumbs", seats=6)
    ada.button("Fill with bots and start").click()
    ada.button("Keep this formation").click()
    expect(ada.button("All as energy")).to_be_in_viewport(ratio=1)
    box = ada.page.locator(".window").bounding_box()
    assert min(box["width"], box["height"]) > 370
