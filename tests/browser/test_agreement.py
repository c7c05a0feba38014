"""What the page and the server must agree on."""

import random

from marabunta.world.torus import steps_in, way_after

LINES = "cases => import('/static/scene/torus.js').then(({ line }) => cases.map(each => line(...each)))"


def test_the_page_draws_the_same_lines_as_the_server(visit):
    """Or the cockpit would miss an asteroid on the way."""
    chance = random.Random(1)
    ways = ([chance.randint(-12, 12) for _ in range(chance.randint(2, 4))] for _ in range(300))
    cases = [[way, chance.randint(1, 30)] for way in ways if any(way)]
    lines = [[list(way_after(step + 1, way)) for step in range(steps_in(reach, way))] for way, reach in cases]
    assert visit("/admin").page.evaluate(LINES, cases) == lines
