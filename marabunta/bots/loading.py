"""Finding a bot from a house bot's name, a file, a folder or a class, and giving it its parameters."""

import json
import linecache
import traceback
from collections.abc import Mapping
from functools import lru_cache
from importlib.util import decode_source
from os import PathLike, fspath
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any, NamedTuple

import msgspec

from marabunta.bots.bot import Bot
from marabunta.bots.house import HOUSE_BOTS
from marabunta.bots.manifest import MANIFEST, FleetWish, Manifest, parse_manifest
from marabunta.bots.own_modules import OwnModules
from marabunta.bots.watchdog import quits_debugger
from marabunta.protocol.codec import describe
from marabunta.protocol.values import HOUSE_PREFIX, Refusal

KIT_FILE = "bot.py"


class Entrant(NamedTuple):
    """A bot in a form that can travel to another process or machine."""

    name: str
    path: str | None = None
    """A kit bot's file."""
    source: bytes = b""
    home: str | None = None
    """The folder, for a bot that was given as one."""
    manifest: Manifest = Manifest()
    kind: type[Bot] | None = None
    params: str = "{}"
    """A JSON object."""

    @property
    def folder(self) -> Path:
        return Path(self.home) if self.home else Path(self.path).parent if self.path else Path.cwd()

    @property
    def mode(self) -> str | None:
        return self.manifest.mode

    @property
    def is_program(self) -> bool:
        return self.manifest.run is not None

    @property
    def is_house(self) -> bool:
        return not (self.path or self.home or self.kind)

    def given(self, /, **params: Any) -> "Entrant":
        """A copy with these parameters too."""
        return self._replace(params=json.dumps(json.loads(self.params) | params, default=lambda value: value.tolist()))


AnyBot = Entrant | type[Bot] | str | PathLike[str]


def entrant(bot: AnyBot, /, **params: Any) -> Entrant:
    """It runs none of the bot's code."""
    if isinstance(bot, type):
        bot = Entrant(bot.__name__, kind=bot)
    elif not isinstance(bot, Entrant):
        bot = _find(bot)
    return bot.given(**params) if params else bot


def bot_class(entrant: Entrant) -> type[Bot]:
    """For a process that plays one bot. Its own modules stay importable."""
    return load(entrant)[0]


def load(entrant: Entrant) -> tuple[type[Bot], OwnModules | None]:
    """A kit bot's class: for a file, the last subclass of `Bot` that it defines. Each load has its own modules."""
    if entrant.path is None:
        return _configured(entrant.kind or HOUSE_BOTS[entrant.name], entrant), None
    module = ModuleType(f"marabunta_entrant_{entrant.name}")
    module.__file__ = entrant.path
    modules = OwnModules(Path(entrant.path).parent, {module.__name__: module})
    try:
        with modules:
            exec(_compiled(entrant.path, entrant.source), module.__dict__)
        return _configured(_last_bot(module), entrant), modules
    except BaseException as fault:
        modules.put_away()
        if isinstance(fault, Refusal) or not isinstance(fault, Exception | SystemExit) or quits_debugger(fault):
            raise
        frames = [frame for frame in traceback.extract_tb(fault.__traceback__) if frame.filename == entrant.path]
        line = f", line {frames[-1].lineno}" if frames else ""
        raise Refusal("broken_bot", f"{entrant.path}{line}: {type(fault).__name__}: {fault}") from fault


def _find(bot: str | PathLike[str]) -> Entrant:
    if isinstance(bot, str) and (name := bot.removeprefix(HOUSE_PREFIX)) in HOUSE_BOTS:
        return Entrant(name)
    path = Path(bot)
    try:
        if path.name == MANIFEST and path.is_file():
            return _in_folder(path.parent)
        if fspath(bot) and path.is_dir():
            return _in_folder(path)
        if path.is_file():
            if path.suffix.lower() != ".py" and (path.parent / MANIFEST).is_file():
                raise Refusal("unknown_bot", f"{bot} is not a Python file: name its folder, {path.parent}")
            return Entrant(path.stem, str(path.resolve()), path.read_bytes())
    except OSError as error:
        raise Refusal("unknown_bot", f"{error.filename}: {error.strerror}") from None
    raise Refusal("unknown_bot", f"{bot} is neither a file nor a house bot ({', '.join(HOUSE_BOTS)}), nor a folder")


def _in_folder(given: Path) -> Entrant:
    folder, described = given.resolve(), given / MANIFEST
    manifest = parse_manifest(described.read_bytes(), str(described)) if described.exists() else Manifest()
    if manifest.run:
        return Entrant(folder.name, home=str(folder), manifest=manifest)
    files = [file.name for file in folder.glob("*.py") if not file.name.startswith(".")]
    file = (folder / (manifest.kit or (files[0] if len(files) == 1 else KIT_FILE))).resolve()
    if not (file.is_relative_to(folder) and file.is_file()):
        if manifest.kit:
            raise Refusal("unknown_bot", f"{described}: kit: the folder has no file {manifest.kit}")
        raise Refusal("unknown_bot", f"{given} needs a {MANIFEST} with a `run` command, or a kit bot in {KIT_FILE}")
    return Entrant(folder.name, str(file), file.read_bytes(), str(folder), manifest)


@lru_cache(maxsize=64)
def _compiled(path: str, source: bytes) -> CodeType:
    code = compile(source, path, "exec")
    # A worker on another machine has no such file, and tracebacks should still show its lines.
    linecache.cache[path] = (0, None, decode_source(source).splitlines(True), path)
    return code


def _last_bot(module: ModuleType) -> type[Bot]:
    for value in reversed(vars(module).values()):
        if isinstance(value, type) and issubclass(value, Bot) and value.__module__ == module.__name__:
            return value
    raise Refusal("unknown_bot", f"{module.__file__} defines no subclass of marabunta.bots.Bot")


def _configured(bot: type[Bot], entrant: Entrant) -> type[Bot]:
    """Parameters are class attributes, set in a subclass."""
    settings = {name: _checked(bot, name, value, entrant) for name, value in json.loads(entrant.params).items()}
    if entrant.manifest.fleet:
        settings = {"fleet": entrant.manifest.fleet} | settings
    if "fleet" in settings:  # It outranks the class's own way of choosing one.
        settings["fleet_for"] = vars(Bot)["fleet_for"]
    if settings:
        bot = type(bot.__name__, (bot,), settings)
    try:
        msgspec.convert(bot.fleet, FleetWish)
    except msgspec.ValidationError as error:
        form = "fleet is a list of (H, A, S, R), each from 0 to 9"
        raise Refusal(
            "invalid_fleet", f"{entrant.path or entrant.name}: {form}, but fleet{describe(error)[1:]}"
        ) from None
    return bot


def _checked(bot: type[Bot], name: str, value: Any, entrant: Entrant) -> Any:
    defaults = _parameters(bot)
    if name not in defaults:
        known = ", ".join(sorted(defaults))
        raise Refusal("unknown_param", f"{entrant.name} has no class attribute {name} to set; it has {known}")
    default = defaults[name]
    if name == "fleet":
        shape: Any = list[tuple[Any, ...]]
    elif type(default) is str:
        return value if isinstance(value, str) else json.dumps(value)
    else:
        shape = {bool: bool, int: int | float, float: float, tuple: tuple, list: list}.get(type(default), Any)
    try:
        return msgspec.convert(value, shape, strict=False)
    except msgspec.ValidationError:
        raise Refusal("invalid_param", f"{entrant.name}'s {name} is like {default!r}, and can't be {value!r}") from None


def _parameters(bot: type[Bot]) -> Mapping[str, Any]:
    values = {name: getattr(bot, name) for name in dir(bot) if not name.startswith("_")}
    return {name: value for name, value in values.items() if not (callable(value) or hasattr(value, "__get__"))}
