"""Keeps each bot's own modules apart, so that two bots in one process can both `import brain`."""

import sys
from functools import cached_property
from pathlib import Path
from threading import RLock
from types import ModuleType
from typing import ClassVar

_lock = RLock()


class OwnModules:
    """Within `with`, imports go as they would for a script in `folder` that had the process to itself.

    The modules stay in place afterwards, until another bot runs or `put_away` is called: most calls cost nothing.
    """

    _in_place: ClassVar["OwnModules | None"] = None

    def __init__(self, folder: Path, modules: dict[str, ModuleType]) -> None:
        self._folder, self._modules = folder, modules
        self._paths = [str(folder)]
        """It gains what the bot adds to `sys.path`."""
        self._hidden: dict[str, ModuleType] = {}
        self._outer_paths: list[str] = []
        self._outer_count, self._outer_names = 0, set[str]()

    def __enter__(self) -> None:
        _lock.acquire()
        if OwnModules._in_place is not self:
            if OwnModules._in_place:
                OwnModules._in_place.put_away()
            self._put_in_place()

    def __exit__(self, *_: object) -> None:
        _lock.release()

    def put_away(self) -> None:
        with _lock:
            if OwnModules._in_place is not self:
                return
            OwnModules._in_place = None
            if sys.path != self._paths + self._outer_paths:
                added = [path for path in sys.path if path not in self._outer_paths]
                self._paths = list(dict.fromkeys([*added, str(self._folder)]))
            if len(sys.modules) != self._outer_count + len(self._modules):
                self._claim_new_modules()
            for name in self._modules:
                sys.modules.pop(name, None)
            sys.modules.update(self._hidden)
            sys.path[:] = self._outer_paths

    @cached_property
    def _namesakes(self) -> set[str]:
        """What the calling script imported under names that the folder has too."""
        offered = {entry.stem for entry in self._folder.glob("*")} - {"__main__"}
        return {name for name in offered & sys.modules.keys() if not _is_library(sys.modules[name])}

    def _put_in_place(self) -> None:
        OwnModules._in_place = self
        roots = self._namesakes
        names = [name for name in list(sys.modules) if name.partition(".")[0] in roots] if roots else []
        self._hidden = {name: sys.modules.pop(name) for name in names}
        if len(sys.modules) != self._outer_count:
            self._outer_count, self._outer_names = len(sys.modules), set(sys.modules)
        self._outer_paths = sys.path.copy()
        sys.path[:0] = self._paths
        sys.modules.update(self._modules)

    def _claim_new_modules(self) -> None:
        homes = {Path(path).resolve() for path in self._paths}
        new = {name: module for name, module in list(sys.modules.items()) if name not in self._outer_names}
        roots = {name for name, module in new.items() if _home(module) in homes and not _is_library(module)}
        self._modules |= {name: module for name, module in new.items() if name.partition(".")[0] in roots}


def _home(module: ModuleType) -> Path | None:
    """The entry of `sys.path` that a top-level module was found in."""
    found = vars(module) if isinstance(module, ModuleType) else {}
    place = next(iter(found.get("__path__", ())), None) or found.get("__file__")
    return Path(place).parent.resolve() if place else None


def _is_library(module: ModuleType) -> bool:
    home = _home(module)
    if not home or module.__name__.partition(".")[0] in (*sys.stdlib_module_names, "marabunta"):
        return True
    return not {"site-packages", "dist-packages"}.isdisjoint(home.parts)
