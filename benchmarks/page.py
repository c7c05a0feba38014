"""How fast the page draws a crowded battle and seeks in a long one: python -m benchmarks.page

It makes a 10-minute replay of 120 vessels among 5,000 asteroids in 100×100×100, and opens it in headless Chromium at
1920×1080. Each vessel acts about twice a second, which is more than its energy would pay for.
"""

import random
import statistics
import tempfile
from collections.abc import Iterator
from pathlib import Path
from time import perf_counter

from playwright.sync_api import Page

from marabunta.protocol import commands, feed
from marabunta.protocol.notices import SpectateFrame
from marabunta.protocol.values import Cell
from tests.browser.chromium import chromium
from tests.browser.replays import HP, packed, replay_lines, upload, vessel
from tests.support.daemon import Daemon

SIDE, ASTEROIDS, TEAMS, FLEET, TICKS = 100, 5000, 20, 6, 6000
WARM_UP, FRAMES, SEEKS = 40, 200, 40

# Adds up all the animation callbacks of each frame: applying the feed, moving the camera and drawing.
TIME_FRAMES = """frames => new Promise(resolve => {
  const request = window.requestAnimationFrame, spent = new Map();
  window.requestAnimationFrame = callback => request(frame => {
    const start = performance.now();
    callback(frame);
    spent.set(frame, (spent.get(frame) ?? 0) + performance.now() - start);
    if (spent.size > frames) resolve([...spent.values()].slice(0, frames));
  });
})"""
# From the scrubber's event to the end of the frame that shows the new position.
TIME_SEEK = """(scrubber, share) => new Promise(resolve => {
  const start = performance.now();
  scrubber.valueAsNumber = scrubber.max * share;
  scrubber.dispatchEvent(new Event("input"));
  requestAnimationFrame(() => setTimeout(() => resolve(performance.now() - start)));
})"""


def shifted(at: Cell, way: Cell) -> Cell:
    return tuple((a + b) % SIDE for a, b in zip(at, way, strict=True))


def battle(chance: random.Random, places: list[Cell]) -> Iterator[SpectateFrame]:
    flights: list[tuple[feed.TorpedoView, int]] = []
    for tick in range(1, TICKS + 1):
        changes: list[feed.Change] = []
        for torpedo, last_tick in flights:
            torpedo.at = shifted(torpedo.at, (3, 0, 0))
            changes.append(feed.TorpedoFlew(torpedo.id, torpedo.at, tick == last_tick))
            if tick == last_tick and chance.random() < 0.3:
                changes.append(feed.Exploded(torpedo.at, 0))
        flights = [flight for flight in flights if flight[1] > tick]
        for index in chance.sample(range(len(places)), len(places) // 5):
            at, way, draw = places[index], tuple(chance.choice((-7, -3, 2, 6)) for _ in range(3)), chance.random()
            if draw < 0.75:
                places[index] = shifted(at, way)
                changes += [feed.Commanded(index, commands.Move(way), 60), feed.Moved(index, places[index], way)]
            elif draw < 0.87:
                changes.append(feed.Commanded(index, commands.ScanRadar(), 55))
            elif draw < 0.98:
                number = tick * len(places) + index
                flights.append((feed.TorpedoView(number, index, at, (1, 0, 0)), tick + 8))
                changes.append(feed.Commanded(index, commands.FireTorpedo((1, 0, 0)), 50))
                changes.append(feed.TorpedoLaunched(feed.TorpedoView(number, index, at, (1, 0, 0))))
            else:
                changes.append(feed.Beam(index, "laser", at, tuple(part * 4 for part in way)))
                changes.append(feed.Damaged(chance.randrange(len(places)), 1, chance.randrange(1, HP), "laser", index))
        yield SpectateFrame(tick * 100, changes)


def crowded_replay() -> bytes:
    chance = random.Random(1)
    cells = [tuple(chance.randrange(SIDE) for _ in range(3)) for _ in range(ASTEROIDS + TEAMS * FLEET)]
    places = cells[ASTEROIDS:]
    vessels = [vessel(f"Team {index // FLEET + 1}", index % FLEET + 1, at) for index, at in enumerate(places)]
    return packed(replay_lines((SIDE,) * 3, cells[:ASTEROIDS], vessels, battle(chance, places)))


def spread(times: list[float]) -> str:
    median, p95 = statistics.median(times), statistics.quantiles(times, n=20)[-1]
    return f"median {median:.1f} ms, p95 {p95:.1f} ms, worst {max(times):.1f} ms"


def measure(page: Page, replay: bytes) -> Iterator[tuple[str, str]]:
    start = perf_counter()
    page.get_by_label("Replay file").set_input_files(upload(replay))
    scrubber = page.get_by_label("Position")
    scrubber.wait_for()
    yield f"Page: opening a crowded 10-minute replay of {len(replay) / 1e6:.1f} MB", f"{perf_counter() - start:.1f} s"
    frames = page.evaluate(TIME_FRAMES, WARM_UP + FRAMES)[WARM_UP:]
    yield "Page: script time of a frame (target 8 ms)", spread(frames)
    page.get_by_role("button", name="Pause").click()
    chance = random.Random(2)
    yield "Page: a seek (target 200 ms)", spread([scrubber.evaluate(TIME_SEEK, chance.random()) for _ in range(SEEKS)])


def run() -> Iterator[tuple[str, str]]:
    replay = crowded_replay()
    with tempfile.TemporaryDirectory() as folder, Daemon(Path(folder)) as daemon, chromium() as browser:
        page = browser.new_page(viewport={"width": 1920, "height": 1080})
        page.goto(f"{daemon.url}/#replays")
        yield from measure(page, replay)


if __name__ == "__main__":
    for label, figure in run():
        print(f"{label}: {figure}")
