"""What a sandbox sees of the machine: its programs and libraries, this Python and the kit, all read-only."""

import os
import shutil
import site
import sys
from pathlib import Path
from typing import NamedTuple

import marabunta

SYSTEM = ["/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64"]
SETTINGS = ["alternatives", "ld.so.cache", "localtime", "ssl/openssl.cnf", "java*", "crypto-policies"]
"""What interpreters need of /etc."""
PYTHON_PARTS = ["bin", "lib", "lib64", "pyvenv.cfg"]
"""Not the whole of a prefix: an organiser may keep anything else there."""
LIBRARY_FOLDERS = ["site-packages", "dist-packages"]
KIT = Path(marabunta.__file__).parent
DEVICES = ["/dev/null", "/dev/random", "/dev/urandom"]
"""Not /dev/zero, which would give shared memory that can't be counted."""
SYSTEM_PATH = ["/usr/local/go/bin", "/usr/local/bin", "/usr/bin", "/bin"]
SCRATCH, BOT_FOLDER = "/tmp", "/tmp/bot"


class SystemView(NamedTuple):
    shared: tuple[str, ...] = ()
    """More folders to show, such as a compiler's. They, and each one's `bin`, join the PATH."""
    hidden: tuple[str, ...] = ()
    """What must not show even if it lies in a folder that does: the state folder, and the key's file."""

    @property
    def path(self) -> str:
        tools = [place for folder in self.shared for place in (f"{folder}/bin", folder)]
        return os.pathsep.join([str(Path(sys.executable).parent), *tools, *SYSTEM_PATH])

    def lacks(self, program: str) -> bool:
        """Whether it is a name to be found on the PATH, and is not there."""
        return "/" not in program and not shutil.which(program, path=self.path)

    def mounts(self, also_hidden: Path) -> list[str]:
        """Arguments for bubblewrap."""
        arguments, shown = [], self._shown()
        for folder in sorted({parent for path in shown for parent in path.parents[:-1]}):
            arguments += ["--dir", str(folder)]  # Left to itself, it would make them private.
        for path in shown:
            is_alias = path.is_symlink() and str(path) in SYSTEM
            arguments += ["--symlink", str(path.readlink())] if is_alias else ["--ro-bind", str(path)]
            arguments.append(str(path))
        for secret in [Path(name).resolve() for name in filter(os.path.exists, (*self.hidden, str(also_hidden)))]:
            for place in [path / secret.relative_to(path.resolve()) for path in shown if _holds(path, secret)]:
                cover = ["--tmpfs", str(place), "--remount-ro"] if secret.is_dir() else ["--ro-bind", "/dev/null"]
                arguments += [*cover, str(place)]
        for device in DEVICES:
            arguments += ["--dev-bind", device, device]
        links = {"fd": "/proc/self/fd", "shm": SCRATCH}
        links |= {name: f"/proc/self/fd/{fd}" for fd, name in enumerate(["stdin", "stdout", "stderr"])}
        for name, target in links.items():
            arguments += ["--symlink", target, f"/dev/{name}"]
        return ["--dir", "/dev", *arguments]

    def environment(self) -> dict[str, str]:
        return {
            "PATH": self.path,
            "HOME": SCRATCH,
            "LANG": "C.UTF-8",
            "PYTHONPATH": "" if KIT.parent.name in LIBRARY_FOLDERS else str(KIT.parent),  # For a clone.
            "PYTHONUSERBASE": site.getuserbase(),
            # Left alone, each of these starts a thread for each of the machine's cores.
            "GOMAXPROCS": "2",
            "OMP_NUM_THREADS": "1",
            "OPENBLAS_NUM_THREADS": "1",
        }

    def _shown(self) -> list[Path]:
        paths = [Path(name) for name in (*SYSTEM, *self.shared)]
        paths += [found for pattern in SETTINGS for found in Path("/etc").glob(pattern)]
        paths += [Path(prefix, part) for prefix in (sys.prefix, sys.base_prefix) for part in PYTHON_PARTS]
        paths += [KIT]
        paths += [Path(folder) for folder in sys.path if Path(folder).name in LIBRARY_FOLDERS]
        found = set(filter(os.path.exists, paths))
        return sorted(path for path in found if found.isdisjoint(path.parents))


def _holds(shown: Path, secret: Path) -> bool:
    return secret.is_relative_to(shown.resolve()) and not (shown.is_symlink() and str(shown) in SYSTEM)
