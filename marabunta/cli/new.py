"""`marabunta new`"""

from pathlib import Path
from typing import Annotated

import typer

from marabunta.cli.errors import fail
from marabunta.cli.games import command_line, say


def new(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="A new or empty folder. Its name is the bot's.")],
    language: Annotated[str, typer.Option(help="python, javascript or go.")] = "python",
) -> None:
    """Write a starter bot, ready to play."""
    from marabunta.bots.house import HOUSE_BOTS
    from marabunta.bots.starters import starter_files

    files = starter_files(language.lower())
    try:
        if taken := [name for name in files if (folder / name).exists()]:
            fail(f"{folder} already has {', '.join(taken)}; nothing was written")
        folder.mkdir(parents=True, exist_ok=True)
        for name, content in files.items():
            (folder / name).write_bytes(content)
    except OSError as error:
        fail(f"{error.filename}: {error.strerror}")
    typed = f"./{folder}" if str(folder) in HOUSE_BOTS else str(folder)
    say(f"Wrote {', '.join(files)} in {folder}. Try it:\n  {command_line('simulate', typed, 'drifter', '--games', 10)}")
