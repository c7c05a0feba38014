"""The organiser's console and the standings, with keys on and a team whose name is awkward everywhere."""

from zipfile import ZipFile

from playwright.sync_api import expect

from tests.browser.visitor import ODD_NAME


def console(visit, daemon, view=""):
    return visit(f"/admin#{view}{view and '&'}key={daemon.keys['admin']}")


def row(visitor, text):
    return visitor.page.get_by_role("row").filter(has_text=text).first


def rule(boss, reason):
    boss.field("Reason, which everyone can read").fill(reason)
    boss.confirm("See what it changes")
    boss.confirm("Make the ruling")


def log_in(team, key, mode, name=ODD_NAME):
    team.choose(mode)
    team.field("Team").fill(name)
    team.field("Team key").fill(key)
    team.button("Play now").click()


def test_the_console_needs_the_admin_key(visit, daemon):
    boss = visit("/admin")
    boss.expected_errors.append("401")
    boss.field("Admin key").fill(daemon.keys["spectator"])
    boss.button("Sign in").click()
    boss.sees("That key was refused")
    boss.field("Admin key").fill(daemon.keys["admin"])
    boss.button("Sign in").click()
    boss.button("Sign out").click()
    boss.page.reload()
    expect(boss.field("Admin key")).to_be_visible()


def test_keys_are_made_printed_and_revoked(visit, own_daemon):
    boss = console(visit, own_daemon, "keys")
    boss.field("Names, one a line").fill(f"{ODD_NAME}\n\n Bees \n")
    boss.button("Add").click()
    boss.button("Revoke: Bees").wait_for()
    assert "key=" not in boss.page.url
    for encoding, shown in [("cp1252", "is not UTF-8"), ("utf-8-sig", "Guêpes")]:
        listed = {"name": "teams.txt", "mimeType": "text/plain", "buffer": "Guêpes\r\n".encode(encoding)}
        boss.field("A sign-up sheet, a list of names or a keys.json").set_input_files(listed)
        boss.sees(shown)
    keys = own_daemon.keys
    assert set(keys) == {"admin", "spectator", ODD_NAME, "Bees", "Guêpes"}

    boss.page.goto(f"/admin#cards&key={keys['admin']}")
    boss.sees("This address works only on this machine")
    boss.field("The server’s address, as teams reach it").fill("http://contest.example:8080/")
    expect(boss.page.get_by_role("alert").filter(has_text="this machine")).to_be_hidden()
    boss.page.emulate_media(media="print")
    card = boss.page.get_by_role("article").filter(has_text=ODD_NAME)
    facts = [keys[ODD_NAME], "ws://contest.example:8080/ws", "http://contest.example:8080/"]
    expect(card.locator("dd")).to_have_text(facts)
    expect(boss.page.get_by_role("article")).to_have_count(3)
    expect(boss.button("Print")).to_be_hidden()
    boss.page.emulate_media(media="screen")

    team = visit()
    log_in(team, "wrong", "patient")
    team.sees("That key is not the right one")
    boss.link("Live").click()
    expect(row(boss, "Invalid key")).to_contain_text(ODD_NAME)
    log_in(team, keys[ODD_NAME], "patient", "Somebody else")
    boss.sees("no team of that name has a key")
    team.field("Team").fill(ODD_NAME)
    team.button("Play now").click()
    boss.button("Abort").click()
    boss.confirm("Abort")
    team.button("Play now").wait_for()

    boss.link("Keys").click()
    boss.button(f"Revoke: {ODD_NAME}").click()
    boss.confirm("Revoke")
    team.sees("Your key no longer works")
    assert ODD_NAME not in own_daemon.keys


def test_a_tournament_runs_from_the_console_to_the_standings(visit, own_daemon):
    key = own_daemon.api("POST", "/api/admin/keys/add", {"names": [ODD_NAME]})[ODD_NAME]
    boss = console(visit, own_daemon, "tournaments")
    boss.field("Name").fill("Cup & co")
    boss.field("Format").select_option("knockout")
    boss.field("Mode").select_option("long")
    boss.field("Best of").fill("3")
    boss.field("Teams, one a line, best seed first").fill(f"{ODD_NAME}\nhouse:drifter")
    boss.button("Create").click()
    boss.button("Start: Cup & co").click()
    boss.field("Name").fill("Mistake")
    boss.field("Teams, one a line, best seed first").fill("Typo\nhouse:drifter")
    boss.button("Create").click()
    boss.sees("In Mistake, these teams have no key, and can’t connect: Typo")
    boss.link("Manage: Mistake").click()
    boss.button("Delete").click()
    boss.confirm("Delete")
    boss.link("Manage: Cup & co").wait_for()
    expect(boss.link("Mistake")).to_have_count(0)

    team = visit()
    log_in(team, key, "long")
    team.wait_for_battle()
    first = team.match["id"]
    boss.link("Live").click()
    boss.button("Pause").click()
    team.sees("by the organiser")
    boss.button("Resume").click()

    fan = visit(f"/#watch={first}")
    expect(fan.field("Spectator key")).to_be_visible()
    assert fan.heard("spectate.world") == []
    fan.page.goto(f"/#projector&key={own_daemon.keys['spectator']}")
    expect(fan.field("Scoreboard")).to_contain_text(ODD_NAME)
    expect(fan.page.get_by_role("dialog")).to_have_count(0)
    fan.page.goto("/standings")

    team.surrender()
    team.until(lambda: team.heard("match.ended"))
    boss.link("Results").first.click()
    boss.button("Correct").click()
    boss.field("Winner").select_option(ODD_NAME)
    rule(boss, "<i>A slip</i>")
    expect(row(boss, "<i>A slip</i>")).to_contain_text("house:drifter wins. <i>A slip</i>")

    team.button("Take your seat").click()
    team.wait_for_battle()
    second = team.match["id"]
    assert (team.match["label"], second != first) == ("Cup & co", True)
    own_daemon.api("POST", f"/api/admin/matches/{second}/abort")
    own_daemon.api("POST", f"/api/admin/matches/{second}/correct", {"winner": ODD_NAME, "reason": "Fair"})
    fan.link("Cup & co").click()
    expect(fan.page.locator(".champion a")).to_have_text(ODD_NAME)
    expect(fan.page.locator(".bracket .won")).to_have_text(f"{ODD_NAME}2")
    fan.sees("Head to head")
    fan.page.locator(".champion a").click()
    expect(fan.page.get_by_role("heading", level=1)).to_have_text(ODD_NAME)
    fan.sees("by the organiser’s ruling")

    boss.button("Rematch").first.click()
    rule(boss, "Disputed")
    expect(row(boss, "Disputed")).to_contain_text("voided by the organiser")


def test_the_universe_is_set_and_a_backup_downloaded(visit, daemon):
    boss = console(visit, daemon, "settings")
    boss.field("Size, with 2 to 4 axes").fill("3 x 20")
    boss.button("Save").click()
    boss.sees("A size is 2 to 4 whole numbers, each from 4 to 10,000")
    boss.field("Size, with 2 to 4 axes").fill("30x20 x 10")
    boss.button("Save").click()
    boss.sees("Saved.")
    assert daemon.api("GET", "/api/admin/overview")["universe"]["size"] == [30, 20, 10]
    with boss.page.expect_download() as download:
        boss.button("Download a backup").click()
    assert "keys.json" in ZipFile(download.value.path()).namelist()


def test_a_person_is_called_out_of_practice_to_an_official_game(visit, own_daemon):
    team = visit()
    team.play("long", "Ada")
    order = {"name": "cup", "format": "knockout", "mode": "long", "teams": ["Ada", "house:drifter"]}
    own_daemon.api("POST", "/api/admin/tournaments/create", order)
    own_daemon.api("POST", "/api/admin/tournaments/start", {"name": "cup"})
    team.button("Give up this match and go").click()
    team.until(lambda: (team.match["label"], team.match["state"]) == ("cup", "ROUND_ONGOING"))
    team.page.goto("/standings")
    team.page.goto("/")
    team.button("Rejoin").click()
    team.wait_for_battle()
    team.surrender()
    team.sees("house:drifter wins")
    expect(team.button("Play again")).to_have_count(0)


def test_a_refusal_leaves_the_screen_with_the_next_try(visit, own_daemon):
    boss = console(visit, own_daemon, "tournaments")
    boss.expected_errors += ["400"]
    boss.field("Name").fill("Cup")
    boss.page.evaluate("() => { const later = setTimeout; setTimeout = (act, ms) => ms === 5000 || later(act, ms); }")
    boss.field("Teams, one a line, best seed first").fill("Ash\nAsh")
    boss.button("Create").click()
    expect(boss.page.locator(".toast")).to_have_text("Ash is entered twice.")
    boss.field("Teams, one a line, best seed first").fill("Ash\nBay")
    boss.button("Create").click()
    boss.button("Start: Cup").wait_for()
    assert boss.page.locator(".toast").count() == 0
