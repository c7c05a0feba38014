"""The lobby, the room, the cockpit and the result."""

from playwright.sync_api import expect

from tests.browser.flying import ALONE, battle, scan, topmost
from tests.browser.visitor import ODD_NAME, PHONE


def test_two_browsers_and_two_bots_play_a_duo(visit):
    host, guest = visit(), visit()
    host.create("duo", ODD_NAME, private=False)
    guest.choose("duo", "Grace")
    guest.button(f"Join {ODD_NAME}’s duo").click()
    host.field("Team of Grace").select_option("red")
    host.button("Add a bot").click()
    expect(guest.field("Seats")).to_contain_text("house:cadet")
    expect(guest.button("Add a bot")).to_have_count(0)
    guest.link("Lobby").click()  # The start must fetch them back.
    guest.sees("You have a seat")
    expect(host.field("Seats")).to_contain_text("house:cadet")
    host.button("Fill with bots and start").click()

    for player in (host, guest):
        player.sees("Watch the replay")
        result = player.heard("match.ended")[0]["result"]
        sides = {entrant["name"]: entrant["team"] for entrant in result["players"]}
        assert sides == {ODD_NAME: "red", "Grace": "red", "house:cadet": "blue", "house:cadet-2": "blue"}
        assert player.heard("round.started")
        expect(player.page.get_by_role("table")).to_contain_text(ODD_NAME)


def test_the_cockpit_sends_no_command_that_would_earn_a_penalty(visit, puppet):
    ada = battle(visit, "sturdy", "Spendthrift", [puppet("Miser")], fleet=ALONE * 2)
    first = topmost(ada)
    ada.page.keyboard.press(str(first))
    for _ in range(8):  # Beyond the range of one move.
        ada.page.keyboard.press("Shift+ArrowUp")
    ada.page.keyboard.press("Enter")
    ada.until(lambda: len(ada.commands("move")) >= 2)
    for key in ("l", *["Enter"] * 6):
        ada.page.keyboard.press(key)
    expect(ada.page.locator(".warning")).to_contain_text("Not enough energy")
    for key in (str(3 - first), "n"):
        ada.page.keyboard.press(key)
    scan(ada)  # Its answer shows that the server has seen all the rest.

    assert [mine["vessel"] for mine in ada.commands("drop_mine")] == [3 - first]
    assert 1 <= len(ada.commands("fire_laser")) < 6
    assert ada.heard("refused") == ada.events("low_energy") == ada.events("move_aborded") == []


def test_a_finger_flies_on_a_phone(visit, puppet):
    ada = battle(visit, "sturdy", "Thumb", [puppet("Finger")], fleet=ALONE * 2, **PHONE)
    ada.button("Vessel 2").tap()
    ada.page.touchscreen.tap(*ada.map_point(0.95, 0.05))  # Further off than a friend starts.
    assert ada.until(ada.flown)[0]["vessel"] == "Thumb:2"
    expect(ada.button("Scan")).to_be_in_viewport(ratio=1)


def test_a_seat_outlasts_a_reload_and_goes_to_a_new_tab_without_a_fight(visit):
    ada = visit()
    ada.play("long", "Restless")
    match = ada.match["id"]
    ada.page.reload()
    ada.wait_for_battle()
    assert ada.match["id"] == match

    tab = ada.page.context.new_page()
    tab.goto("/")
    tab.get_by_role("button", name="Rejoin").click()
    tab.get_by_role("button", name="Take over").click()
    ada.sees("Another pilot took over")
    ada.button("Rejoin").wait_for()
    ada.until(lambda: len(ada.asked("lobby.watch")) == 3)
    expect(ada.page.locator(".connection")).to_be_hidden()
    expect(tab.get_by_role("button", name="Scan")).to_have_class("tool")
    assert len(ada.asked("login")) == 2


def test_a_name_and_a_fleet_are_checked_as_they_are_made(visit):
    ada = visit()
    ada.choose("patient", "<b>bold</b>")
    ada.button("Play now").click()
    ada.sees("A name has no")
    ada.choose("patient", "Shipwright")
    ada.button("Play now").click()
    ada.sees("25 of 25 points")
    expect(ada.button("Raise hull of vessel 1")).to_be_disabled()
    ada.button("Remove vessel 2").click()
    ada.sees("20 of 25 points")
    ada.button("Raise hull of vessel 1").click()
    ada.sees("next: 81 hit points")
    ada.button("Fill with bots and start").click()
    ada.wait_for_battle()
    expect(ada.page.locator(".vessel .hp")).to_have_text(["61", "41", "41", "41"])
    assert ada.heard("refused") == []
