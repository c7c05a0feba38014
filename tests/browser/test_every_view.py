"""What holds for all the views."""

from playwright.sync_api import expect

from tests.browser.visitor import PHONE

UNLABELLED = """() => [...document.querySelectorAll("a, button, input, select, textarea, canvas:not([aria-hidden])")]
  .filter(control => !control.ariaLabel && !control.labels?.length)
  .filter(control => !(control.matches("a, button") && control.textContent))
  .map(control => control.outerHTML)"""


def test_each_view_fits_a_phone_and_labels_its_controls(visit, daemon):
    visitor = visit(f"/admin#key={daemon.keys['admin']}", **PHONE)

    def check(landmark):
        visitor.sees(landmark)
        assert visitor.page.evaluate("document.documentElement.scrollWidth") <= 390, landmark
        assert visitor.page.evaluate(UNLABELLED) == [], landmark

    check("Last refused or closed")
    for path, landmark in {
        "/admin#keys": "Add teams",
        "/admin#cards": "Print",
        "/admin#tournaments": "New tournament",
        "/admin#results": "Rulings",
        "/admin#settings": "Universe",
        "/standings": "All modes",
        "/guide": "fire_torpedo",
        "/#replays": "Past matches",
        "/#": "Connect a bot",
    }.items():
        visitor.page.goto(path)
        check(landmark)
    visitor.choose("patient", "W" * 40)
    visitor.button("Play now").click()
    check("Your fleet")
    visitor.button("Fill with bots and start").click()
    check("Auto-scan")
    visitor.surrender()
    check("Watch the replay")
    visitor.link("Watch the replay").click()
    check("Follow the action")


def test_the_console_s_longer_french_words_fit_a_phone(visit, daemon):
    boss = visit(f"/admin#key={daemon.keys['admin']}", locale="fr-FR", **PHONE)
    for tab in ("Clés", "Tournois", "Résultats", "Échelle", "Réglages"):
        boss.link(tab).click()
        expect(boss.link(tab)).to_have_attribute("aria-current", "page")
        assert boss.page.evaluate("document.documentElement.scrollWidth") <= 390, tab


def test_a_small_phone_shows_a_turn_s_timer_and_controls_together(visit):
    visitor = visit(**PHONE | {"viewport": {"width": 360, "height": 640}})
    visitor.create("tactics", "Pinky", seats=4)
    visitor.button("Remove vessel 5").click()  # Far down the room's page.
    visitor.button("Fill with bots and start").dispatch_event("click")
    visitor.button("Keep this formation").click()
    for part in (visitor.button("All as energy"), visitor.button("Detonate"), visitor.page.get_by_text("Idle timer")):
        expect(part).to_be_in_viewport(ratio=0.9)


def test_the_guide_gives_this_server_s_address_and_leads_to_the_protocol(visit, daemon):
    visitor = visit("/guide")
    visitor.sees(daemon.ws_url)
    visitor.link("match protocol").click()
    visitor.sees("match.quick")


def test_the_page_runs_no_script_but_its_own(visit):
    visitor = visit("/admin")
    visitor.expected_errors.append("Content Security Policy")
    visitor.page.evaluate("document.head.append(Object.assign(document.createElement('script'), {text: 'ran = 1'}))")
    assert visitor.page.evaluate("typeof ran") == "undefined"
