"""Puts a server's own numbers into the players' docs, in place of the defaults in their source.

| In the source | Stands for |
|---|---|
| `<!--mode NAME-->` | The mode that the text after it speaks of. At first it is the arena |
| `<!--KEY-->value<!---->` | A setting of that mode, of its rules or of the server. `MODE.KEY` names another mode |
| `<!--table KIND-->`, then a table | A table that is made here: `stats` or `modes` |
| `<!--block settings-->`, then TOML | The value of each of its keys |

An example's fleet needs no mark: it is cut down until the mode accepts it.
"""

import json
import re
from collections.abc import Iterable, Mapping, Sequence

from marabunta.match.modes import ARENA, Mode
from marabunta.rules.numbers import HULL

STATS = ("hit_points", "laser_range", "iem_range", "torpedo_range", "move_range", "radar_range")
WORDS = {
    "en": {
        "stats": "Stat",
        "stat rows": "H: hit points|A: laser range|A: IEM range|A: torpedo range|S: longest move|R: radar range",
        "modes": "Mode|Seats|Universe|Fleet|Ends|Apocalypse",
        "span": "{} to {}",
        "fleet": "{} vessels, {} points",
        "rounds": "first to {}, at most {} rounds",
        "round": "one round",
        "length": " of {} s",
        "turns": ", by turns",
        "from": "from {} s",
        "never": "never",
        "True": "on",
        "False": "off",
        "point": ".",
        "starters": "Or download a starter: {}.",
    },
    "fr": {
        "stats": "Stat",
        "stat rows": "H : points de vie|A : portée du laser|A : portée de l'IEM|A : portée des torpilles"
        "|S : plus long déplacement|R : portée du radar",
        "modes": "Mode|Places|Univers|Flotte|Fin|Apocalypse",
        "span": "{} à {}",
        "fleet": "{} vaisseaux, {} points",
        "rounds": "premier à {}, au plus {} manches",
        "round": "une manche",
        "length": " de {} s",
        "turns": ", au tour par tour",
        "from": "dès {} s",
        "never": "jamais",
        "True": "activées",
        "False": "désactivées",
        "point": ",",
        "starters": "Ou téléchargez un bot de départ : {}.",
    },
}
_FLEET = r'(?:"vessels": ?|"fleet": ?|fleet = )(?P<fleet>\[(?:\[\d(?:, ?\d){3}\](?:, ?)?)+\])'
_IDS = r'"new_vessels", "vessels": (?P<ids>\[.*?\])'
_BOARDED = r'"type": "stats", (?P<boarded>"stats": \[.*?\], "hp": \d+)'


def with_numbers(source: str, language: str, modes: Mapping[str, Mode], settings: Sequence[object]) -> str:
    """Markdown in, Markdown out. `settings` are the server's tables, beside the modes."""
    opening, *rest = re.split(r"(<!--mode ([\w-]+)-->)", source)
    passages = [("", ARENA, opening), *zip(rest[::3], rest[1::3], rest[2::3], strict=True)]
    return "".join(mark + _Numbers(language, modes, name, settings).fill(text) for mark, name, text in passages)


class _Numbers:
    """Those of one mode, in one language."""

    def __init__(self, language: str, modes: Mapping[str, Mode], name: str, settings: Sequence[object]) -> None:
        self._words, self._modes, self._mode, self._settings = WORDS[language], modes, modes[name], settings
        self._fleet: list[list[int]] = []
        """The latest example's, which the server's answers to it must agree with."""

    def fill(self, text: str) -> str:
        text = re.sub(r"(<!--(?:([\w-]+)\.)?(\w+)-->).*?<!---->", self._marked, text)
        text = re.sub(
            r"(<!--table (stats|modes)-->\n\n)(\|.*\n)+", lambda found: found[1] + self._table(found[2]), text
        )
        text = re.sub(r"(?s)<!--block settings-->\n\n```toml\n.*?```", self._toml, text)
        return re.sub(f"{_FLEET}|{_IDS}|{_BOARDED}", self._example, text)

    def _setting(self, key: str, mode_name: str | None = None) -> object:
        mode = self._modes[mode_name] if mode_name else self._mode
        for table in (mode, mode.rules, *self._settings):
            if hasattr(table, key):
                return getattr(table, key)
        raise LookupError(f"the docs quote {key}, which is no setting")

    def _marked(self, found: re.Match[str]) -> str:
        return f"{found[1]}{self._shown(self._setting(found[3], found[2]))}<!---->"

    def _toml(self, block: re.Match[str]) -> str:
        def line(found: re.Match[str]) -> str:
            value = self._setting(found[1])
            return f"{found[1]} = {f'{value:.10g}' if isinstance(value, float) else json.dumps(value)}"

        return re.sub(r"(?m)^(\w+) = [^#\n]*[^#\s]", line, block[0])

    def _example(self, found: re.Match[str]) -> str:
        part = str(found.lastgroup)
        if part == "fleet":
            self._fleet = self._affordable(wish := json.loads(found[part]))
            fitting = found[part] if self._fleet == wish else json.dumps(self._fleet)
        elif part == "ids":
            fitting = json.dumps(json.loads(found[part])[: len(self._fleet)], ensure_ascii=False)
        else:
            fitting = f'"stats": {self._fleet[0]}, "hp": {self._mode.rules.hit_points[self._fleet[0][HULL]]}'
        return found[0].replace(found[part], fitting)

    def _affordable(self, wish: list[list[int]]) -> list[list[int]]:
        rules = self._mode.rules
        fleet = [list(stats) for stats in wish[: rules.fleet_vessels]]
        for _ in range(sum(map(sum, fleet)) - rules.fleet_points):
            dearest = max(fleet, key=max)
            dearest[dearest.index(max(dearest))] -= 1
        return fleet

    def _table(self, kind: str) -> str:
        head, *rows = self._stats() if kind == "stats" else self._all_modes()
        return "".join(f"| {' | '.join(map(self._shown, row))} |\n" for row in (head, ["---"] * len(head), *rows))

    def _stats(self) -> Iterable[Sequence[object]]:
        yield [self._words["stats"], *range(10)]
        for label, key in zip(self._words["stat rows"].split("|"), STATS, strict=True):
            yield [label, *getattr(self._mode.rules, key)]

    def _all_modes(self) -> Iterable[Sequence[object]]:
        yield self._words["modes"].split("|")
        say = self._say
        for mode in self._modes.values():
            seats = mode.seats if mode.min_seats == mode.max_seats else say("span", mode.min_seats, mode.max_seats)
            rounds = say("rounds", mode.score_limit, mode.max_rounds) if mode.max_rounds > 1 else say("round")
            length = say("length", mode.round_seconds) if mode.round_seconds else say("turns") * mode.turn_based
            apocalypse = say("never") if mode.apocalypse_seconds is None else say("from", mode.apocalypse_seconds)
            fleet = say("fleet", mode.rules.fleet_vessels, mode.rules.fleet_points)
            yield [f"`{mode.name}`", seats, mode.size, fleet, rounds + length, apocalypse]

    def _say(self, phrase: str, *values: object) -> str:
        return self._words[phrase].format(*map(self._shown, values))

    def _shown(self, value: object) -> str:
        if isinstance(value, bool):
            return self._words[str(value)]
        if isinstance(value, tuple):
            return "×".join(map(str, value))
        return f"{value:.10g}".replace(".", self._words["point"]) if isinstance(value, float) else str(value)
