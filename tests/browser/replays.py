"""Replay files with known contents, built from the protocol's own structs."""

import gzip
from collections.abc import Iterable, Sequence

import msgspec

from marabunta.protocol import feed, notices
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
        players=[PlayerView(team, team, True, True, "playing", HP, Tally()) for team in teams],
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
