"""`marabunta submit`"""

import os
import time
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any
from urllib.parse import urlencode

import typer

from marabunta.cli.errors import fail
from marabunta.cli.output import print_json, print_table, when
from marabunta.cli.remote import Json, Remote, Unreachable
from marabunta.protocol.values import Refusal

if TYPE_CHECKING:
    from marabunta.protocol.ladder import SubmissionLimits

POLL_SECONDS, OUTAGE_SECONDS = 0.25, 60
SHOWN_LOG_LINES = 40


def submit(
    bot: Annotated[Path | None, typer.Argument(exists=True, metavar="[FOLDER|FILE|ZIP]")] = None,
    *,
    team: Annotated[str, typer.Option(envvar="MARABUNTA_TEAM")],
    key: Annotated[str, typer.Option(envvar="MARABUNTA_KEY", help="The team's key.")],
    url: Annotated[str, typer.Option(envvar="MARABUNTA_URL", help="The server.")] = "http://127.0.0.1:8080",
    version: Annotated[int | None, typer.Option(min=1, max=10**6, help="Go back to this version instead.")] = None,
    versions: Annotated[bool, typer.Option("--list", help="List the team's versions instead.")] = False,
    wait: Annotated[bool, typer.Option(help="Wait for the trial game.")] = True,
    json: Json = False,
) -> None:
    """Upload a version of your bot to the ladder, wait for its trial game, and print the outcome."""
    if [bool(bot), bool(version), versions].count(True) != 1:
        raise typer.BadParameter("give a bot to submit, or --version to go back to one, or --list")
    server = _TeamApi(Remote(None, url, key.strip() or fail("--key is empty")), team)
    try:
        own = server.call("team")
    except Refusal as refusal:
        if refusal.code != "invalid_key":
            raise
        fail(f"that key is not for a team named {team!r}; check the key, and the name with its accents, on your card")
    if versions:
        print_json(own["versions"]) if json else _print_versions(own["versions"])
        return
    if bot:
        name, content = _upload(bot, own["limits"])
        view = server.call("versions", content, name=name)
        view = _after_trial(server, view, own["status"]["runners"], json) if wait else view
    else:
        view = server.call("activate", b'{"version":%d}' % (version or 0))
    log = server.call(f"versions/{view['version']}/log")["log"] if view["state"] == "failed" else None
    print_json(view | {"log": log}) if json else _print_outcome(server, view, log)
    if log is not None:
        raise typer.Exit(1)


class _TeamApi:
    def __init__(self, remote: Remote, team: str) -> None:
        self._remote, self._team, self.url = remote, team, remote.url

    def call(self, path: str, body: bytes | None = None, **query: str) -> Any:
        kind = "application/octet-stream" if query else "application/json"
        return self._remote.call(
            f"ladder/{path}?{urlencode({'team': self._team, **query}, errors='replace')}", body, kind
        )


def _upload(bot: Path, stated: dict[str, int]) -> tuple[str, bytes]:
    import msgspec

    from marabunta.bots.manifest import MANIFEST
    from marabunta.protocol.ladder import SubmissionLimits
    from marabunta.store.submissions import megabytes

    limits = msgspec.convert(stated, SubmissionLimits)
    if bot.is_file() and bot.suffix.lower() != ".zip" and bot.with_name(MANIFEST).is_file():
        fail(f"{bot} is part of a bot: submit its folder, {bot.parent}")
    try:
        name, content = ("bot.zip", _zipped(bot, limits)) if bot.is_dir() else (bot.name, None)
        if (size := len(content) if content else bot.stat().st_size) > limits.upload_bytes:
            fail(f"an upload has at most {megabytes(limits.upload_bytes)}, and {bot} comes to {megabytes(size)}")
        return name, content or bot.read_bytes()
    except OSError as error:
        fail(f"{error.filename}: {error.strerror}")


def _zipped(folder: Path, limits: "SubmissionLimits") -> bytes:
    from marabunta.store.submissions import check_amount, zipped

    paths, size = [], 0
    for path in _files_in(folder):
        paths.append(path)
        check_amount(len(paths), size := size + path.stat().st_size, limits)
    return zipped({path.relative_to(folder).as_posix(): path.read_bytes() for path in paths})


def _files_in(folder: Path) -> Iterator[Path]:
    """A link is sent as a copy. One that leads round in a circle soon passes the limit on files, or the system's."""
    from marabunta.store.submissions import is_clutter

    for entry in sorted(os.scandir(folder), key=lambda entry: entry.name):
        if not is_clutter(entry.name):
            yield from _files_in(Path(entry)) if entry.is_dir() else [Path(entry)] * entry.is_file()


def _after_trial(server: _TeamApi, view: dict[str, Any], runners: int, quiet: bool) -> dict[str, Any]:
    if view["state"] == "trial":
        waiting = "Waiting for its trial game" if runners else "No runner is at work, so its trial game must wait"
        typer.echo(f"Version {view['version']} is stored. {waiting}; Ctrl-C loses nothing.", err=quiet)
    heard_at = time.monotonic()
    while view["state"] == "trial":
        time.sleep(POLL_SECONDS)
        try:
            view, heard_at = server.call(f"versions/{view['version']}"), time.monotonic()
        except Unreachable:
            if time.monotonic() - heard_at > OUTAGE_SECONDS:
                raise
    return view


def _print_outcome(server: _TeamApi, view: dict[str, Any], log: str | None) -> None:
    from marabunta.protocol.values import printable

    name = f"Version {view['version']}"
    if log is not None:
        print("\n".join(f"  | {printable(line.expandtabs())}" for line in log.splitlines()[-SHOWN_LOG_LINES:]))
        active = [one["version"] for one in server.call("team")["versions"] if one["active"]]
        stays = f"Version {active[0]} stays active." if active else "Your team has no active version yet."
        print(f"{name} failed: {printable(view['fault'])}. {stays}")
    elif view["state"] == "trial":
        print(f"{name} is stored, and becomes active if it passes its trial game.")
    else:
        print(
            f"{name} passed its trial game, " + ("and is now active." if view["active"] else "but another is active.")
        )
    print(f"Your versions, games and logs: {server.url}/team")


def _print_versions(versions: list[dict[str, Any]]) -> None:
    head = ["Version", "Submitted", "State", "Played", "Rating", "Fault"]
    states = ["active" if one["active"] else one["state"] for one in versions]
    rows = [
        (one["version"], when(one["submittedAt"]), state, one["played"], one["rating"], one["fault"])
        for one, state in zip(versions, states, strict=True)
    ]
    print_table(head, rows)
