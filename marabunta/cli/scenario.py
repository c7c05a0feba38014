"""`marabunta scenario`"""

import sys
from pathlib import Path
from typing import Annotated

import typer

from marabunta.cli.errors import fail


def scenario(file: Annotated[Path, typer.Argument(help="One scenario as JSON, or many as JSON Lines.")]) -> None:
    """Play hand-placed battles on the real rules, and print what each vessel hears."""
    from marabunta.match.scenario import play
    from marabunta.match.scenario_file import read_scenarios
    from marabunta.protocol.codec import encode
    from marabunta.protocol.values import InvalidMessage, printable
    from marabunta.store.files import read_text

    try:
        scenarios = read_scenarios(read_text(file))
    except InvalidMessage as fault:
        fail(printable(f"{file}, {fault}"))
    for line, placed in scenarios.items():
        try:
            sys.stdout.buffer.writelines(encode(heard) + b"\n" for heard in play(placed))
        except InvalidMessage as fault:
            fail(printable(f"{file}, line {line}: {fault}"))
