"""Replays, from the server and from a file. A paused one also stands still enough to test the camera on."""

import gzip

import pytest
from playwright.sync_api import expect

from marabunta.protocol import commands, feed
from marabunta.protocol.notices import SpectateFrame
from tests.browser.replays import HP, packed, replay_lines, upload, vessel

DROP = """bytes => {
  const dataTransfer = new DataTransfer();
  dataTransfer.items.add(new File([new Uint8Array(bytes)], "match.jsonl.gz"));
  dispatchEvent(new DragEvent("drop", { dataTransfer }));
}"""
SCRUB = "(scrubber, ms) => { scrubber.value = ms; scrubber.dispatchEvent(new Event('input')); }"
# Ant crosses the edge at 1 s, hits Bee at 20 s and destroys it at 40 s.
FRAMES = [
    SpectateFrame(1000, [feed.Commanded(0, commands.Move((-8, 0)), 97), feed.Moved(0, (46, 10), (-8, 0))]),
    SpectateFrame(
        20_000, [feed.Commanded(0, commands.FireLaser((0, 1)), 50), feed.Damaged(1, 20, HP - 20, "laser", 0)]
    ),
    SpectateFrame(40_000, [feed.Damaged(1, HP - 20, 0, "mine", 0), feed.Destroyed(1, "mine", 0)]),
]


def skirmish(version=1):
    return replay_lines((50, 50), [], [vessel("Ant", 1, (4, 10)), vessel("Bee", 1, (46, 20))], FRAMES, version)


def paused(visit, lines):
    fan = visit("/#replays")
    fan.field("Replay file").set_input_files(upload(packed(lines)))
    fan.button("Pause").click()
    scrub(fan, 0)
    return fan


def scrub(fan, ms):
    fan.field("Position").evaluate(SCRUB, ms)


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
        (packed(skirmish(version=3)), "This replay has version 3"),
        (whole[:-20], "/ 0:22"),
        (packed(skirmish()[:2]), "ends before the battle begins"),
        (b"\x1f\x8b junk", "not a Marabunta replay"),
        (stranger, "damaged at line 7"),
    ]:
        fan.page.evaluate(DROP, list(contents))
        fan.sees(shown)
