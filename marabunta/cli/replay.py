"""`marabunta replay`"""

from pathlib import Path
from typing import Annotated

import typer


def replay(
    file: Annotated[Path, typer.Argument(help="A .jsonl.gz replay.")],
    team: Annotated[str | None, typer.Option(help="Only what concerns this team or player, commands included.")] = None,
) -> None:
    """Tell the story of a battle: who took what damage, from whom, and why."""
    from marabunta.match.chronicle import chronicle
    from marabunta.protocol.values import InvalidMessage, printable
    from marabunta.store.files import StoreError
    from marabunta.store.replays import read_replay

    try:
        for line in chronicle(read_replay(file), team):
            print(printable(line))
    except InvalidMessage as fault:
        raise StoreError(f"{file}: {fault}") from None
