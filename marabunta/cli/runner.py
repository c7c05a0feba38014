"""`marabunta runner`"""

import os
import signal
import sys
from contextlib import ExitStack, closing, suppress
from pathlib import Path
from typing import Annotated

import typer

from marabunta.cli.errors import fail
from marabunta.cli.remote import Remote, StateDir

KEY_VARIABLE = "MARABUNTA_RUNNER_KEY"


def runner(
    jobs: Annotated[
        int | None, typer.Option(min=1, max=10_000, help="Games at once. By default, cores less one.")
    ] = None,
    dask: Annotated[str | None, typer.Option(metavar="ADDRESS", help="Play on this Dask cluster.")] = None,
    live: Annotated[int, typer.Option(min=1, max=1000, help="Games of a --submitted tournament at once.")] = 16,
    nice: Annotated[int, typer.Option(min=0, max=19, help="How far games give way to other programs.")] = 10,
    share: Annotated[
        list[Path] | None,
        typer.Option(exists=True, file_okay=False, help="A folder of tools outside /usr that bots may read and run."),
    ] = None,
    key_file: Annotated[Path | None, typer.Option(help="A file with the key from `marabunta keys runner`.")] = None,
    state_dir: StateDir = None,
    url: Annotated[
        str | None,
        typer.Option(
            envvar="MARABUNTA_URL", help=f"The daemon's address. The key is in --key-file or ${KEY_VARIABLE}."
        ),
    ] = None,
) -> None:
    """Play the ladder's games, with each submitted bot in a sandbox."""
    if sys.platform != "linux":
        fail("the runner needs Linux, for its sandbox")
    from marabunta.protocol.values import printable
    from marabunta.runner.errors import RunnerError
    from marabunta.runner.runner import Runner
    from marabunta.runner.system_view import SystemView
    from marabunta.runner.workers import DaskWorkers, LiveWorkers, LocalWorkers, usual_jobs
    from marabunta.store.folder import default_state_dir

    key = _key(key_file, state_dir, url)
    server = Remote(state_dir, url, key)
    hidden = [path for path in (state_dir, default_state_dir(), key_file) if path]
    view = SystemView(*(tuple(str(path.resolve()) for path in paths) for paths in (share or [], hidden)))
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        with suppress(KeyboardInterrupt), ExitStack() as stack:
            workers = DaskWorkers(dask, jobs) if dask else LocalWorkers(jobs or usual_jobs(), nice)
            stack.callback(workers.close)
            seats = stack.enter_context(closing(LiveWorkers(live, nice=0)))
            Runner(server, key, workers, seats, view, lambda line: print(printable(line), flush=True)).run()
    except RunnerError as error:
        fail(error)


def _key(key_file: Path | None, state_dir: Path | None, url: str | None) -> str:
    from marabunta.protocol.values import RUNNER
    from marabunta.store.files import read_text

    given = os.environ.pop(KEY_VARIABLE, "")
    if words := (read_text(key_file) if key_file else given).split():
        return words[-1]  # So that the table that `keys runner` prints will do as it is.
    if url or key_file:
        fail(f"put the key from `marabunta keys runner` in --key-file or in ${KEY_VARIABLE}")
    return str(Remote(state_dir, None).post("admin/keys/runner")[RUNNER])
