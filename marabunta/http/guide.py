"""The players' docs as the server shows them: with its own numbers in place of the defaults in their source.

In the source, `<!--KEY-->value<!---->` stands for a setting, and `<!--table KEY-->` opens a table that is made here.
"""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache

from marabunta.match.modes import ARENA, Mode

STATS = {
    "H: hit points": "hit_points",
    "A: laser range": "laser_range",
    "A: IEM range": "iem_range",
    "A: torpedo range": "torpedo_range",
    "S: longest move": "move_range",
    "R: radar range": "radar_range",
}
CHAPTERS = {"guide": "/guide", **{name: f"/guide/{name}" for name in ("protocol", "tactics", "bots")}}
"""The pages of the docs that the server has, and where."""


def with_numbers(source: str, modes: Sequence[Mode], settings: Sequence[object]) -> str:
    """Markdown in, Markdown out. A key names a setting of the arena, one of its rules, or one of `settings`."""
    arena = next(mode for mode in modes if mode.name == ARENA)
    tables = {
        "stats": _table(["Stat", *range(10)], ([label, *getattr(arena.rules, key)] for label, key in STATS.items())),
        "modes": _table(["Mode", "Seats", "Universe", "Fleet", "Ends", "Apocalypse"], map(_mode_row, modes)),
    }

    def setting(found: re.Match[str]) -> str:
        key = found[1]
        owner = next(table for table in (arena, arena.rules, *settings) if hasattr(table, key))
        return f"<!--{key}-->{_shown(getattr(owner, key))}<!---->"

    source = re.sub(r"<!--(\w+)-->.*?<!---->", setting, source)
    return re.sub(r"(<!--table (\w+)-->\n\n)(\|.*\n)+", lambda found: found[1] + tables[found[2]], source)


@lru_cache(maxsize=len(CHAPTERS))
def as_html(source: str) -> str:
    from markdown_it import MarkdownIt  # Loaded by the first reader, and not by every start.

    source = re.sub("<!--.*?-->", "", source)
    source = re.sub(r"\[(?P<text>[^]]+)\]\((?P<page>[\w./]+)\.md(?P<section>#[\w-]+|)\)", _link, source)
    return str(MarkdownIt("js-default").render(source))


def _link(link: re.Match[str]) -> str:
    """A link to a page that the server lacks is left as its text."""
    address = CHAPTERS.get(link["page"])
    return f"[{link['text']}]({address}{link['section']})" if address else link["text"]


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
    if isinstance(value, bool):
        return "on" if value else "off"
    if isinstance(value, tuple):
        return "×".join(map(str, value))
    return f"{value:.10g}" if isinstance(value, float) else str(value)
