"""Replays, from the server and from a file. A paused one also stands still enough to test the camera on."""

import gzip
import json
import random
from copy import deepcopy
from itertools import pairwise
from pathlib import Path

import pytest
from playwright.sync_api import expect

from marabunta.protocol import commands, feed
from marabunta.protocol.notices import SpectateFrame
from tests.browser.replays import HP, packed, replay_lines, scrub, skirmish, stop_at, upload, vessel

SAMPLES = Path(__file__).parents[1] / "samples/v1"
# How many pictures the next frame stamps.
PICTURES = """() => new Promise(resolve => {
  const pen = CanvasRenderingContext2D.prototype, { drawImage } = pen;
  let count = 0;
  pen.drawImage = function (...parts) { count++; drawImage.apply(this, parts); };
  requestAnimationFrame(() => { pen.drawImage = drawImage; resolve(count); });
})"""
CUT_MENUS = """() => [...document.querySelectorAll("select")].filter(menu => {
  const free = menu.cloneNode(true);
  Object.assign(free.style, { position: "absolute", width: "auto" });
  menu.after(free);
  const cut = free.offsetWidth > menu.offsetWidth;
  free.remove();
  return cut;
}).map(menu => menu.innerText)"""


def paused(visit, lines, **options):
    fan = visit("/#replays", **options)
    fan.field("Replay file").set_input_files(upload(packed(lines)))
    stop_at(fan, 0)
    return fan


def test_a_replay_is_scrubbed_stepped_and_questioned(visit):
    fan = paused(visit, skirmish())
    fan.field("Follow the action").uncheck()
    scrub(fan, 41_000)
    expect(fan.field("Events")).to_have_text("Ant #1 destroys Bee #1 · mine")
    assert "Bee #1" not in fan.lettering()

    scrub(fan, 25_000)
    expect(fan.field("Events")).to_be_empty()
    name = fan.lettering()["Bee #1"]
    fan.page.mouse.click(name["x"], name["y"] + 10)
    expect(fan.field("Hits taken")).to_have_text("0:20.0−20 laser from Ant #1")
    fan.field("Inspect").select_option(label="Ant #1")
    expect(fan.field("Commands").locator("span")).to_have_text(["fire_laser [0, 1]", "move [-8, 0]"])

    fan.button("Step back").click()
    fan.sees("0:20.0 / 0:42")
    fan.page.keyboard.press(".")
    fan.sees("0:40.0 / 0:42")
    scrub(fan, 0)
    fan.button("Play").click()
    fan.button("Pause").click()
    scrub(fan, 10_000)  # At normal speed, the rest would outlast the test's patience.
    fan.field("Speed").select_option("16")
    fan.button("Play").click()
    fan.sees("0:42.0 / 0:42")


def test_a_vessel_glides_across_the_edge_and_the_map_pans_and_zooms(visit):
    fan = paused(visit, skirmish())
    fan.field("Follow the action").uncheck()
    across = []
    for ms in (1000, 1050, 1100, 1300):
        scrub(fan, ms)
        across.append(fan.lettering()["Ant #1"]["x"])
    assert across == sorted(set(across), reverse=True)

    before = fan.lettering()
    fan.page.mouse.move(450, 400)
    fan.page.mouse.down()
    fan.page.mouse.move(480, 400)
    fan.page.mouse.up()
    assert fan.lettering()["Ant #1"]["x"] == pytest.approx(before["Ant #1"]["x"] + 30)
    fan.button("Zoom in").click()
    gaps = [names["Bee #1"]["y"] - names["Ant #1"]["y"] for names in (before, fan.lettering())]
    assert gaps[1] == pytest.approx(gaps[0] * 1.25)


def test_damage_covers_no_name_and_no_other_damage(visit):
    column = [vessel("Ant", 1, (10, 10)), vessel("Bee", 1, (10, 14)), vessel("Bee", 2, (40, 40))]
    hits = [feed.Damaged(1, 20, HP - 20, "laser", 0), feed.Damaged(1, 12, HP - 32, "laser", 0)]
    fan = paused(visit, replay_lines((50, 50), [], column, [SpectateFrame(1000, hits)]))
    for ms in (1010, 1200, 1600):
        scrub(fan, ms)
        places = fan.lettering()
        lines = sorted((places[text]["y"], places[text]["size"]) for text in ("Ant #1", "Bee #1", "−20", "−12"))
        assert all(y - size >= above - 0.01 for (above, _), (y, size) in pairwise(lines))


def test_a_universe_of_four_axes_orbits_and_shows_the_chosen_ones(visit):
    pair = [vessel("Ant", 1, (5, 5, 5, 2)), vessel("Bee", 1, (5, 9, 9, 8))]
    fan = paused(visit, replay_lines((20,) * 4, [(1, 2, 3, 4)], pair, [SpectateFrame(60_000, [])]))

    def apart():
        names = fan.lettering()
        return names["Bee #1"]["x"] - names["Ant #1"]["x"]

    fan.page.keyboard.press("a")
    before = apart()
    fan.page.keyboard.press("a")
    assert apart() != pytest.approx(before)
    fan.field("Depth").select_option(label="flat")
    assert apart() == pytest.approx(0)
    fan.field("Across").select_option(label="w")
    assert apart() > 50


def test_a_dropped_file_opens_however_it_was_saved_or_says_why_not(visit):
    whole = b"".join(skirmish())
    edited = b"\xef\xbb\xbf" + whole.replace(b"\n", b"\r\n\r\n").rstrip()
    stranger = whole + b'{"type":"spectate.frame","ms":50000,"changes":[{"type":"thawed","vessel":7}]}\n'
    fan = visit("/#replays")
    fan.sees("Past matches")
    for contents, shown in [
        (edited, "/ 0:42"),
        (b"", "not a Marabunta replay"),
        (gzip.compress(whole)[:-8], "/ 0:42"),
        (b"\x1f\x8b junk", "not a Marabunta replay"),
        (gzip.compress(whole, 0)[:-8] + bytes(5000), "/ 0:42"),
        (packed(skirmish(version=3)), "This replay has version 3"),
        (whole[:-20], "/ 0:22"),
        (packed(skirmish()[:2]), "ends before the battle begins"),
        (stranger, "damaged at line 7"),
    ]:
        fan.drop(contents)
        fan.sees(shown)


def test_a_dead_vessel_is_reached_from_the_news_or_its_wreck_and_tells_the_truth(visit):
    frames = [  # Late, so that the camera has not followed any of it when the replay is stopped.
        SpectateFrame(21_000, [feed.Commanded(1, commands.ScanRadar(), 10), feed.Frozen(1, 0)]),
        *(SpectateFrame(21_500 + n, [feed.Destroyed(n, "asteroid", None)]) for n in range(2, 9)),
        SpectateFrame(22_000, [feed.Damaged(1, HP, 0, "torpedo", 0), feed.Destroyed(1, "torpedo", 0)]),
        SpectateFrame(30_000, []),
    ]
    vessels = [vessel("Ant", 1, (4, 10)), *(vessel("Bee", n, (40, 5 * n)) for n in range(1, 9))]
    fan = paused(visit, replay_lines((50, 50), [], vessels, frames), viewport={"width": 1366, "height": 657})
    fan.field("Follow the action").uncheck()
    place = fan.lettering()["Bee #1"]
    scrub(fan, 25_000)
    fan.button("Ant #1 destroys Bee #1 · torpedo").click()
    expect(fan.page.get_by_text("Destroyed by Ant #1: torpedo")).to_be_in_viewport(ratio=1)
    hits = fan.field("Hits taken").locator("span")
    expect(hits).to_have_text([f"−{HP} torpedo from Ant #1", "frozen by Ant #1"])
    expect(hits.last).to_be_in_viewport(ratio=1)
    expect(fan.field("Vessel").locator(".energy b")).to_have_text("14")

    fan.page.keyboard.press("Escape")
    expect(fan.field("Vessel")).to_be_hidden()
    fan.page.mouse.click(place["x"], place["y"] + 12)
    fan.sees("Destroyed by Ant #1")
    assert fan.page.evaluate(CUT_MENUS) == []


def test_a_new_round_starts_with_no_news_and_ranks_by_its_own_damage_in_an_old_replay(visit):
    header, state, world, *frames = map(json.loads, skirmish())
    for player in state["match"]["players"]:
        del player["roundDamage"], player["maxHp"]
    del state["match"]["points"], state["match"]["targetPoints"], world["world"]["beacons"]

    def later(phase, dealt):
        message = deepcopy(state)
        message["match"] |= {"roundNumber": 2, "maxRounds": 3, "state": phase, "leftMs": 1000}
        for player, damage in zip(message["match"]["players"], dealt, strict=True):
            player["stats"]["damageDealt"] = damage
        return message

    second = [later("ROUND_STARTING", (61, 0)), world | {"ms": 45_000}, later("ROUND_ONGOING", (66, 20))]
    fan = paused(visit, [json.dumps(line).encode() + b"\n" for line in (header, state, world, *frames, *second)])
    scrub(fan, 46_000)
    fan.sees("Bee leads on damage dealt")
    expect(fan.field("Scoreboard").locator(".figure b")).to_have_text(["5", "20"])
    expect(fan.field("Events")).to_be_empty()


@pytest.mark.parametrize("size", [(100, 100, 100), (20, 20, 20, 20)])
def test_a_deep_battle_fills_the_screen_and_its_scenery_recedes(visit, size):
    chance = random.Random(1)
    asteroids = [tuple(chance.randrange(n) for n in size) for _ in range(1600)]
    pair = [vessel("Ant", 1, (5, 3, 5, 5)[: len(size)]), vessel("Bee", 1, (5, 12, 5, 5)[: len(size)])]
    fan = paused(visit, replay_lines(size, asteroids, pair, [SpectateFrame(60_000, [])]))
    names = fan.lettering()
    assert (
        abs(names["Ant #1"]["y"] - names["Bee #1"]["y"]) > 0.45 * fan.page.locator(".window").bounding_box()["height"]
    )
    assert fan.page.evaluate(PICTURES) < 60


def test_a_corrected_match_shows_its_ruling_and_a_link_to_watch_it_needs_no_key(visit, keyed_daemon, puppet):
    cy, dee = puppet("Cy"), puppet("Dee")
    match = cy.request("match.create", mode="close")["match"]
    dee.request("match.join", match=match)
    cy.request("match.start")
    dee.wait_for(lambda message: message["type"] == "round.started")
    dee.request("match.surrender")
    cy.wait_for(lambda message: message["type"] == "match.ended")
    keyed_daemon.api("POST", f"/api/admin/matches/{match}/correct", {"winner": "Dee", "reason": "A cable"})

    fan = visit(f"/#watch={match}")
    fan.link("Watch the replay").click()
    fan.sees("The organiser changed this result: Dee wins.")
    fan.sees("Cy wins. A cable")
    fan.field("Position").press("End")
    expect(fan.page.locator(".banner")).to_have_text("Dee winsby the organiser’s ruling")


def test_a_replay_that_version_1_stored_plays_to_its_result(visit):
    whole = SAMPLES / "replays/official/4826b48b6d99.jsonl.gz"
    result = json.loads(gzip.decompress(whole.read_bytes()).splitlines()[-1])["result"]
    fan = visit("/#replays")
    fan.field("Replay file").set_input_files(whole)
    fan.field("Position").press("End")
    fan.sees(f"{result['winner']} wins")
