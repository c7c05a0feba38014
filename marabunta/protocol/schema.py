"""The JSON Schema of every message, from which a client in any language can generate its types."""

from typing import Any, get_args

import msgspec

from marabunta.protocol.classic import ClassicReply
from marabunta.protocol.codec import ClientMessage
from marabunta.protocol.events import Event
from marabunta.protocol.notices import Notice


def json_schema() -> dict[str, Any]:
    sides = {"ClientMessage": get_args(ClientMessage), "ServerMessage": get_args(ClassicReply | Event | Notice)}
    _, definitions = msgspec.json.schema_components([struct for side in sides.values() for struct in side])
    for name, structs in sides.items():
        definitions[name] = {"oneOf": [{"$ref": f"#/$defs/{struct.__name__}"} for struct in structs]}
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": "Marabunta messages",
        "anyOf": [{"$ref": f"#/$defs/{name}"} for name in sides],
        "$defs": definitions,
    }
