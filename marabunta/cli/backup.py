"""`marabunta backup`"""

import shutil
from contextlib import suppress
from pathlib import Path
from typing import Annotated

import typer

from marabunta.cli.errors import fail
from marabunta.cli.remote import Remote, StateDir, Url


def backup(
    file: Annotated[Path, typer.Argument(help="A zip file. It holds the keys, so keep it private.")],
    restore: Annotated[bool, typer.Option("--restore", help="Unpack FILE into a new --state-dir instead.")] = False,
    replace: Annotated[bool, typer.Option("--replace", help="Write over FILE if it is an older backup.")] = False,
    state_dir: StateDir = None,
    url: Url = None,
) -> None:
    """Save the running daemon's results, replays, matches, submissions and keys."""
    from http.client import HTTPException

    from marabunta.store.backup import is_backup, is_whole, restore_backup
    from marabunta.store.files import replacing
    from marabunta.store.folder import StateFolder, default_state_dir

    if restore:
        folder = StateFolder(state_dir or default_state_dir())
        restore_backup(file, folder)
        print(f"Restored into {folder.root}")
        return
    try:
        if file.is_dir() or (file.exists() and not is_backup(file)):
            fail(f"{file} exists and is not a backup, so it is left alone")
        if file.exists() and not replace:
            fail(f"{file} is an older backup: give --restore to unpack it, or --replace to write over it")
        with replacing(file) as draft, Remote(state_dir, url).open("admin/backup") as response:
            with suppress(HTTPException, ConnectionError):
                shutil.copyfileobj(response, draft)
            if not is_whole(draft):
                fail("the daemon's answer was cut short, and nothing was saved; its log says why")
    except OSError as error:
        fail(f"{file}: {error.strerror or error}")
    print(f"Saved {file} ({file.stat().st_size:,} bytes)")
