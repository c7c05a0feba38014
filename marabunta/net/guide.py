"""The players' guide, with this server's numbers in place of the defaults that its source shows.

In the source, `<!--KEY-->value<!---->` stands for a setting, and `<!--table KEY-->` opens a table that is made here.
"""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache

from marabunta.lobby.limits import Limits
from marabunta.match.modes import ARENA, Mode

STATS = {
    "H: hit points": "hit_points",
    "A: laser range": "laser_range",
    "A: IEM range": "iem_range",
    "A: torpedo range": "torpedo_range",
    "S: longest move": "move_range",
    "R: radar range": "radar_range",
}
DEFAULT_LIMITS = Limits()


def with_numbers(source: str, modes: Sequence[Mode], limits: Limits = DEFAULT_LIMITS) -> str:
    """Markdown in, Markdown out. A key names a setting of the arena, one of its rules, or a limit."""
    arena = next(mode for mode in modes if mode.name == ARENA)
    tables = {
        "stats": _table(["Stat", *range(10)], ([label, *getattr(arena.rules, key)] for label, key in STATS.items())),
        "modes": _table(["Mode", "Seats", "Universe", "Fleet", "Ends", "Apocalypse"], map(_mode_row, modes)),
    }

    def setting(found: re.Match[str]) -> str:
        key = found[1]
        owner = next(table for table in (arena, arena.rules, limits) if hasattr(table, key))
        return f"<!--{key}-->{_shown(getattr(owner, key))}<!---->"

    source = re.sub(r"<!--(\w+)-->.*?<!---->", setting, source)
    return re.sub(r"(<!--table (\w+)-->\n\n)(\|.*\n)+", lambda found: found[1] + tables[found[2]], source)


@lru_cache(maxsize=1)
def guide_html(source: str, modes: tuple[Mode, ...], limits: Limits = DEFAULT_LIMITS) -> str:
    from markdown_it import MarkdownIt  # Loaded by the first reader, and not by every start.

    return str(MarkdownIt("js-default").render(re.sub("<!--.*?-->", "", with_numbers(source, modes, limits))))


def _mode_row(mode: Mode) -> list[object]:
    seats = mode.seats if mode.min_seats == mode.max_seats else f"{mode.min_seats} to {mode.max_seats}"
    rounds = f"first to {mode.score_limit}, at most {mode.max_rounds} rounds" if mode.max_rounds > 1 else "one round"
    length = f" of {_shown(mode.round_seconds)} s" if mode.round_seconds else ", by turns" if mode.turn_based else ""
    apocalypse = "never" if mode.apocalypse_seconds is None else f"from {_shown(mode.apocalypse_seconds)} s"
    fleet = f"{mode.rules.fleet_vessels} vessels, {mode.rules.fleet_points} points"
    return [f"`{mode.name}`", seats, mode.size, fleet, rounds + length, apocalypse]


def _table(head: list[object], rows: Iterable[list[object]]) -> str:
    lines: list[list[object]] = [head, ["---"] * len(head), *rows]
    return "".join(f"| {' | '.join(map(_shown, line))} |\n" for line in lines)


def _shown(value: object) -> str:
    if isinstance(value, tuple):
        return "×".join(map(str, value))
    return f"{value:.10g}" if isinstance(value, float) else str(value)
