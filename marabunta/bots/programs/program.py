"""One match's conversation with a program: messages to its standard input, and a `tick.done` back for each `tick`."""

from collections.abc import Callable, Iterable
from pathlib import Path
from time import monotonic
from typing import Any, NamedTuple

import msgspec

from marabunta.bots.loading import Entrant
from marabunta.bots.programs.pipes import OUT
from marabunta.bots.programs.process import (
    GLANCE_SECONDS,
    KEPT_LOG,
    BotFailed,
    Launcher,
    ProcessTree,
    ending,
    launch_here,
)
from marabunta.bots.session import to_wire
from marabunta.protocol.codec import InvalidJson, decode, encode
from marabunta.protocol.lockstep import LONGEST_LOG, MOST_DRAWINGS, Drawing, Tick, TickDone
from marabunta.protocol.values import Fleet, InvalidMessage
from marabunta.rules.fleet import default_fleet, trimmed_fleet
from marabunta.rules.numbers import Rules, as_table

MOST_BYTES_A_TICK = 2**20
MOST_LOG_BYTES = 64 * 2**20
START_SECONDS = 5
"""What a program's first answer may take beyond any other."""
EXIT_SECONDS = 0.25
PYTHON_VARIABLES = {"PYTHONUNBUFFERED": "1", "PYTHONUTF8": "1", "PYTHONHASHSEED": "0"}
"""A Python program's answers then leave at once, its log reads the same anywhere, and its sets keep one order."""
KIT_HOST = "marabunta.bots.programs.kit_host"


class Debugging(NamedTuple):
    """No time limit, and the folder's `debug` command if it has one."""

    break_at: int | None = None


class _Answer(TickDone, tag="tick.done"):
    """Notes beyond their limits are cut short, and don't lose the game."""

    log: str = ""
    draw: list[Drawing] = []


class _Typed(msgspec.Struct):
    type: Any = None


class _KitFleet(msgspec.Struct):
    fleet: list[tuple[int, int, int, int]]


_answers, _types, _kit_fleets = (msgspec.json.Decoder(shape) for shape in (_Answer, _Typed, _KitFleet))
_encode_lines = msgspec.json.Encoder().encode_lines


def declared_fleet(entrant: Entrant, rules: Rules) -> Fleet | None:
    """None for a kit bot that must be asked."""
    if entrant.manifest.fleet:
        return trimmed_fleet(entrant.manifest.fleet, rules)
    return default_fleet(rules) if entrant.manifest.run else None


class Program:
    """Its methods block, and raise `BotFailed`."""

    def __init__(
        self,
        entrant: Entrant,
        launch: Launcher = launch_here,
        on_log: Callable[[str], object] | None = None,
        debugging: Debugging | None = None,
        clock: Callable[[], float] = monotonic,
    ) -> None:
        self._entrant, self._on_log, self._debugging, self._clock = entrant, on_log, debugging, clock
        self._unended = [b"", b""]
        self._answers: list[bytes] = []
        self._kept, self._fresh = bytearray(), bytearray()
        """The end of the log, and the start of what was logged since the last answer."""
        self._marker = b'"tick.done"'
        self._printed = self._logged = 0
        self._open_streams, self._silent = 2, False
        self._start_seconds: float = START_SECONDS
        self.spent = 0.0
        """How long the last answer took, less the time allowed for starting."""
        manifest = entrant.manifest
        variables = PYTHON_VARIABLES | {"MARABUNTA_PARAMS": entrant.params}
        if debugging and debugging.break_at is not None:
            variables["MARABUNTA_BREAK_AT"] = str(debugging.break_at)
        command = (debugging and manifest.debug) or manifest.run
        if not command:
            file = Path(entrant.path).relative_to(entrant.folder).as_posix() if entrant.path else entrant.name
            command = ("python", "-P", "-m", KIT_HOST, f"./{file}" if entrant.path else file)
        self._process = ProcessTree(command, entrant.folder, variables, launch)
        self._pipes = self._process.pipes

    @property
    def log(self) -> str:
        return self._kept[-KEPT_LOG:].decode(errors="replace")

    def fleet_for(self, rules: Rules, seconds: float) -> Fleet:
        if fleet := declared_fleet(self._entrant, rules):
            return fleet
        self._pipes.write(encode({"type": "fleet", "rules": as_table(rules)}) + b"\n")
        self._marker = b'"fleet"'
        chosen: _KitFleet = self._await(_kit_fleets, "fleet", "with its fleet", seconds)
        self._marker = b'"tick.done"'
        return chosen.fleet

    def tell(self, messages: Iterable[object]) -> None:
        self._pipes.write(_encode_lines(messages))

    def answer(self, tick: Tick, seconds: float) -> TickDone:
        """To a tick that it was told. What it printed meanwhile joins the answer's log."""
        done: _Answer = self._await(_answers, "tick.done", f"tick {tick.tick}", seconds)
        if done.tick != tick.tick:
            raise self.failure(f"it answered tick {tick.tick} with a tick.done for tick {done.tick}")
        if done.commands:
            try:
                to_wire(TickDone(done.tick, done.commands))
            except InvalidMessage as fault:
                raise self.failure(f"it answered tick {tick.tick} with nonsense ({fault})") from None
        if self._fresh:
            self._read(0)  # Standard error may have been written to while standard output was being read.
        if done.log:
            self._keep(done.log.encode())
        log, self._fresh = self._fresh[:-1].decode(errors="replace"), bytearray()
        return TickDone(done.tick, done.commands, log[:LONGEST_LOG], done.draw[:MOST_DRAWINGS])

    def failure(self, cause: str, timed_out: bool = False) -> BotFailed:
        self._process.kill()
        for stream, text in enumerate(self._unended):
            if text:
                self._unended[stream] = b""
                self._keep(text[:KEPT_LOG])
        return BotFailed(cause, self.log, timed_out)

    def finish(self) -> None:
        """End its input, and give it a moment to exit by itself."""
        self._pipes.end_input()
        self._read_to_the_end()

    def kill(self) -> None:
        """From any thread."""
        self._process.kill()

    def close(self) -> None:
        self._process.close()

    def _await(self, decoder: msgspec.json.Decoder[Any], kind: str, question: str, seconds: float) -> Any:
        began = now = self._clock()
        grace, self._printed = self._start_seconds, 0
        while True:
            while self._answers:
                line = self._answers.pop(0)
                try:
                    answer = decode(line, decoder)
                except (InvalidJson, InvalidMessage) as fault:
                    self._keep(line)
                    if _is_a(kind, line):
                        raise self.failure(f"it answered {question} with nonsense ({fault})") from None
                else:
                    self.spent, self._start_seconds = max(now - began - grace, 0), 0
                    return answer
            if self._printed > MOST_BYTES_A_TICK or self._logged > MOST_LOG_BYTES:
                limits = f"{MOST_BYTES_A_TICK >> 20} MiB a tick, or {MOST_LOG_BYTES >> 20} MiB a match"
                raise self.failure(f"it flooded its output before it answered {question} (the limit is {limits})")
            if self._silent:
                code = self._process.exit_code(EXIT_SECONDS)
                self._read_to_the_end()
                end = "closed its standard output" if code is None else ending(code)
                raise self.failure(f"it {end} before it answered {question}")
            if now - began > seconds + grace and not self._debugging:
                cause = f"it ran out of time, and had not answered {question} after {now - began:.1f} s"
                raise self.failure(f"{cause} (is its standard output flushed?)" if grace else cause, timed_out=True)
            if not self._read(GLANCE_SECONDS) and self._process.exit_code() is not None:
                self._silent = not self._read(0)
            now = self._clock()

    def _read(self, seconds: float) -> bool:
        output = self._pipes.read(seconds)
        for stream, piece in output:
            self._printed += len(piece)
            if not piece:
                self._open_streams -= 1
                self._silent |= stream == OUT
            # The end of a stream ends its last line.
            *lines, self._unended[stream] = (self._unended[stream] + (piece or b"\n")).split(b"\n")
            for line in lines:
                if stream == OUT and self._marker in line and (text := line.lstrip(b"\xef\xbb\xbf \t"))[:1] == b"{":
                    self._answers.append(text)
                elif line or piece:
                    self._keep(line)
        return bool(output)

    def _read_to_the_end(self) -> None:
        deadline, self._printed = monotonic() + EXIT_SECONDS, 0
        while self._open_streams and self._printed < MOST_BYTES_A_TICK and (left := deadline - monotonic()) > 0:
            self._read(left)

    def _keep(self, line: bytes) -> None:
        line = line.removesuffix(b"\r")
        self._logged += len(line) + 1
        self._kept += line + b"\n"
        if len(self._fresh) < 4 * LONGEST_LOG:
            self._fresh += line + b"\n"
        if len(self._kept) > 2 * KEPT_LOG:
            del self._kept[:-KEPT_LOG]
        if self._on_log:
            self._on_log(line.decode(errors="replace"))


def _is_a(kind: str, line: bytes) -> bool:
    """Whether a line that names this type was meant as one. A log line may be JSON that mentions it."""
    try:
        return bool(decode(line, _types).type == kind)
    except (InvalidJson, InvalidMessage):
        return True
