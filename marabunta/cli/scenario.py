"""`marabunta scenario`"""

import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

import typer

from marabunta.cli.errors import fail


def scenario(file: Annotated[Path, typer.Argument(help="One scenario as JSON, or many as JSON Lines.")]) -> None:
    """Play hand-placed battles on the real rules, and print what each vessel hears."""
    import msgspec

    from marabunta.match.scenario import Scenario, play
    from marabunta.protocol.codec import InvalidJson, decode, encode
    from marabunta.protocol.values import InvalidMessage
    from marabunta.store.files import read_text

    decoder = msgspec.json.Decoder(Scenario)
    for line, text in _documents(read_text(file)):
        try:
            sys.stdout.buffer.writelines(encode(heard) + b"\n" for heard in play(decode(text, decoder)))
        except (InvalidJson, InvalidMessage) as fault:
            fail(f"{file}, line {line}: {fault}")


def _documents(text: str) -> Iterator[tuple[int, str]]:
    """Each scenario's text, and the line that it starts on."""
    lines = [(number, line) for number, line in enumerate(text.split("\n"), 1) if line.strip()]
    if lines and all(line.lstrip().startswith("{") for _, line in lines[:2]):
        yield from lines
    else:
        yield 1, text
