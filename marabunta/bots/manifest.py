"""`bot.toml`: how a folder's bot is built and started."""

import tomllib
from typing import Annotated

import msgspec
from msgspec import Meta, Struct

from marabunta.protocol.codec import describe
from marabunta.protocol.values import Refusal, Word
from marabunta.rules.numbers import Stat

MANIFEST = "bot.toml"
LARGEST_MANIFEST = 65_536
Argv = Annotated[tuple[Annotated[str, Meta(pattern=r"\A[^\x00]*\Z")], ...], Meta(min_length=1)]
FleetWish = tuple[tuple[Stat, Stat, Stat, Stat], ...]


class Manifest(Struct, frozen=True, forbid_unknown_fields=True):
    run: Argv | None = None
    """Left out for a kit bot."""
    build: Argv | None = None
    debug: Argv | None = None
    """What `--debug` starts instead of `run`."""
    kit: Word | None = None
    """A kit bot's file, if it is neither `bot.py` nor the folder's only Python file."""
    fleet: FleetWish = ()
    mode: Word | None = None

    def __post_init__(self) -> None:
        if self.run and self.kit:
            raise ValueError("$.kit: a folder holds a kit bot or has a `run`, not both")


def parse_manifest(content: bytes, name: str = MANIFEST) -> Manifest:
    try:
        if len(content) > LARGEST_MANIFEST:
            raise ValueError(f"it is longer than {LARGEST_MANIFEST} bytes")
        return msgspec.convert(tomllib.loads(content.decode("utf-8-sig")), Manifest)
    except msgspec.ValidationError as error:
        fault = describe(error).removeprefix("$").removeprefix(".").removeprefix(": ")
        if fault.startswith(("run", "build", "debug")):
            fault += '; write a command as a list of words, such as ["node", "bot.mjs"]'
    except UnicodeDecodeError:
        fault = "this is not UTF-8 text; save it as UTF-8"
    except RecursionError:
        fault = "nested too deeply"
    except ValueError as error:
        fault = str(error)
    raise Refusal("invalid_manifest", f"{name}: {fault}")
