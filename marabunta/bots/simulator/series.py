"""Many games between the same bots. Each depends only on the seed and its own number, whatever plays it."""

import random
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Executor, as_completed
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

from msgspec import Struct

from marabunta.bots.loading import AnyBot, Entrant, entrant
from marabunta.bots.programs.process import BotFailed, build
from marabunta.bots.simulator.entered import WatchedBot
from marabunta.bots.simulator.game import Contender, PlayedGame, Terms, play
from marabunta.bots.simulator.statistics import wilson_interval
from marabunta.bots.watchdog import Watchdog
from marabunta.match.modes import ARENA, Mode, build_modes, mode_named
from marabunta.protocol.values import Refusal
from marabunta.rules.fleet import trimmed_fleet

TIME_LIMIT_SECONDS = 300
"""For a mode in real time that has none of its own."""
LOADING_SECONDS = 60


class Matchup(NamedTuple):
    entrants: Sequence[Entrant]
    mode: Mode
    seed: int
    replays: Path | None = None
    latencies_ms: Sequence[float] = ()
    """One for each entrant, or none."""
    terms: Terms = Terms()
    paired: bool = False
    """Two games in a row have the same map, with the seats swapped."""


class Outcome(NamedTuple):
    winner: int | None
    """An index into the entrants, as is `first`."""
    first: int
    """Who had the first seat or, by turns, the first turn."""
    seconds: float
    timed_out: bool
    faults: dict[int, str]
    """For each entrant that failed: the cause, with a traceback or its last log lines."""


class Report(Struct):
    bots: list[str]
    games: int
    wins: list[int]
    draws: int = 0
    timeouts: int = 0
    """Games that reached the time limit, whether or not one bot then ranked first."""
    first_wins: int = 0
    """Games won from the first seat or, by turns, with the first turn."""
    faults: list[int] = []
    game_seconds: float = 0
    wall_seconds: float = 0
    intervals: list[tuple[float, float]] = []
    """For each bot's share of the games won: Wilson's, at 95%."""
    tracebacks: list[str | None] = []
    """Each bot's first failure."""
    lost: list[list[int]] = []
    """For each bot, the numbers of the games that another won or in which it failed."""
    crashed: list[list[int]] = []
    """Those of them in which it failed."""


def simulate(
    entrants: Sequence[AnyBot],
    games: int,
    seed: int = 0,
    *,
    executor: Executor | None = None,
    mode: Mode | str | None = None,
    replays: Path | None = None,
    latency_ms: float | Sequence[float] = 0,
    on_progress: Callable[[int], object] = lambda games: None,
) -> Report:
    """The report is the same whatever the executor."""
    entered = [entrant(bot) for bot in entrants]
    matchup = Matchup(entered, mode_for(entered, mode), seed, replays, latencies_for(entered, latency_ms))
    check_seats(matchup.mode, len(entered))
    prepare(entered, matchup.mode)
    return play_series(matchup, range(games), executor, on_progress)


def mode_for(entrants: Sequence[Entrant], mode: Mode | str | None, modes: dict[str, Mode] | None = None) -> Mode:
    """By default that of the first bot that names one, or else the arena."""
    if not isinstance(mode, Mode):
        name = mode or next((one.mode for one in entrants if one.mode), ARENA)
        mode = mode_named(modes or build_modes(), name)
    return mode if mode.round_seconds or mode.turn_based else mode.changed(round_seconds=TIME_LIMIT_SECONDS)


def latencies_for(entrants: Sequence[Entrant], latency_ms: float | Sequence[float]) -> list[float]:
    given = list(latency_ms) if isinstance(latency_ms, Sequence) else [latency_ms]
    if len(given) not in (1, len(entrants)) or not all(0 <= ms <= 60_000 for ms in given):
        wanted = f"one for all the bots or one for each of the {len(entrants)}"
        raise Refusal("invalid_latency", f"a latency is from 0 to 60000 ms: give {wanted}")
    return given * (len(entrants) // len(given))


def check_seats(mode: Mode, entered: int) -> None:
    fewest, most = (len(mode.teams),) * 2 if mode.teams else (mode.min_seats, mode.max_seats)
    if not fewest <= entered <= most:
        raise Refusal("invalid_seats", f"{mode.name} takes {fewest if fewest == most else f'{fewest} to {most}'} bots")


def prepare(entrants: Sequence[Entrant], mode: Mode) -> list[str]:
    """Build the bots and see that they load. Gives a remark on each fleet that is cut down to the mode's budget."""
    remarks = []
    for one in dict.fromkeys(entrants):
        try:
            build(one)
            wish, fleet = _fleets(one, mode)
        except BotFailed as fault:
            raise Refusal("broken_bot", f"{one.name}: {fault}") from None
        if wish and not one.is_house and fleet != wish:
            remarks.append(f"In {mode.name}, with {mode.rules.fleet_points} points, {one.name}'s fleet is {fleet}")
    return remarks


def play_series(
    matchup: Matchup, numbers: range, executor: Executor | None, on_progress: Callable[[int], object]
) -> Report:
    began = time.perf_counter()
    outcomes: dict[int, Outcome] = {}
    for batch, played in _batches(matchup, numbers, executor):
        outcomes.update(zip(batch, played, strict=True))
        on_progress(len(batch))
    return report_on(matchup, {number: outcomes[number] for number in numbers}, time.perf_counter() - began)


def play_games(matchup: Matchup, numbers: range) -> list[Outcome]:
    return [outcome_of(matchup, number, play_game(matchup, number)) for number in numbers]


def play_game(matchup: Matchup, number: int) -> PlayedGame:
    names, latencies = names_of(matchup.entrants), matchup.latencies_ms or [0] * len(matchup.entrants)
    players = [
        Contender(names[side], matchup.entrants[side], None, latencies[side], debugged=not side)
        for side in _order(matchup, number)
    ]
    seed = random.Random(f"{matchup.seed}/{number // 2 if matchup.paired else number}").getrandbits(52)
    terms = matchup.terms._replace(keep=bool(matchup.replays))
    game = play(matchup.mode, seed, players, f"game-{matchup.seed}-{number}", **terms._asdict())
    if matchup.replays:
        keep_replay(game, matchup.replays)
    return game


def keep_replay(game: PlayedGame, folder: Path) -> None:
    path = folder / f"{game.result.id}.jsonl.gz"
    try:
        path.write_bytes(game.replay_with_notes)
    except OSError as error:
        raise Refusal("storage", f"{path}: {error.strerror}") from None


def outcome_of(matchup: Matchup, number: int, game: PlayedGame) -> Outcome:
    order = _order(matchup, number)
    faults = {order[place]: side.details for place, side in enumerate(game.sides) if side.failure}
    timed_out = any(played.ending == "time" for played in game.result.rounds)
    return Outcome(
        None if game.winner is None else order[game.winner], order[game.first], game.seconds, timed_out, faults
    )


def names_of(entrants: Sequence[Entrant]) -> list[str]:
    """The entrants' own, or all numbered if two are alike."""
    names = [one.name.replace(":", "-") for one in entrants]
    return names if len(set(names)) == len(names) else [f"{name}-{side}" for side, name in enumerate(names, 1)]


def report_on(matchup: Matchup, outcomes: dict[int, Outcome], wall_seconds: float) -> Report:
    sides, played = range(len(matchup.entrants)), outcomes.values()
    wins = [sum(outcome.winner == side for outcome in played) for side in sides]
    crashed = [[number for number, outcome in outcomes.items() if side in outcome.faults] for side in sides]
    return Report(
        bots=names_of(matchup.entrants),
        games=len(outcomes),
        wins=wins,
        draws=len(outcomes) - sum(wins),
        timeouts=sum(outcome.timed_out for outcome in played),
        first_wins=sum(outcome.winner == outcome.first for outcome in played),
        faults=list(map(len, crashed)),
        game_seconds=round(sum(outcome.seconds for outcome in played), 1),
        wall_seconds=round(wall_seconds, 3),
        intervals=[wilson_interval(won, len(outcomes)) for won in wins],
        tracebacks=[outcomes[numbers[0]].faults[side] if numbers else None for side, numbers in enumerate(crashed)],
        lost=[
            [number for number, one in outcomes.items() if one.winner not in (None, side) or side in one.faults]
            for side in sides
        ],
        crashed=crashed,
    )


def _order(matchup: Matchup, number: int) -> list[int]:
    """Entrants take the seats in turn."""
    return [(place + number) % len(matchup.entrants) for place in range(len(matchup.entrants))]


def _fleets(one: Entrant, mode: Mode) -> tuple[list[object], list[object]]:
    """What it asks for, and what it gets."""
    if one.is_program:
        return list(one.manifest.fleet), list(trimmed_fleet(one.manifest.fleet, mode.rules))
    with Watchdog() as watchdog, closing(WatchedBot(one, watchdog, LOADING_SECONDS)) as bot:
        return list(bot.kind.fleet), list(bot.fleet_for(mode.rules))


def _batches(matchup: Matchup, numbers: range, executor: Executor | None) -> Iterator[tuple[range, list[Outcome]]]:
    step = min(max(len(numbers) // 200, 1), 50)
    batches = [numbers[first : first + step] for first in range(0, len(numbers), step)]
    if not executor:
        yield from ((batch, play_games(matchup, batch)) for batch in batches)
        return
    futures = {executor.submit(play_games, matchup, batch): batch for batch in batches}
    yield from ((futures[future], future.result()) for future in as_completed(futures))
