"""Replay files with known contents, built from the protocol's own structs."""

import gzip
from collections.abc import Iterable, Sequence

import msgspec

from marabunta.protocol import commands, feed, notices
from marabunta.protocol.snapshots import MatchState, MatchView, PlayerView, Tally, TeamView
from marabunta.protocol.values import Cell
from marabunta.rules.numbers import Rules, as_table

HP = 61


def vessel(team: str, number: int, at: Cell) -> feed.VesselView:
    heading = (1,) + (0,) * (len(at) - 1)
    return feed.VesselView(f"{team}:{number}", team, team, (3, 1, 0, 1), at, heading, HP, HP, 100, 20, False)


def replay_lines(
    size: Cell,
    asteroids: Sequence[Cell],
    vessels: list[feed.VesselView],
    frames: Iterable[notices.SpectateFrame],
    version: int = 1,
) -> list[bytes]:
    """One round that is still going when the file ends."""
    teams = list(dict.fromkeys(each.team for each in vessels))
    match = MatchView(
        id="made",
        mode="arena",
        kind="arena",
        label=None,
        state=MatchState.ROUND_ONGOING,
        creator=None,
        seats=len(teams),
        size=size,
        round_number=1,
        max_rounds=1,
        score_limit=1,
        left_ms=600_000,
        paused=None,
        teams=[TeamView(team, 0) for team in teams],
        players=[PlayerView(team, team, True, True, "playing", HP, Tally(), HP) for team in teams],
        turn=None,
    )
    world = feed.WorldView(size, as_table(Rules()), asteroids, vessels, [], [], [])
    opening = [
        notices.ReplayHeader(version, match.id, match.mode),
        notices.SpectateStateChanged(match),
        notices.SpectateWorld(0, world),
    ]
    return [msgspec.json.encode(message) + b"\n" for message in (*opening, *frames)]


def packed(lines: list[bytes]) -> bytes:
    return gzip.compress(b"".join(lines), compresslevel=1)


def upload(contents: bytes) -> dict[str, str | bytes]:
    """As Playwright hands a file to a page."""
    return {"name": "match.jsonl.gz", "mimeType": "application/gzip", "buffer": contents}


SCRUB = "(scrubber, ms) => { scrubber.value = ms; scrubber.dispatchEvent(new Event('input')); }"
# Ant crosses the edge at 1 s, hits Bee at 20 s and destroys it at 40 s.
FRAMES = [
    notices.SpectateFrame(1000, [feed.Commanded(0, commands.Move((-8, 0)), 97), feed.Moved(0, (46, 10), (-8, 0))]),
    notices.SpectateFrame(
        20_000, [feed.Commanded(0, commands.FireLaser((0, 1)), 50), feed.Damaged(1, 20, HP - 20, "laser", 0)]
    ),
    notices.SpectateFrame(40_000, [feed.Damaged(1, HP - 20, 0, "mine", 0), feed.Destroyed(1, "mine", 0)]),
]


def skirmish(version=1):
    return replay_lines((50, 50), [], [vessel("Ant", 1, (4, 10)), vessel("Bee", 1, (46, 20))], FRAMES, version)


def scrub(fan, ms):
    fan.field("Position").evaluate(SCRUB, ms)


def stop_at(fan, ms):
    """A step stops a replay, even a short one that has ended and so offers no Pause."""
    fan.button("Step back").click()
    fan.lettering()  # The first frame sets the camera.
    scrub(fan, ms)
