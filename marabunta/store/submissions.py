"""A submission's files, and the zip that carries them. A zip is read in memory, and only up to the stated limits."""

import hashlib
import io
import re
import stat
import unicodedata
import zlib
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from marabunta.protocol.ladder import SubmissionLimits
from marabunta.protocol.values import Refusal

Files = dict[str, bytes]
"""By relative path, with forward slashes."""
CLUTTER = {"__MACOSX", ".DS_Store", "Thumbs.db", "desktop.ini", ".git", ".hg", ".venv", "venv", "__pycache__", ".idea"}
"""What systems and tools leave in a folder. It is no part of a bot."""
LONGEST_PATH = 240
_UTF8_NAME, _ENCRYPTED = 0x800, 0x1


def megabytes(size: float) -> str:
    return f"{size / 10**6:.3g} MB"


def is_clutter(path: str) -> bool:
    return any(part in CLUTTER or part.startswith("._") for part in path.split("/"))


def unzip(content: bytes, limits: SubmissionLimits) -> Files:
    try:
        with ZipFile(io.BytesIO(content)) as archive:
            named = [(_checked_path(_name(entry)), entry) for entry in archive.infolist()]
            wanted = [(path, entry) for path, entry in named if not _is_folder(entry) and not is_clutter(path)]
            check_amount(len(wanted), sum(entry.file_size for _, entry in wanted), limits)
            return tidy(((path, _read(archive, path, entry)) for path, entry in wanted), limits)
    except (BadZipFile, zlib.error, EOFError, NotImplementedError, ValueError, OverflowError) as fault:
        raise _invalid(f"this zip is damaged, or is not a zip ({str(fault)[:100]})") from None


def tidy(given: Iterable[tuple[str, bytes]], limits: SubmissionLimits) -> Files:
    """The files without clutter, and without the outer folder that zipping a folder adds."""
    files: Files = {}
    for name, content in given:
        if not is_clutter(path := _checked_path(name)) and files.setdefault(path, content) is not content:
            raise _invalid(f"{path!r} is there twice")
    check_amount(len(files), sum(map(len, files.values())), limits)
    if not files or "" in files:
        raise _invalid("a file has no name" if files else "there is no file in it")
    for path in files:
        while path := path.rpartition("/")[0]:
            if path in files:
                raise _invalid(f"{path!r} is both a file and a folder")
    while len({path.partition("/")[0] for path in files}) == 1 and "/" in next(iter(files)):
        files = {path.partition("/")[2]: content for path, content in files.items()}
    return dict(sorted(files.items()))


def check_amount(count: int, size: int, limits: SubmissionLimits) -> None:
    if count > limits.files:
        raise Refusal("too_large", f"a bot has at most {limits.files} files, and this has {count}")
    if size > limits.unpacked_bytes:
        most = megabytes(limits.unpacked_bytes)
        raise Refusal("too_large", f"a bot's files come to at most {most} unpacked, and these to {megabytes(size)}")


def zipped(files: Mapping[str, bytes], compression: int = ZIP_DEFLATED) -> bytes:
    """With no dates, so that the same files always give the same zip."""
    content = io.BytesIO()
    with ZipFile(content, "w") as archive:
        for path, data in files.items():
            entry = ZipInfo(path)
            entry.external_attr = (stat.S_IFREG | 0o755) << 16  # Windows can't say which files are programs.
            archive.writestr(entry, data, compression)
    return content.getvalue()


def stored_files(content: bytes) -> Files:
    """Of a zip that `zipped` made."""
    with ZipFile(io.BytesIO(content)) as archive:
        return {_checked_path(name): archive.read(name) for name in archive.namelist()}


def digest_of(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def write_files(files: Files, folder: Path) -> None:
    for path, content in files.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_bytes(content)
        (folder / path).chmod(0o755)


def _checked_path(name: str) -> str:
    path = unicodedata.normalize("NFC", name).replace("\\", "/")  # As PowerShell writes them.
    parts = [part for part in path.split("/") if part not in ("", ".")]
    if ".." in parts or re.match(r"/|[A-Za-z]:", path):
        raise _invalid(f"{name[:100]!r} names a path outside the bot's folder")
    if len(path.encode()) > LONGEST_PATH or re.search(r"[\x00-\x1f]", path):
        raise _invalid(f"{name[:100]!r}: a path has at most {LONGEST_PATH} bytes, and no control character")
    return "/".join(parts)


def _name(entry: ZipInfo) -> str:
    if not entry.flag_bits & _UTF8_NAME:
        with suppress(UnicodeError):  # macOS writes UTF-8 and doesn't say so.
            return entry.filename.encode("cp437").decode()
    return entry.filename


def _is_folder(entry: ZipInfo) -> bool:
    return entry.filename.endswith(("/", "\\"))


def _read(archive: ZipFile, path: str, entry: ZipInfo) -> bytes:
    if stat.S_ISLNK(entry.external_attr >> 16):
        raise _invalid(f"{path!r} is a link, which could name a path outside the bot's folder; put a copy there")
    if entry.flag_bits & _ENCRYPTED:
        raise _invalid("this zip has a password; make one without")
    if entry.compress_type not in (ZIP_STORED, ZIP_DEFLATED):  # Python unpacks the others without bound.
        raise _invalid(f"{path!r} is compressed by an unusual method; use the ordinary one, Deflate")
    with archive.open(entry) as file:
        return file.read(entry.file_size + 1)  # With no size, it would believe the data and not the stated size.


def _invalid(cause: str) -> Refusal:
    return Refusal("invalid_submission", cause)
