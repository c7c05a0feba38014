"""What a player is told in battle, and what they are kept from."""

import json
import re

from playwright.sync_api import expect

from tests.browser.flying import ALONE, aim, battle, scan, topmost

TEXT_SIZES = """board => [...board.querySelectorAll("b, bdi, small")]
  .map(each => [each.textContent, parseFloat(getComputedStyle(each).fontSize)])"""


def chart(player):
    """What the page has charted, as it stores that for a reload."""
    return player.page.evaluate(
        "dispatchEvent(new Event('pagehide')), JSON.parse(sessionStorage['marabunta.seat']).chart"
    )


def test_hits_given_and_taken_are_told_and_the_leader_is_named(visit, puppet):
    rival = puppet("Target")
    ada = battle(visit, "close", "Gunner", [rival])
    rival.command(1, "fire_laser", direction=rival.way(ada.match["id"], "Target:1", "Gunner:1"))
    expect(ada.field("Events")).to_contain_text("#1 took 20 damage from a laser")
    ada.sees("Target leads on damage dealt")
    ada.page.reload()
    ada.wait_for_battle()
    own_hull = ada.field("Scoreboard").locator(".team", has_text="Gunner").locator(".hull .meter")
    assert own_hull.evaluate("bar => bar.style.getPropertyValue('--share')") == "0.5"
    expect(ada.field("Fleet")).to_contain_text("Hull 2 · Attack 2 · Speed 2 · Radar 2")

    scan(ada)
    for key in ("c", "l", "Enter"):
        ada.page.keyboard.press(key)
    expect(ada.field("Events")).to_contain_text("Hit! 20 damage dealt")
    sizes = ada.field("Scoreboard").evaluate(TEXT_SIZES)
    assert max(sizes, key=lambda pair: pair[1])[0] == "20", "the deciding figure is the largest text"
    ada.page.keyboard.press("?")
    for term in ("electromagnetic pulse", "A resource, or a wreck", "Hull buys hit points"):
        ada.sees(term)


def test_a_kill_is_told(visit, puppet):
    ada = battle(visit, "frail", "Hangman", [puppet("Victim 1"), puppet("Victim 2")])
    scan(ada)
    for key in ("c", "l", "Enter"):
        ada.page.keyboard.press(key)
    expect(ada.field("Events")).to_contain_text("Enemy vessel destroyed!")


def test_a_command_that_an_iem_overtakes_costs_nothing(visit, puppet):
    rival = puppet("Icy")
    ada = battle(visit, "close", "Chilly", [rival])
    release = ada.slow_down()
    ada.page.keyboard.press("n")
    rival.command(1, "fire_iem", direction=rival.way(ada.match["id"], "Icy:1", "Chilly:1"))
    ada.sees("is frozen by an IEM")
    release()
    ada.sees("Frozen by an IEM.")
    assert [refusal["code"] for refusal in ada.heard("refused")] == ["frozen"]
    assert ada.events("damage") == []
    expect(ada.page.locator(".prompt")).not_to_contain_text("your own mine")


def test_a_team_mate_is_shown_as_one_and_is_neither_rammed_nor_shot(visit, puppet):
    others = {name: puppet(name) for name in ("Mate 1", "Mate 2", "Mate 3")}
    ada = battle(visit, "pairs", "Loyal", others.values())
    teams = {player["name"]: player["team"] for player in ada.match["players"]}
    (mate,) = (name for name in others if teams[name] == teams["Loyal"])
    scan(ada)
    assert f"{mate} #1" in ada.lettering()
    way = others[mate].way(ada.match["id"], "Loyal:1", f"{mate}:1")
    aim(ada, way)
    for tool in "ml":
        ada.page.keyboard.press(tool)
        ada.page.keyboard.press("Enter")
        expect(ada.page.locator(".warning")).to_have_text("A friendly vessel is in the way.")
    assert ada.commands("move") == ada.commands("fire_laser") == []

    # Lock-on chooses among the contacts.
    assert [contact["what"] for contact in chart(ada)["contacts"]] == ["vessel"] * 2


def test_a_move_goes_round_a_friend(visit, puppet):
    rival = puppet("Onlooker")
    ada = battle(visit, "sturdy", "Polite", [rival], fleet=ALONE * 2)
    way = rival.way(ada.match["id"], "Polite:1", "Polite:2")
    aim(ada, [3 * cells for cells in way])
    ada.page.keyboard.press("Enter")
    beyond = [2 * cells for cells in way]
    ada.until(lambda: rival.way(ada.match["id"], "Polite:2", "Polite:1") == beyond, "the far side")
    assert ada.events("damage") == []


def test_a_beaten_player_moves_on_at_once(visit, puppet):
    ada = battle(visit, "trio", "Fallen", [puppet("Left 1"), puppet("Left 2")])
    first = ada.match["id"]
    ada.page.keyboard.press("x")
    ada.confirm("Detonate")
    ada.sees("Your fleet is lost")
    expect(ada.button("Leave")).to_be_visible()
    expect(ada.button("Surrender")).to_be_hidden()
    ada.button("Play again").click()
    ada.until(lambda: ada.match["id"] != first and ada.match["state"] == "ROUND_ONGOING")
    assert ada.asked("match.surrender") == ada.heard("refused") == []


def test_a_reload_keeps_the_chart_and_the_mines(visit, puppet):
    ada = battle(visit, "rocky", "Amnesiac", [puppet("Witness")])
    ada.page.keyboard.press("n")
    scan(ada)
    before = chart(ada)
    assert len(before["asteroids"]) == 6
    ada.page.reload()
    ada.wait_for_battle()
    after = chart(ada)
    assert after["asteroids"] == before["asteroids"]
    assert [contact["at"] for contact in after["contacts"]] == [contact["at"] for contact in before["contacts"]] != []
    ada.sees("Vessel #1 is on your own mine")


def test_keys_go_by_their_place_on_a_french_keyboard(visit, puppet):
    ada = battle(visit, "close", "Azerty", [puppet("Qwerty")], fleet=ALONE * 2)
    press = "([key, code]) => document.body.dispatchEvent(new KeyboardEvent('keydown', { key, code, bubbles: true }))"
    ada.page.evaluate(press, ["é", "Digit2"])
    expect(ada.button("Vessel 2")).to_have_attribute("aria-pressed", "true")
    number = topmost(ada)
    ada.page.evaluate(press, ["&é"[number - 1], f"Digit{number}"])
    ada.page.evaluate(press, ["z", "KeyW"])
    (move,) = ada.until(lambda: ada.commands("move"))
    assert (move["vessel"], move["command"]["direction"]) == (number, [0, -3])


def test_a_cockpit_learns_a_new_weapon_from_the_table_of_commands(visit):
    ada = visit("/standings")
    row = {
        "type": "fire_rail",
        "cost": 7,
        "cooldown": 6000,
        "attack": True,
        "path": "beam",
        "stat": 1,
        "ranges": [9] * 10,
    }
    words = '"order.fire_rail.label": "Rail", "order.fire_rail.key": "g", "order.fire_rail.about": "New.",'

    def translate(route):
        route.fulfill(response=(answer := route.fetch()), body=answer.text().replace("default {", "default {" + words))

    def relay(socket):
        def down(text):
            message = json.loads(text)
            message.get("you", {}).get("commands", []).append(row)
            socket.send(json.dumps(message))

        server = socket.connect_to_server()
        server.on_message(down)
        socket.on_message(lambda text: fired.append(json.loads(text)) if "fire_rail" in text else server.send(text))

    fired = []
    ada.page.route("**/lang/en/play.js", translate)
    ada.page.route_web_socket("**/ws", relay)
    ada.page.goto("/")
    ada.play("long", "Inventor")
    expect(ada.button("Rail")).to_contain_text("7 energy")
    for key in ("g", "ArrowUp", "Enter", "Enter"):
        ada.page.keyboard.press(key)
    expect(ada.button("Rail")).to_contain_text(re.compile(r"in 5\d\d"))
    ada.until(lambda: fired)
    assert [message["command"]["type"] for message in fired] == ["fire_rail"]


def test_a_click_on_a_beacon_s_letter_reaches_it_along_the_hidden_axes(visit, puppet):
    ada = battle(visit, "hyper", "Diver", [puppet("Sitter")])
    box = ada.page.locator(".window").bounding_box()
    rings = {name: spot for name, spot in ada.lettering().items() if len(name) == 1}
    nearest = min(rings.values(), key=lambda spot: abs(spot["y"] - box["y"] - box["height"] / 2))
    ada.page.mouse.click(nearest["x"], nearest["y"])
    ada.sees("Diver takes beacon")
    ada.sees("Diver leads on points")
