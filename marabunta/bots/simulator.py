"""Many games between bots, on the real engine in virtual time."""

import math
import random
import time
import traceback
from collections.abc import Callable, Sequence
from concurrent.futures import Executor, as_completed
from pathlib import Path
from typing import NamedTuple

from msgspec import Struct

from marabunta.bots.loading import Entrant, bot_class
from marabunta.bots.seated import SeatedBot
from marabunta.match.engine import Match, Unsaved
from marabunta.match.modes import ARENA, Mode, build_modes
from marabunta.match.record import WHOLE_FLEET, MatchRecord, Seat
from marabunta.match.virtual_clock import VirtualClock
from marabunta.protocol.values import Refusal
from marabunta.rules.fleet import checked_fleet
from marabunta.store.replays import Recorder, ReplayFile

TIME_LIMIT_SECONDS = 300
"""For a mode in real time that has none of its own."""
Z_95 = 1.96


class Series(NamedTuple):
    entrants: Sequence[Entrant]
    mode: Mode
    seed: int
    replays: Path | None = None


class Outcome(NamedTuple):
    winner: int | None
    """An index into the entrants, as is `first`."""
    first: int
    """Who had the first seat or, by turns, the first turn."""
    seconds: float
    timed_out: bool
    faults: dict[int, str]
    """The traceback of each entrant that raised."""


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
    """Each bot's first."""


def simulate(
    entrants: Sequence[Entrant],
    games: int,
    seed: int = 0,
    *,
    executor: Executor | None = None,
    mode: Mode | None = None,
    replays: Path | None = None,
    on_progress: Callable[[int], object] = lambda games: None,
) -> Report:
    """Each game depends only on the seed and its own number, so the report is the same whatever the executor."""
    mode = mode or build_modes()[ARENA]
    if not (mode.round_seconds or mode.turn_based):
        mode = mode.changed(round_seconds=TIME_LIMIT_SECONDS)
    series = Series(tuple(entrants), mode, seed, replays)
    _check(series)
    began = time.perf_counter()
    step = min(max(games // 200, 1), 50)
    batches = [range(first, min(first + step, games)) for first in range(0, games, step)]
    if executor:
        futures = {executor.submit(play_games, series, batch): batch for batch in batches}
        played = ((futures[future], future.result()) for future in as_completed(futures))
    else:
        played = ((batch, play_games(series, batch)) for batch in batches)
    outcomes: dict[int, Outcome] = {}
    for batch, batch_outcomes in played:
        outcomes.update(zip(batch, batch_outcomes, strict=True))
        on_progress(len(batch))
    return _report(series, [outcomes[number] for number in range(games)], time.perf_counter() - began)


def play_games(series: Series, numbers: range) -> list[Outcome]:
    return [play_game(series, number) for number in numbers]


def play_game(series: Series, number: int) -> Outcome:
    mode, clock = series.mode, VirtualClock()
    seed = random.Random(f"{series.seed}/{number}").getrandbits(52)
    random.seed(f"bots/{seed}")  # For bots that use the module rather than their own `random`.
    record = MatchRecord(f"game-{series.seed}-{number}", mode, "exhibition", seed, _seats(series), opened_at=0)
    match, recorder = Match(record, clock, Unsaved()), Recorder(record)
    if series.replays:
        match.record_to(recorder)

    faults: dict[int, str] = {}
    sides: dict[str, int] = {}
    for place in range(record.capacity):
        side = (place + number) % len(series.entrants)  # Entrants take the seats in turn.
        seat = _seat(series, side, copy=place // len(series.entrants))

        def on_fault(fault: BaseException, side: int = side) -> None:
            faults[side] = "".join(traceback.format_exception(fault))

        bot = SeatedBot(bot_class(series.entrants[side]), match, seat, on_fault)
        match.join(seat, {WHOLE_FLEET: bot})
        sides[seat.team] = side
    match.start()
    while not match.over and clock.run_next():
        pass

    result = record.result
    if not result or result.ending == "failed":
        raise RuntimeError(f"game {number} met a fault in the engine")
    if series.replays:
        ReplayFile(series.replays / f"{record.id}.jsonl.gz").append(recorder.take(), last=True)
    ranks = {sides[team.name]: team.rank for team in result.teams if sides[team.name] not in faults}
    best = [side for side, rank in ranks.items() if rank == min(ranks.values())]
    timed_out = any(played.ending == "time" for played in result.rounds)
    first = record.seat(record.turns.order[0]) if record.turns else record.seats[0]
    return Outcome(best[0] if len(best) == 1 else None, sides[first.team], clock.seconds(), timed_out, faults)


def wilson_interval(wins: int, games: int) -> tuple[float, float]:
    centre = (wins + Z_95**2 / 2) / (games + Z_95**2)
    spread = Z_95 * math.sqrt(wins * (games - wins) / games + Z_95**2 / 4) / (games + Z_95**2)
    return round(max(centre - spread, 0), 4), round(min(centre + spread, 1), 4)


def _seats(series: Series) -> int:
    """Where teams have several seats, an entrant fills all of one team's."""
    return series.mode.seats if series.mode.teams else len(series.entrants)


def _names(series: Series) -> list[str]:
    """The entrants' own, or all numbered if two are alike."""
    names = [entrant.name.replace(":", "-") for entrant in series.entrants]
    return names if len(set(names)) == len(names) else [f"{name}-{side}" for side, name in enumerate(names, 1)]


def _seat(series: Series, side: int, copy: int) -> Seat:
    entrant, rules = series.entrants[side], series.mode.rules
    name = _names(series)[side] + (f".{copy + 1}" if copy else "")
    return Seat(name, checked_fleet(bot_class(entrant).fleet_for(rules), rules), house=entrant.name, bot=True)


def _check(series: Series) -> None:
    mode, entered = series.mode, len(series.entrants)
    fewest, most = (len(mode.teams),) * 2 if mode.teams else (mode.min_seats, mode.max_seats)
    if not fewest <= entered <= most:
        raise Refusal("invalid_seats", f"{mode.name} takes {fewest if fewest == most else f'{fewest} to {most}'} bots")
    vessels = sum(len(_seat(series, side, 0).fleet) for side in range(entered))
    if vessels > mode.rules.room_for_vessels(mode.size):
        raise Refusal("full", "the fleets do not fit in this universe")


def _report(series: Series, outcomes: list[Outcome], wall_seconds: float) -> Report:
    sides = range(len(series.entrants))
    wins = [sum(outcome.winner == side for outcome in outcomes) for side in sides]
    tracebacks = [[outcome.faults[side] for outcome in outcomes if side in outcome.faults] for side in sides]
    return Report(
        bots=_names(series),
        games=len(outcomes),
        wins=wins,
        draws=len(outcomes) - sum(wins),
        timeouts=sum(outcome.timed_out for outcome in outcomes),
        first_wins=sum(outcome.winner == outcome.first for outcome in outcomes),
        faults=list(map(len, tracebacks)),
        game_seconds=round(sum(outcome.seconds for outcome in outcomes), 1),
        wall_seconds=round(wall_seconds, 3),
        intervals=[wilson_interval(won, len(outcomes)) for won in wins],
        tracebacks=[found[0] if found else None for found in tracebacks],
    )
