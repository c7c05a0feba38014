"""The settings file. Whatever is unknown or wrong is a `StoreError` with the file, the key and the reason."""

import re
import tomllib
from pathlib import Path
from typing import Annotated, Any

import msgspec
from msgspec import Meta, Struct, field

from marabunta.contest.ladder.settings import LadderSettings
from marabunta.lobby.limits import Limits
from marabunta.match.modes import Mode, build_modes
from marabunta.protocol.codec import describe
from marabunta.protocol.values import InvalidMessage
from marabunta.rules.numbers import Rules
from marabunta.store.files import StoreError, read_text

DEFAULT_LISTEN = "tcp:8080:interface=127.0.0.1"


class Server(Struct, forbid_unknown_fields=True):
    listen: str | Annotated[list[str], Meta(min_length=1)] = DEFAULT_LISTEN
    state_dir: str | None = None
    need_keys: bool | None = None
    """Left out, keys are needed from the first time that a team has one."""
    allowed_origins: list[str] = []
    """With keys off: the pages of other sites that may connect. "null" is a local file, and "*" is any."""
    assists: bool = True
    sparring: bool = False
    house_rooms: bool = True
    council_minute: Annotated[int, Meta(ge=0, le=59)] | bool = 42
    no_show_seconds: Annotated[float, Meta(gt=0, le=86_400)] = 120
    practice_replay_megabytes: Annotated[float, Meta(ge=0, le=1e9)] = 1000

    def __post_init__(self) -> None:
        if self.council_minute is True:
            raise ValueError("$.council_minute: must be a minute, or false for no council")


class Settings(Struct, forbid_unknown_fields=True):
    server: Server = field(default_factory=Server)
    limits: Limits = field(default_factory=Limits)
    ladder: LadderSettings = field(default_factory=LadderSettings)
    rules: Rules = field(default_factory=Rules)
    modes: dict[str, dict[str, Any]] = {}

    @property
    def endpoints(self) -> list[str]:
        listen = self.server.listen
        return [listen] if isinstance(listen, str) else listen

    def built_modes(self) -> dict[str, Mode]:
        return build_modes(self.rules, self.modes)


def load_settings(path: Path | None) -> Settings:
    if path is None:
        return Settings()
    try:
        settings = msgspec.convert(tomllib.loads(read_text(path)), Settings)
        settings.ladder.built_mode(settings.built_modes())
    except (msgspec.ValidationError, InvalidMessage) as error:
        fault = describe(error) if isinstance(error, msgspec.ValidationError) else str(error)
        fault = re.sub(r": Object contains unknown field `(.*)`", r".\1: there is no such setting", fault)
        raise StoreError(f"{path}: {fault.removeprefix('$.')}") from None
    except ValueError as error:
        raise StoreError(f"{path}: {error}") from None
    except RecursionError:
        raise StoreError(f"{path}: nested too deeply") from None
    if settings.server.state_dir:
        settings.server.state_dir = str(path.parent / Path(settings.server.state_dir).expanduser())
    return settings
