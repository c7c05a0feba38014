"""Finding a bot's class from a house bot's name or from a file."""

import linecache
import sys
import traceback
from functools import lru_cache
from importlib.util import decode_source
from pathlib import Path
from types import ModuleType
from typing import NamedTuple

import msgspec

from marabunta.bots.bot import Bot
from marabunta.bots.house import HOUSE_BOTS
from marabunta.protocol.codec import describe
from marabunta.protocol.values import HOUSE_PREFIX, Refusal
from marabunta.rules.numbers import Stat


class Entrant(NamedTuple):
    """A bot in a form that can travel to another process or machine."""

    name: str
    path: str | None = None
    source: bytes = b""


def entrant(name_or_file: str) -> Entrant:
    if (name := name_or_file.removeprefix(HOUSE_PREFIX)) in HOUSE_BOTS:
        return Entrant(name)
    path = Path(name_or_file)
    if not path.is_file():
        raise Refusal("unknown_bot", f"{name_or_file} is neither a file nor a house bot ({', '.join(HOUSE_BOTS)})")
    try:
        return Entrant(path.stem, str(path.resolve()), path.read_bytes())
    except OSError as error:
        raise Refusal("unknown_bot", f"{name_or_file}: {error.strerror}") from None


@lru_cache(maxsize=64)
def bot_class(entrant: Entrant) -> type[Bot]:
    """For a file: the last subclass of `Bot` that it defines."""
    if entrant.path is None:
        return HOUSE_BOTS[entrant.name]
    module = ModuleType(f"marabunta_entrant_{entrant.name}")
    module.__file__ = entrant.path
    sys.modules[module.__name__] = module
    sys.path.append(str(Path(entrant.path).parent))  # As for a script, so that it can import its neighbours.
    try:
        code = compile(entrant.source, entrant.path, "exec")
        # A worker on another machine has no such file, and tracebacks should still show its lines.
        linecache.cache[entrant.path] = (0, None, decode_source(entrant.source).splitlines(True), entrant.path)
        exec(code, module.__dict__)
    except Exception as fault:
        frames = [frame for frame in traceback.extract_tb(fault.__traceback__) if frame.filename == entrant.path]
        line = f", line {frames[-1].lineno}" if frames else ""
        raise Refusal("broken_bot", f"{entrant.path}{line}: {type(fault).__name__}: {fault}") from fault
    for value in reversed(vars(module).values()):
        if isinstance(value, type) and issubclass(value, Bot) and value.__module__ == module.__name__:
            _check_fleet(value, entrant.path)
            return value
    raise Refusal("unknown_bot", f"{entrant.path} defines no subclass of marabunta.bots.Bot")


def _check_fleet(bot: type[Bot], path: str) -> None:
    try:
        msgspec.convert(bot.fleet, list[tuple[Stat, Stat, Stat, Stat]])
    except msgspec.ValidationError as error:
        form = "fleet is a list of (H, A, S, R), each from 0 to 9"
        raise Refusal("invalid_fleet", f"{path}: {form}, but fleet{describe(error)[1:]}") from None
