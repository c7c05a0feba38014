"""One game, from the start of its bots to its result, its replay, and what each side has to say for itself."""

import gc
import gzip
import math
import random
import time
import traceback
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from functools import partial
from typing import Any, NamedTuple

from marabunta.bots.loading import Entrant, bot_class
from marabunta.bots.programs.process import KEPT_LOG, BotFailed, Launcher, launch_here
from marabunta.bots.programs.program import Debugging, Program
from marabunta.bots.seated import SeatedBot
from marabunta.bots.session import Playable
from marabunta.bots.simulator.entered import FailedBot, TimedProgram, WatchedBot
from marabunta.bots.watchdog import Watchdog, quits_debugger
from marabunta.match.engine import Match, Unsaved
from marabunta.match.modes import Mode
from marabunta.match.record import WHOLE_FLEET, MatchRecord, Seat
from marabunta.match.virtual_clock import VirtualClock
from marabunta.protocol.lockstep import Tick, TickDone
from marabunta.protocol.snapshots import MatchKind, Result
from marabunta.protocol.values import Fleet, Refusal
from marabunta.rules.fleet import checked_fleet
from marabunta.store.notes import NoteTaker
from marabunta.store.replays import Recorder

RARE_COLLECTIONS = 30_000
"""A game makes many small tuples and few cycles: at its usual pace, the collector takes a tenth of the time."""
LEAST_BANK_SECONDS = 1
"""A server with no bank only stops waiting. Here an empty one loses the game, which no hiccup should."""


class Contender(NamedTuple):
    name: str
    entrant: Entrant
    launch: Launcher | None = None
    """With one, even a kit bot runs in a process of its own."""
    latency_ms: float = 0
    """There and back."""
    clock: Callable[[], float] = time.monotonic
    """What a program's time is measured by."""
    debugged: bool = True
    """Whether `Terms.debugging` is for this one."""


class Terms(NamedTuple):
    keep: bool = True
    """Record the replay and the notes."""
    bank_seconds: float | None = None
    """In place of the mode's, for the real time that bots take."""
    think_seconds: float | None = None
    """A limit on a program's time in the whole game."""
    on_log: Callable[[str, str], object] | None = None
    """Told each player's name and log line."""
    debugging: Debugging | None = None


class Side:
    def __init__(self) -> None:
        self.seats: list[Seat] = []
        self.log = ""
        self.note_lines = b""
        self.failure: str | None = None
        """Why it lost by its own fault."""
        self.timed_out = False
        self.details = ""
        """The failure, with a traceback or the last log lines."""

    @property
    def notes(self) -> bytes:
        return _zipped(self.note_lines)


class PlayedGame(NamedTuple):
    result: Result
    winner: int | None
    """An index into `sides`, as is `first`. A side that failed never wins."""
    first: int
    """Who had the first seat or, by turns, the first turn."""
    seconds: float
    sides: list[Side]
    feed_lines: bytes

    @property
    def replay(self) -> bytes:
        return _zipped(self.feed_lines)

    @property
    def replay_with_notes(self) -> bytes:
        return _zipped(b"".join([self.feed_lines, *(side.note_lines for side in self.sides)]))


def play(
    mode: Mode, seed: int, players: Sequence[Contender], match_id: str, kind: MatchKind = "exhibition", **terms: Any
) -> PlayedGame:
    """The players are in seat order. Where teams have several seats, a player fills all of one team's."""
    seats = mode.seats if mode.teams else len(players)
    with Sitting(MatchRecord(match_id, mode, kind, seed, seats, opened_at=0), Terms(**terms)) as sitting:
        sides = [Side() for _ in players]
        for place in range(seats):
            copy, number = divmod(place, len(players))
            player = players[number]
            sitting.enter(
                player._replace(name=f"{player.name}.{copy + 1}", debugged=False) if copy else player, sides[number]
            )
        return sitting.play(sides)


class Sitting(ExitStack):
    """A match and its bots. Leaving the `with` ends every process that they started."""

    def __init__(self, record: MatchRecord, terms: Terms) -> None:
        super().__init__()
        self._record, self._terms, self._clock = record, terms, VirtualClock()
        self.match = Match(record, self._clock, Unsaved())
        self._bank_seconds = (
            math.inf if terms.debugging else terms.bank_seconds or max(record.mode.bank_seconds, LEAST_BANK_SECONDS)
        )
        self._watchdog: Watchdog | None = None
        self._programs: list[tuple[Side, Program]] = []
        self._launched_names: set[str] = set()
        self._bots: list[SeatedBot] = []
        self._recorder, self._notes = Recorder(record), NoteTaker(record)
        if terms.keep:
            self.match.record_to(self._recorder)
        if terms.keep or terms.on_log:
            self.match.on_answer = self._note
        if 0 < (usual := gc.get_threshold())[0] < RARE_COLLECTIONS:
            gc.set_threshold(RARE_COLLECTIONS)
            self.callback(gc.set_threshold, *usual)
        random.seed(f"bots/{record.seed}")  # For bots that use the module rather than their own `random`.

    def enter(self, player: Contender, side: Side, fleet: Fleet | None = None) -> Seat:
        """With a `fleet`, the bot flies that one, and not its own."""
        rules, entrant = self._record.mode.rules, player.entrant
        launched = bool(player.launch) or entrant.is_program
        bot: Playable
        try:
            bot = self._launched(player, side) if launched else self._loaded(player)
        except BotFailed as fault:
            bot = FailedBot(fault)
        try:
            fleet = checked_fleet(fleet or bot.fleet_for(rules), rules)
        except (Exception, SystemExit) as fault:
            if quits_debugger(fault):
                raise
            bot = FailedBot(BotFailed(f"its fleet is refused: {fault}") if isinstance(fault, Refusal) else fault)
            fleet = bot.fleet_for(rules)
        seat = Seat(player.name, list(fleet), house=entrant.name if entrant.is_house else None, bot=True)
        self.seat(bot, seat, side, player.latency_ms)
        return seat

    def seat(self, bot: Playable, seat: Seat, side: Side, latency_ms: float = 0) -> None:
        seated = SeatedBot(bot, self.match, seat, lambda fault: self._failed(side, fault), latency_ms)
        self.match.join(seat, {WHOLE_FLEET: seated})
        self._bots.append(seated)
        side.seats.append(seat)

    def play(self, sides: list[Side]) -> PlayedGame:
        match, record, run_next = self.match, self._record, self._clock.run_next
        match.start()
        while not match.over and run_next():
            pass
        seconds, result = self._clock.seconds(), record.result
        if not result or result.ending == "failed":
            raise RuntimeError(f"{record.id} met a fault in the engine")
        for bot in self._bots:
            bot.hear_the_rest()
        notes = self._notes.take()
        for side in sides:
            side.note_lines = b"".join(notes.get(seat.name, b"") for seat in side.seats)
        for side, program in self._programs:
            side.log = (side.log + program.log)[-KEPT_LOG:]

        rank_of = {team.name: team.rank for team in result.teams}
        ranks = {number: rank_of[side.seats[0].team] for number, side in enumerate(sides) if not side.failure}
        best = [number for number, rank in ranks.items() if rank == min(ranks.values())]
        opener = record.seat(record.turns.order[0]) if record.turns else record.seats[0]
        first = next(number for number, side in enumerate(sides) if opener in side.seats)
        return PlayedGame(result, best[0] if len(best) == 1 else None, first, seconds, sides, self._recorder.take())

    def _note(self, seat: Seat, ms: int, tick: Tick | None, done: TickDone | None) -> None:
        if self._terms.keep:
            self._notes(seat, ms, tick, done)
        if self._terms.on_log and done and seat.name not in self._launched_names:  # A program's log comes as it prints.
            for line in done.log.splitlines():
                self._terms.on_log(seat.name, line)

    def _loaded(self, player: Contender) -> Playable:
        entrant, debugging = player.entrant, self._terms.debugging if player.debugged else None
        if entrant.is_house and not debugging:
            return bot_class(entrant)
        self._watchdog = self._watchdog or self.enter_context(Watchdog())
        bot = WatchedBot(entrant, self._watchdog, self._bank_seconds, debugging and debugging.break_at)
        self.callback(bot.close)
        return bot

    def _launched(self, player: Contender, side: Side) -> Playable:
        mode, terms = self._record.mode, self._terms
        if mode.turn_based:
            raise Refusal("invalid_mode", f"{player.name} is a program, and {mode.name} is played by turns")
        on_log = terms.on_log and partial(terms.on_log, player.name)
        debugging = terms.debugging if player.debugged else None
        program = Program(player.entrant, player.launch or launch_here, on_log, debugging, player.clock)
        self.callback(program.close)
        self._programs.append((side, program))
        self._launched_names.add(player.name)
        return TimedProgram(program, mode.rules.tick_ms / 1000, self._bank_seconds, terms.think_seconds or math.inf)

    def _failed(self, side: Side, fault: BaseException) -> None:
        if side.failure or self._record.result:
            return
        if isinstance(fault, BotFailed):
            side.failure, side.timed_out, side.details = fault.cause, fault.timed_out, str(fault)
        else:
            side.failure = f"it raised {type(fault).__name__}: {fault}"
            side.details = "".join(traceback.format_exception(fault)).rstrip()


def _zipped(lines: bytes) -> bytes:
    return gzip.compress(lines, 3, mtime=0)
