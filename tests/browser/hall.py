"""A projector, and a witness of all that it has shown."""

import pytest

FULL_HD = {"width": 1920, "height": 1080}
# It keeps each screen that differs from the one before, with how its names and figures are set.
WITNESS = """
if (location.pathname !== "/projector") return;
localStorage.setItem("marabunta.pageSeconds", "0.3");
localStorage.setItem("marabunta.exhibitions", localStorage.getItem("marabunta.exhibitions") ?? "false");
Math.random = () => 0; // The same mode for each filler.
window.screens = [];
const look = () => {
  document.querySelector(".council")?.remove(); // It would take its room at some minutes of the hour.
  const screen = document.querySelector(".hall > :is(.board, .battle):not([hidden])");
  const all = selector => [...screen.querySelectorAll(selector)].filter(each => each.checkVisibility());
  const texts = selector => all(selector).map(each => each.textContent);
  if (!screen || !screen.innerText) return;
  const essential = all(`h1, .subject, bdi, .side b, .paged .remark, .lines li > *, .figure > *, .tag, .clock, .lead,
    .situation, footer p`);
  const cut = each => {
    const { left, right, top, bottom } = each.getBoundingClientRect();
    const wider = each.clientWidth && each.scrollWidth > each.clientWidth + 1;
    return left < 0 || top < 0 || right > innerWidth || bottom > innerHeight || wider;
  };
  const now = {
    kind: screen.dataset.kind ?? (all(".rerun").length ? "replay" : "live"),
    subject: texts(".subject bdi")[0], title: texts("h1")[0],
    names: texts(".body bdi, .scoreboard bdi"), others: texts(".others bdi"),
    banner: texts(".banner strong")[0] ?? null,
    smallest: Math.min(...essential.map(each => parseFloat(getComputedStyle(each).fontSize))),
    cut: essential.filter(cut).map(each => each.textContent),
  };
  if (JSON.stringify(now) !== JSON.stringify(screens.at(-1))) screens.push(now);
};
new MutationObserver(look).observe(document, { subtree: true, childList: true, attributeFilter: ["hidden"] });
"""


def long_and_short_names(count):
    return [f"Les Fourmis Magnifiques de la Sarthe {n:02}" if n % 2 else f"Team {n}" for n in range(count)]


class Hall:
    def __init__(self, visitor):
        self.visitor, self.page = visitor, visitor.page

    def screens(self, **wanted):
        return [each for each in self.page.evaluate("() => screens") if wanted.items() <= each.items()]

    def shows(self, **wanted):
        return self.visitor.until(lambda: self.screens(**wanted), str(wanted))[-1]

    def catches_up(self):
        """It asks again only once it has taken in the last answer."""
        polls = lambda: sum(address.endswith("/api/contest") for address in self.visitor.addresses)  # noqa: E731
        before = polls()
        self.visitor.until(lambda: polls() > before + 2, "the projector to poll")

    def forget(self):
        self.page.evaluate("() => screens.length = 0")

    def pages_through(self, kind, teams, part="names"):
        named = lambda: {name for each in self.screens(kind=kind) for name in each["names"] + each[part]}  # noqa: E731
        self.visitor.until(lambda: named() == set(teams), f"every team in {kind}")

    def assert_legible(self, subject):
        screens = self.screens(subject=subject)
        assert min(screen["smallest"] for screen in screens) >= 32
        assert [text for screen in screens for text in screen["cut"]] == []

    def story(self, subject):
        return list(dict.fromkeys((each["kind"], each["title"]) for each in self.screens(subject=subject)))


@pytest.fixture
def project(visit, own_daemon):
    def project(key=None, **options):
        visitor = visit("/admin", **options)
        visitor.page.add_init_script(f"(() => {{{WITNESS}}})()")
        visitor.page.goto(f"/projector#key={key or own_daemon.keys['spectator']}")
        visitor.page.locator(".hall").wait_for()
        return Hall(visitor)

    return project
