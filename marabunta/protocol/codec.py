"""Between JSON text and structs, with errors that name the field and the fault."""

from typing import Any

import msgspec

from marabunta.protocol.classic import ClassicRequest
from marabunta.protocol.commands import Command
from marabunta.protocol.lockstep import TickDone
from marabunta.protocol.requests import MatchRequest
from marabunta.protocol.values import InvalidMessage

ClientMessage = Command | ClassicRequest | MatchRequest | TickDone
LONGEST_FAULT = 200  # msgspec echoes an unknown key whole.

encode = msgspec.json.Encoder().encode
_client_messages = msgspec.json.Decoder(ClientMessage)


class InvalidJson(ValueError):
    """The text does not parse."""


def decode(text: bytes | str, decoder: msgspec.json.Decoder[Any] = _client_messages) -> Any:
    """The struct in `text`: by default, a client's message."""
    try:
        try:
            return decoder.decode(text)
        except msgspec.ValidationError as error:
            # Validation stops at the first fault, which may hide broken syntax further on.
            msgspec.json.decode(text, type=msgspec.Raw)
            raise InvalidMessage(describe(error)) from None
    except RecursionError:
        raise InvalidMessage("$: nested too deeply") from None
    except (msgspec.DecodeError, UnicodeError) as error:
        raise InvalidJson(str(error)) from None


def describe(error: msgspec.ValidationError) -> str:
    """msgspec's `fault - at path` as `path: fault`."""
    fault, found, path = str(error).rpartition(" - at `")
    if not found:
        fault, path = path, "$"
    path = path.removesuffix("`")[:LONGEST_FAULT]
    if fault.startswith("$."):  # One of our own checks, which names its field.
        return path + fault[1:LONGEST_FAULT]
    return f"{path}: {fault[:LONGEST_FAULT]}"
