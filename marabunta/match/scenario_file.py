"""Reading scenarios: one as JSON, however it is laid out, or many as JSON Lines."""

import re

import msgspec

from marabunta.match.scenario import Scenario
from marabunta.protocol.codec import InvalidJson, decode
from marabunta.protocol.values import InvalidMessage

_scenario = msgspec.json.Decoder(Scenario)
_any_json = msgspec.json.Decoder(msgspec.Raw)


def read_scenarios(text: str) -> dict[int, Scenario]:
    """By the line that each starts on. A fault is an `InvalidMessage` that begins with its line."""
    lines = {number: line for number, line in enumerate(text.split("\n"), 1) if line.strip()}
    if not lines:
        raise InvalidMessage("line 1: there is no scenario")
    documents = lines if _is_json(lines[min(lines)]) else {1: text}
    return {number: _read(document, number) for number, document in documents.items()}


def _is_json(line: str) -> bool:
    try:
        decode(line, _any_json)
    except (InvalidJson, InvalidMessage):
        return False
    return True


def _read(document: str, line: int) -> Scenario:
    try:
        scenario: Scenario = decode(document, _scenario)
    except InvalidMessage as fault:
        raise InvalidMessage(f"line {line}: {fault}") from None
    except InvalidJson as fault:
        if byte := re.search(r" \(byte (\d+)\)", str(fault)):
            line += document.encode().count(b"\n", 0, int(byte[1]))
        raise InvalidMessage(f"line {line}: {str(fault).partition(' (byte')[0]}") from None
    return scenario
