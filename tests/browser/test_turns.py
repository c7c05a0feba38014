"""Tactics, as a first-timer meets it."""

from playwright.sync_api import expect

from tests.browser.visitor import PHONE


def operations(player, mode, name):
    player.choose(mode, name)
    player.button("Play now").click()
    player.button("Keep this formation").click()
    player.button("All as energy").click()
    expect(player.button("End turn")).to_be_enabled()


def plan_a_move(player):
    """In whichever direction no friend is."""
    for key in "wasd":
        player.page.keyboard.press(key)
        player.page.wait_for_timeout(150)
        if "will move" in player.field("Fleet").inner_text():
            return
    raise AssertionError("no move could be planned")


def test_a_first_turn_is_taught_and_played(visit):
    ada = visit()
    ada.choose("tactics", "Tactician")
    ada.button("Play now").click()
    ada.button("Help").click()
    for term in ("place each vessel in your zone", "One is 15 energy or 3 hull", "At 0 the turn passes", "beacons"):
        expect(ada.page.get_by_role("dialog")).to_contain_text(term)
    ada.confirm("Close")
    ada.button("Keep this formation").click()
    expect(ada.button("+3 hull")).to_contain_text("3 wasted")
    ada.button("+15 energy").click()
    ada.sees("4 supplies to place")
    ada.button("All as energy").click()
    turn = ada.field("Turn")
    expect(turn.locator("[aria-current]")).to_have_text("Operations")
    assert sorted(request["vessel"] for request in ada.asked("turn.reinforce")) == [1, 2, 3, 4, 5]
    expect(ada.field("Auto-scan")).to_have_count(0)

    ada.sees("Press Scan")
    ada.page.keyboard.press("r")
    ada.sees("That is a plan")
    plan_a_move(ada)
    ada.page.reload()
    ada.sees("will move")
    ada.sees("Then press End turn")
    ada.button("Torpedo").click()
    for key in ("ArrowUp", "ArrowLeft", "ArrowDown", "ArrowDown"):  # A friend may be in the way of some.
        ada.page.keyboard.press(key)
        ada.page.keyboard.press("Enter")
        ada.page.wait_for_timeout(100)
    ada.sees("The idle timer restarted: Tactician attacked")
    ada.page.keyboard.press("Enter")
    ada.sees("This vessel has attacked this turn")
    ada.button("End turn").click()
    ada.sees("All as energy")
    assert [move["vessel"] for move in ada.asked("turn.end")[0]["moves"]] == [1]
    assert ada.flown()


def test_planned_moves_are_made_before_the_idle_timer_passes_the_turn(visit):
    ada = visit()
    operations(ada, "hurried", "Dreamer")
    plan_a_move(ada)
    ada.sees("your planned moves were made")
    ada.until(ada.flown)
    expect(ada.button("All as energy")).to_contain_text("wasted")
    ada.sees("Dreamer let the idle timer run out")


def test_an_absent_player_s_clock_stands_still(visit, puppet):
    ada = visit()
    ada.create("tactics", "Present")
    rival = puppet("Absent")
    rival.request("match.join", match=ada.match["id"])
    ada.button("Start").click()
    rival.wait_for(lambda message: message["type"] == "turn.changed")
    if ada.until(lambda: ada.heard("turn.changed"))[0]["turn"]["player"] == "Absent":
        for number in range(1, 6):
            rival.request("turn.deploy", vessel=number, position=[number - 3, 0])
    rival.close()
    ada.sees("offline")
    ada.button("Keep this formation").click()
    ada.sees("Away: the computer plays in")
    clock = ada.field("Turn").locator(".timer.active b")
    shown = clock.inner_text()
    expect(ada.field("Turn").locator(".timer.idle b")).to_have_text("0:03")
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
