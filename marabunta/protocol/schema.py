"""The JSON Schema of every message, from which a client in any language can generate its types."""

from itertools import chain
from typing import Any, get_args

import msgspec

from marabunta.protocol.classic import ClassicReply, RulesReply
from marabunta.protocol.codec import ClientMessage
from marabunta.protocol.events import Event
from marabunta.protocol.notices import Notice


def json_schema(rules: type[msgspec.Struct]) -> dict[str, Any]:
    """`rules` describes the table that messages carry under that name. It belongs to a layer above this one."""
    sides = {"ClientMessage": get_args(ClientMessage), "ServerMessage": get_args(ClassicReply | Event | Notice)}
    (rules_ref, *_), definitions = msgspec.json.schema_components([rules, *chain(*sides.values())])
    for definition in definitions.values():
        if "rules" in definition.get("properties", ()):
            definition["properties"]["rules"] = rules_ref
    definitions[RulesReply.__name__]["properties"] |= definitions[rules.__name__]["properties"]
    for name, structs in sides.items():
        definitions[name] = {"oneOf": [{"$ref": f"#/$defs/{struct.__name__}"} for struct in structs]}
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": "Marabunta messages",
        "anyOf": [{"$ref": f"#/$defs/{name}"} for name in sides],
        "$defs": _without_discriminators(definitions),
    }


def _without_discriminators(part: Any) -> Any:
    """They are OpenAPI's, and a strict JSON Schema validator refuses them."""
    if isinstance(part, dict):
        return {key: _without_discriminators(value) for key, value in part.items() if key != "discriminator"}
    return [*map(_without_discriminators, part)] if isinstance(part, list) else part
