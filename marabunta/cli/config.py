"""`marabunta config`"""

from pathlib import Path
from typing import Annotated

import typer

from marabunta.cli.output import print_json
from marabunta.cli.remote import Json

app = typer.Typer(name="config", help="Work with the settings file.")


@app.command()
def check(file: Annotated[Path, typer.Argument(help="A marabunta.toml.")], json: Json = False) -> None:
    """Check a settings file without starting anything. With --json, print every setting as it would apply."""
    import msgspec

    from marabunta.daemon.settings import load_settings

    settings = load_settings(file)
    modes = settings.built_modes()
    if json:
        print_json(msgspec.to_builtins(settings) | {"modes": msgspec.to_builtins(modes)})
    else:
        print(f"{file} is valid. It listens on {', '.join(settings.endpoints)}, with the modes {', '.join(modes)}.")
