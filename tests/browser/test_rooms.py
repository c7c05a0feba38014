"""Seats, rooms and fleets: what the user asked for is what happens, and nothing else does."""

from playwright.sync_api import expect


def test_reading_takes_no_seat_and_taking_one_from_a_pilot_asks_first(visit, keyed_daemon, puppet):
    page = visit()
    page.field("Team").fill("Reader")
    page.field("Team key").fill(keyed_daemon.keys["Reader"])
    page.play("long")
    page.surrender()
    page.sees("Watch the replay")
    result = page.page.url
    page.page.goto("/standings")
    bot = puppet("Reader")
    match = bot.request("match.quick", mode="long")["match"]

    page.page.goto(result)
    page.sees("Watch the replay")
    assert len(page.asked("login")) == 1
    page.button("Play again").click()
    page.sees("Reader is already connected")
    page.confirm("Cancel")
    bot.request("lobby.watch", once=True)

    page.link("Lobby").click()
    page.button("Rejoin").click()
    page.confirm("Take over")
    page.wait_for_battle()
    assert page.match["id"] == match


def test_a_room_is_private_and_its_creator_removes_whom_they_like(visit, puppet):
    host = visit()
    host.create("trio", "Host", seats=10)
    assert puppet("Stranger").request("match.quick", mode="trio")["match"] != host.match["id"]
    guest = visit(host.field("Invite link").input_value())
    guest.field("Your name").fill("Guest")
    guest.button("Join").click()
    host.button("Add a bot").click()
    host.button("Remove house:cadet").click()
    host.button("Remove Guest").click()
    guest.sees("creator removed you")
    expect(host.field("Seats").locator(".badge")).to_have_text(["Host"])

    host.button("Fill with bots and start").click()
    host.until(host.page.locator(".cockpit").is_visible)
    assert len(host.match["players"]) == 10


def test_a_double_click_lands_on_no_other_control(visit):
    ada = visit()
    ada.create("tactics", "Hasty")
    ada.button("Add a bot").dblclick()
    ada.button("Start").click()
    ada.button("Keep this formation").click()
    ada.button("All as energy").dblclick(delay=100)
    expect(ada.button("End turn")).to_be_enabled()
    assert ada.asked("match.leave") == ada.asked("turn.end") == []

    # Where a control does come under the pointer, it waits for a click of its own.
    ada.button("Help").click()
    ada.page.evaluate(
        """() => document.querySelector("dialog .answers button").addEventListener("click", ({ x, y }) => {
          const { style } = document.querySelector(".phased > button");
          Object.assign(style, { position: "fixed", left: `${x - 20}px`, top: `${y - 10}px`, zIndex: 9 });
        })"""
    )
    ada.button("Close").dblclick(delay=100)
    ada.button("Scan").click()
    ada.until(lambda: ada.commands("scan_radar"))
    assert ada.asked("turn.end") == []


def test_a_click_is_not_lost_when_its_list_changes_under_it(visit, puppet):
    host = visit()
    host.create("trio", "Steady hand")
    host.button("Add a bot").click()
    host.button("Remove house:cadet").hover()
    host.page.mouse.down()
    puppet("Latecomer").request("match.join", match=host.match["id"])
    host.sees("Ready when you are")
    host.page.mouse.up()
    expect(host.field("Seats").locator(".badge")).to_have_text(["Steady hand", "Latecomer"])


def test_the_fleet_that_is_shown_is_the_one_that_flies(visit):
    ada = visit()
    ada.create("patient", "Tinker")
    release = ada.slow_down()
    ada.button("Remove vessel 2").click()
    ada.button("Raise hull of vessel 1").click()
    ada.button("Raise hull of vessel 1").click()
    release()
    ada.link("Lobby").click()
    ada.button("Edit fleet").click()
    ada.button("Raise speed of vessel 1").click()
    shown = [int(level) for level in ada.page.locator("dialog output").all_inner_texts()]
    ada.confirm("Close")

    ada.link("Return to it").click()
    ada.button("Fill with bots and start").click()
    ada.wait_for_battle()
    vessels = ada.you["vessels"]
    assert [level for vessel in vessels for level in vessel["stats"]] == shown
    assert (len(vessels), shown[:4]) == (4, [4, 1, 1, 2])


def test_a_name_that_is_taken_is_refused_in_the_reader_s_language(visit, puppet):
    puppet("Popular").request("match.create", mode="patient")
    reader = visit(locale="fr-FR")
    reader.field("Votre nom").fill("Popular")
    reader.field("Votre nom").press("Enter")
    reader.sees("Ce nom est déjà pris")


def test_a_page_whose_old_connection_hangs_gets_its_seat_back_unasked(visit):
    sockets = []

    def relay(socket):
        socket.connect_to_server()
        socket.on_close(lambda *_: None)  # As with a pulled cable, the server is not told.
        sockets.append(socket)

    ada = visit("/standings")
    ada.page.route_web_socket("**/ws", relay)
    ada.page.goto("/")
    ada.play("long", "Unplugged")
    sockets[0].close()
    ada.until(lambda: len(ada.asked("login")) == 2)
    ada.wait_for_battle()
    assert ada.asked("login")[1]["takeOver"] is False
    assert ada.heard("refused") == []
