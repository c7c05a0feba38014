"""`marabunta`. Each subcommand loads the rest of the package only when it runs, so that `--help` is quick."""

import sys
from io import TextIOWrapper

import typer

from marabunta.cli import (
    backup,
    bot,
    compare,
    config,
    keys,
    ladder,
    matches,
    new,
    replay,
    runner,
    scenario,
    simulate,
    standings,
    submit,
    tournament,
)
from marabunta.cli.errors import fail

app = typer.Typer(
    help="Tools for Marabunta's players and organisers. The server itself is `twistd -n marabunta`.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
for command in (
    new.new,
    bot.bot,
    simulate.simulate,
    compare.compare,
    replay.replay,
    scenario.scenario,
    standings.standings,
    backup.backup,
):
    app.command()(command)
app.command()(submit.submit)
app.command()(runner.runner)
for group in (ladder, keys, tournament, matches, config):
    app.add_typer(group.app, no_args_is_help=group is not matches)


def main() -> None:
    if isinstance(sys.stdout, TextIOWrapper):  # A name may have letters that the terminal's encoding lacks.
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        app()
    except Exception as fault:
        from marabunta.protocol.values import InvalidMessage, Refusal
        from marabunta.store.files import StoreError

        if isinstance(fault, Refusal | StoreError | InvalidMessage):
            fail(fault)
        raise
