"""`keys.json`, in the original's form."""

import json
import secrets
from pathlib import Path
from typing import Annotated

import msgspec

from marabunta.protocol.codec import InvalidJson, decode
from marabunta.protocol.values import ADMIN, ROLES, InvalidMessage, name_fault
from marabunta.store.files import StoreError, check_version, read_text, replace_file

VERSION = 1
# No 0, 1, i, l or o: people copy keys from a printed card. Twenty of these are 99 bits.
ALPHABET = "23456789abcdefghjkmnpqrstuvwxyz"


class KeyEntry(msgspec.Struct):
    key: Annotated[str, msgspec.Meta(min_length=1, max_length=200)]
    format: int = 0
    """The file's version. It stands in the admin's entry, where the original's form has room for it."""


def new_key() -> str:
    return "".join(secrets.choice(ALPHABET) for _ in range(20))


def parse_keys(text: str, source: Path) -> dict[str, str]:
    try:
        entries = decode(text, msgspec.json.Decoder(dict[str, msgspec.Raw]))
    except (InvalidJson, InvalidMessage) as fault:
        raise StoreError(f"{source}: {fault}") from None
    # msgspec keeps the last of two entries with one name, which would lock a team out in silence.
    names = [name for name, _ in json.loads(text, object_pairs_hook=list, parse_int=str)]
    if len(names) > len(entries):
        raise StoreError(f"{source}: {next(name for name in entries if names.count(name) > 1)[:50]!r} appears twice")
    keys = {}
    for name, raw in entries.items():
        try:
            entry = decode(bytes(raw), msgspec.json.Decoder(KeyEntry))
        except InvalidMessage as fault:
            raise StoreError(f'{source}: {name[:50]!r} must be {{"key": "…"}} ({fault})') from None
        check_version(source, entry.format, VERSION)
        if name not in ROLES and (problem := name_fault(name)):
            raise StoreError(f"{source}: {name[:50]!r}: {problem}")
        keys[name] = entry.key
    return keys


def read_keys(path: Path) -> dict[str, str]:
    return parse_keys(read_text(path), path)


def write_keys(path: Path, keys: dict[str, str]) -> None:
    """Other fields that the organiser gave an entry stay."""
    old = msgspec.json.decode(read_text(path), type=dict[str, dict[str, msgspec.Raw]]) if path.exists() else {}
    entries: dict[str, dict[str, object]] = {name: {**old.get(name, {}), "key": key} for name, key in keys.items()}
    entries[ADMIN]["format"] = VERSION
    replace_file(path, msgspec.json.format(msgspec.json.encode(entries)) + b"\n")
