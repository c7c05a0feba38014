"""What a replay costs the page, in headless Chromium at 1920×1080: python -m benchmarks.page

The figures are CPU time of the page's thread, so a busy machine changes them little. In the crowded replay, each vessel
acts about twice a second, which is more than its energy would pay for.
"""

import random
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path

from playwright.sync_api import Page

from marabunta.protocol import commands, feed
from marabunta.protocol.codec import encode
from marabunta.protocol.lockstep import Mark, Tick, TickVessel
from marabunta.protocol.notes import Note
from marabunta.protocol.notices import SpectateFrame
from marabunta.protocol.values import Cell
from tests.browser.chromium import chromium
from tests.browser.replays import HP, packed, replay_lines, upload, vessel
from tests.support.daemon import Daemon

SIDE, ASTEROIDS, TEAMS, FLEET, TICKS = 100, 5000, 20, 6, 6000
WARM_UP, FRAMES, SEEKS = 20, 80, 15

FRAMES_PASS = "n => new Promise(done => (function next() { n-- ? requestAnimationFrame(next) : done(); })())"
# It ends with the frame that shows the new position.
SEEK = """(scrubber, share) => new Promise(done => {
  scrubber.valueAsNumber = scrubber.max * share;
  scrubber.dispatchEvent(new Event("input"));
  requestAnimationFrame(() => setTimeout(done));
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


def deep_replay() -> bytes:
    """The most vessels round which the scenery is picked out."""
    chance = random.Random(1)
    cells = [tuple(chance.randrange(27) for _ in range(4)) for _ in range(ASTEROIDS + 24)]
    vessels = [vessel(f"Team {index // FLEET}", index % FLEET + 1, at) for index, at in enumerate(cells[ASTEROIDS:])]
    return packed(replay_lines((27,) * 4, cells[:ASTEROIDS], vessels, [SpectateFrame(TICKS * 100, [])]))


def annotated_replay(ticks: int) -> bytes:
    """Two bots that log and draw at every tick."""
    vessels = [vessel(team, n, (9 * n, 9 * len(team))) for team in ("A", "BB") for n in range(1, 6)]
    own = [TickVessel(n, HP, 50, (n, 0), False, {}, False, []) for n in range(1, 6)]
    notes = [
        Note(team, team, 1, tick, tick * 100, (0, 0), Tick(tick, 0, own, [], [], [], {}), "thought", [Mark((1, 2))] * 5)
        for team in ("A", "BB")
        for tick in range(ticks)
    ]
    frames = [SpectateFrame(tick * 100, []) for tick in range(ticks)]
    return packed(replay_lines((120, 120), [], vessels, frames) + [encode(note) + b"\n" for note in notes])


def measure(page: Page, replay: bytes) -> str:
    session = page.context.new_cdp_session(page)
    session.send("Performance.enable", {"timeDomain": "threadTicks"})

    def spent(metric: str, work: Callable[[], object]) -> float:
        def total() -> float:
            return next(
                one["value"] for one in session.send("Performance.getMetrics")["metrics"] if one["name"] == metric
            )

        before = total()
        work()
        return total() - before

    picker, scrubber, chance = page.get_by_label("Replay file"), page.get_by_label("Position"), random.Random(2)
    picker.wait_for()
    opening = spent("TaskDuration", lambda: (picker.set_input_files(upload(replay)), scrubber.wait_for()))
    page.evaluate(FRAMES_PASS, WARM_UP)
    frame = spent("ScriptDuration", lambda: page.evaluate(FRAMES_PASS, FRAMES)) / FRAMES
    page.get_by_role("button", name="Pause").click()
    seek = spent("ScriptDuration", lambda: [scrubber.evaluate(SEEK, chance.random()) for _ in range(SEEKS)]) / SEEKS
    return (
        f"opening {opening:.2f} s, a frame {frame * 1000:.1f} ms (target 8), a seek {seek * 1000:.0f} ms (target 200)"
    )


def run() -> Iterator[tuple[str, str]]:
    replays = {
        "10 minutes of 120 vessels among 5,000 asteroids in 3D": crowded_replay(),
        "24 vessels among 5,000 asteroids in 4D": deep_replay(),
        "3 minutes with two bots' notes": annotated_replay(1800),
        "30 minutes with two bots' notes": annotated_replay(18_000),
    }
    with tempfile.TemporaryDirectory() as folder, Daemon(Path(folder)) as daemon, chromium() as browser:
        for label, replay in replays.items():
            with browser.new_page(viewport={"width": 1920, "height": 1080}) as page:
                page.set_default_timeout(0)
                page.goto(f"{daemon.url}/#replays")
                yield f"Page: {label}", measure(page, replay)


if __name__ == "__main__":
    for label, figure in run():
        print(f"{label}: {figure}")
