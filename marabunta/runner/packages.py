"""From a version's zip to the tar that its sandboxes start from. Builds run in a sandbox too, and are cached."""

import io
import os
import tarfile
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, NamedTuple

from platformdirs import user_cache_path

from marabunta.bots.loading import Entrant
from marabunta.bots.programs.process import BotFailed, build
from marabunta.contest.ladder.intake import entrant_of
from marabunta.contest.ladder.settings import MEGABYTE, SandboxLimits
from marabunta.runner.sandbox import Sandbox, UnusableBuild
from marabunta.runner.system_view import SystemView
from marabunta.store.submissions import Files, digest_of, stored_files

CACHE_BYTES = 2000 * MEGABYTE
BUILT_SHARE = 0.25
"""Of a build's scratch folder, what the bot's own folder may hold at the end. Every game copies it into memory."""


class Package(NamedTuple):
    entrant: Entrant
    tar: Path
    build_log: str = ""


def prepare(code: bytes, view: SystemView, limits: SandboxLimits, afresh: bool = False) -> Package:
    """A build that fails is a `BotFailed`."""
    files, path = stored_files(code), _cache() / f"{digest_of(code)}.tar"
    entrant = entrant_of(files)
    if not afresh:
        with suppress(FileNotFoundError):
            os.utime(path)
            return Package(entrant, path)
    _make_room()
    with _replacing(path) as built:
        if not entrant.manifest.build:
            _write_tar(files, built)
            return Package(entrant, path)
        with source_tar(files) as source, Sandbox(view, source, limits) as sandbox:
            return Package(entrant, path, _build(entrant, sandbox, limits, built))


@contextmanager
def source_tar(files: Files) -> Iterator[Path]:
    with _draft() as file:
        _write_tar(files, file)
        file.flush()
        yield Path(file.name)


def _build(entrant: Entrant, sandbox: Sandbox, limits: SandboxLimits, built: IO[bytes]) -> str:
    try:
        log = build(entrant, sandbox.launch, limits.cpu_seconds, sandbox.clock)
    except BotFailed as fault:
        breach = sandbox.breach()
        raise BotFailed(f"the build was stopped: {breach}" if breach else fault.cause, fault.log) from None
    try:
        sandbox.save_folder(built, int(BUILT_SHARE * limits.scratch_megabytes * MEGABYTE))
    except UnusableBuild as fault:
        raise BotFailed(str(fault), log) from None
    return log


def _write_tar(files: Files, file: IO[bytes]) -> None:
    with tarfile.open(fileobj=file, mode="w") as archive:
        for path, content in files.items():
            entry = tarfile.TarInfo(path)
            entry.size, entry.mode = len(content), 0o755
            archive.addfile(entry, io.BytesIO(content))


def _cache() -> Path:
    folder = Path(os.environ.get("CACHE_DIRECTORY") or user_cache_path("marabunta")) / "packages"
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    return folder


@contextmanager
def _draft() -> Iterator[IO[bytes]]:
    with tempfile.NamedTemporaryFile(dir=_cache(), suffix=".draft", delete=False) as file:
        try:
            os.fchmod(file.fileno(), 0o644)  # For the sandbox's user. The folder keeps everyone else out.
            yield file
        finally:
            Path(file.name).unlink(missing_ok=True)


@contextmanager
def _replacing(path: Path) -> Iterator[IO[bytes]]:
    """Other games may be reading the old file, or building the same one."""
    with _draft() as file:
        yield file
        file.flush()
        os.fsync(file.fileno())
        Path(file.name).replace(path)


def _make_room() -> None:
    """Delete the packages that have gone unused for longest."""
    room = CACHE_BYTES
    with suppress(FileNotFoundError):  # Another game is at it too.
        for path in sorted(_cache().iterdir(), key=lambda path: -path.stat().st_mtime):
            if (room := room - path.stat().st_size) < 0:
                path.unlink()
