"""Writes the page's types from the structs that the protocol's schema is made of: `npm run types`.

With --check it writes nothing, and fails if they are stale.
"""

import json
import pkgutil
import sys
import typing
from collections.abc import Iterator
from enum import Enum
from functools import cache
from importlib import import_module
from pathlib import Path
from types import ModuleType, UnionType

import msgspec
from msgspec import inspect

from marabunta import protocol
from marabunta.protocol.classic import Hello
from marabunta.rules.numbers import Rules

FOLDER = Path(__file__).parents[1] / "marabunta/web/types"
WIRE = ("values", "commands", "events", "feed", "snapshots", "notices", "requests", "lockstep", "notes")
"""The modules of the match protocol. Any other describes the HTTP API, unless the page never meets it."""
UNSEEN = ("classic", "codec", "schema", "signals")
FIELDS = {"rules": "Wire.Rules", "direction": "Wire.Cell", "ref": "number", "last_ref": "number"}
"""Python says less of these: the rules belong to a layer above, and other clients may send nulls and other refs."""
PLAIN = {
    inspect.IntType: "number",
    inspect.FloatType: "number",
    inspect.StrType: "string",
    inspect.BoolType: "boolean",
    inspect.NoneType: "null",
    inspect.AnyType: "unknown",
    inspect.RawType: "unknown",
    inspect.BytesType: "string",
}


def namespace_of(cls: type) -> str:
    return "Wire" if cls in (Hello, Rules) or cls.__module__.rpartition(".")[2] in WIRE else "Api"


def short(name: str) -> str:
    """To the page every message is a view, so that word is dropped wherever the rest is not a name already."""
    rest = name.removesuffix("View")
    return name if any(rest in space for space in spaces().values()) else rest


def union(parts: Iterator[str]) -> str:
    return " | ".join(dict.fromkeys(parts))


def spelt(info: inspect.Type) -> str:
    match info:
        case inspect.StructType(cls=cls) | inspect.EnumType(cls=cls):
            return f"{namespace_of(cls)}.{short(cls.__name__)}"
        case inspect.Metadata():
            return spelt(info.type)
        case inspect.LiteralType():
            return union(map(json.dumps, info.values))
        case inspect.UnionType():
            return union(map(spelt, info.types))
        case inspect.DictType():
            return f"Record<string, {spelt(info.value_type)}>"
        case inspect.CollectionType() | inspect.TupleType():
            item = union(map(spelt, info.item_types)) if isinstance(info, inspect.TupleType) else spelt(info.item_type)
            return f"({item})[]" if " | " in item else f"{item}[]"
    return PLAIN[type(info)]


def members(cls: type[msgspec.Struct]) -> Iterator[str]:
    info, config = inspect.type_info(cls), cls.__struct_config__
    assert isinstance(info, inspect.StructType)
    if info.tag:
        yield f"{info.tag_field}: {json.dumps(info.tag)}"
    # The server writes every field unless told to omit defaults. A client, whose messages are strict, may omit any.
    sparse = config.omit_defaults or (config.forbid_unknown_fields and cls is not Rules)
    for field in info.fields:
        kind = FIELDS.get(field.name) or spelt(field.type)
        if config.omit_defaults and field.default is None:
            kind = kind.removesuffix(" | null")
        yield f"{field.encode_name}{'?' if sparse and not field.required else ''}: {kind}"


def declaration(name: str, value: object) -> str | None:
    if isinstance(value, type) and issubclass(value, msgspec.Struct):
        lines = "".join(f"    {member};\n" for member in members(value))
        return f"  interface {short(name)} {{\n{lines}  }}\n" if lines else None
    if isinstance(value, type) and issubclass(value, Enum):
        return f"  type {name} = {union(json.dumps(member.value) for member in value)};\n"
    if typing.get_origin(value) in (typing.Literal, typing.Union, UnionType, tuple):
        return f"  type {name} = {spelt(inspect.type_info(value))};\n"
    return None


def defined_in(module: ModuleType) -> dict[str, object]:
    """An alias does not know its module, so the source says which names are assigned there."""
    source = Path(module.__file__ or "").read_text("utf-8")
    return {
        name: value for name, value in vars(module).items() if f"\n{name} = " in source or f"\nclass {name}(" in source
    }


@cache
def spaces() -> dict[str, dict[str, object]]:
    """What each namespace holds, by name."""
    held: dict[str, dict[str, object]] = {"Wire": {"Hello": Hello, "Rules": Rules}, "Api": {}}
    for module in pkgutil.iter_modules(protocol.__path__):
        if module.name not in UNSEEN:
            space = held["Wire" if module.name in WIRE else "Api"]
            found = defined_in(import_module(f"{protocol.__name__}.{module.name}"))
            if twice := [name for name in found.keys() & space.keys() if isinstance(found[name], type)]:
                sys.exit(f"{twice[0]} names two things in marabunta.protocol")
            space |= found
    return held


def files() -> Iterator[tuple[Path, str]]:
    for name, space in spaces().items():
        body = "".join(filter(None, (declaration(*each) for each in space.items()))).replace(f"{name}.", "")
        heading = "/** Written by `npm run types` from marabunta/protocol, which says what each field means. */"
        yield FOLDER / f"{name.lower()}.d.ts", f"{heading}\ndeclare namespace {name} {{\n{body}}}\n"


if __name__ == "__main__":
    for path, text in files():
        if "--check" not in sys.argv:
            path.write_text(text, "utf-8", newline="\n")
        elif path.read_text("utf-8") != text:
            sys.exit(f"{path.name} is stale: run `npm run types`")
