"""From an upload to the zip that is kept. It reads `bot.toml`, and runs nothing."""

import json
import re
import tempfile
from pathlib import Path, PurePosixPath

from marabunta.bots.loading import Entrant, entrant
from marabunta.bots.manifest import MANIFEST, parse_manifest
from marabunta.protocol.ladder import SubmissionLimits
from marabunta.protocol.values import Refusal
from marabunta.store.submissions import Files, tidy, unzip, write_files, zipped

ZIP_MAGIC = b"PK\x03\x04", b"PK\x05\x06"
USES_KIT = re.compile(rb"^(\xef\xbb\xbf)?[ \t]*(from|import)[ \t]+marabunta\b", re.MULTILINE)


def from_upload(name: str | None, content: bytes, limits: SubmissionLimits) -> bytes:
    """`content` is a zip, or the one file that has this name."""
    if not name or name.lower().endswith(".zip") or content.startswith(ZIP_MAGIC):
        return _packed(unzip(content, limits))
    return from_files({name: content}, limits)


def from_files(files: Files, limits: SubmissionLimits) -> bytes:
    return _packed(tidy(files.items(), limits))


def entrant_of(files: Files) -> Entrant:
    """What the simulator needs in order to start it through a launcher. Its folder is gone on return."""
    kit = parse_manifest(files[MANIFEST]).kit if MANIFEST in files else None
    wanted = [path for path in files if path == MANIFEST or (path.endswith(".py") and "/" not in path)]
    wanted += [path for path in files if kit and PurePosixPath(kit) == PurePosixPath(path)]
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary).resolve()
        write_files({path: files[path] for path in wanted}, folder)
        try:
            return entrant(folder)._replace(name="bot")
        except Refusal as refusal:
            cause = refusal.message.replace(f"{folder}/", "").replace(str(folder), "the bot's folder")
            raise Refusal("invalid_submission", cause) from None


def _packed(files: Files) -> bytes:
    if len(files) == 1 and MANIFEST not in files:
        files = files | _manifest_for(*next(iter(files.items())))
    entrant_of(files)
    return zipped(files)


def _manifest_for(name: str, content: bytes) -> Files:
    """A file by itself says how it is run."""
    path = f"./{name}"  # So that no name is taken for an option.
    manifest: dict[str, object]
    match PurePosixPath(name).suffix.lower():
        case ".py":
            manifest = {"kit": name} if USES_KIT.search(content) else {"run": ["python3", path]}
        case ".js" | ".mjs" | ".cjs":
            manifest = {"run": ["node", path]}
        case ".go":
            manifest = {"build": ["go", "build", "-o", "bot", path], "run": ["./bot"]}
        case _:
            kinds = "a file by itself is a zip, or is Python, JavaScript or Go"
            raise Refusal("invalid_submission", f"{name}: {kinds}; send anything else as a folder with a {MANIFEST}")
    lines = [f"{key} = {json.dumps(value, ensure_ascii=False)}\n" for key, value in manifest.items()]
    return {MANIFEST: "".join(lines).encode()}
