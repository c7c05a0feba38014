"""`marabunta replay`, and finding a replay from a file's name, an id or a URL."""

import re
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

import typer

from marabunta.cli.errors import fail
from marabunta.cli.remote import Remote, StateDir

DEFAULT_SERVER = "http://127.0.0.1:8080"
MATCH_ID = r"[A-Za-z0-9_-]{1,100}"
Server = Annotated[
    str | None, typer.Option(envvar="MARABUNTA_URL", help="The server that has the match, if it is given by its id.")
]


def replay(
    source: Annotated[str, typer.Argument(metavar="FILE|ID|URL", help="A replay's file, or a match on a server.")],
    team: Annotated[str | None, typer.Option(help="Only what concerns this team or player, commands included.")] = None,
    url: Server = None,
    state_dir: StateDir = None,
) -> None:
    """Tell the story of a battle: damage and its causes, misses, refused commands, and where the energy went."""
    from marabunta.match.narration import chronicle
    from marabunta.protocol.values import InvalidMessage, printable
    from marabunta.store.files import StoreError
    from marabunta.store.replays import read_replay

    with replay_file(source, url, state_dir) as file:
        try:
            for line in chronicle(read_replay(file), team):
                print(printable(line))
        except InvalidMessage as fault:
            raise StoreError(f"{source}: {fault}") from None


@contextmanager
def replay_file(source: str, url: str | None, state_dir: Path | None) -> Iterator[Path]:
    from http.client import HTTPException

    from marabunta.store.folder import StateFolder, default_state_dir

    if re.match("https?://", source, re.IGNORECASE):
        link = re.match(rf"(.*?)(?:/api/matches/|/?(?:\?[^#]*)?#(?:.*&)?(?:replay|watch)=)({MATCH_ID})", source)
        if not link:
            fail(f"{source} names no match: give …/api/matches/ID/replay, or the page's …/#replay=ID")
        url, match = link.groups()
    elif re.fullmatch(MATCH_ID, source) and not Path(source).is_file():
        match = source
        if not (url or state_dir or StateFolder(default_state_dir()).address.exists()):
            url = DEFAULT_SERVER
    else:
        yield Path(source)
        return
    with TemporaryDirectory() as folder:
        path = Path(folder, f"{match}.jsonl.gz")
        with Remote(state_dir, url).open(f"matches/{match}/replay") as response, path.open("wb") as file:
            try:
                shutil.copyfileobj(response, file)
            except (OSError, HTTPException) as error:
                fail(f"the replay of {match} could not be fetched whole: {error}")
        yield path
