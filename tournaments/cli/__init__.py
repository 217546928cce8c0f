"""The `arena` command.

Each command imports what it needs when it runs, so `--help` is instant and local commands work
without the server's dependencies.
"""

import io
import os
import sys
from importlib.util import find_spec

import typer

from arena_game import GameFolderError
from tournaments.cli.check_game import check_game
from tournaments.cli.compare import compare
from tournaments.cli.fit_evaluator import fit_evaluator
from tournaments.cli.game_output import diverting_game_output
from tournaments.cli.games import games
from tournaments.cli.leaderboard import leaderboard
from tournaments.cli.league import league
from tournaments.cli.local import showing_game_errors
from tournaments.cli.login import login, logout
from tournaments.cli.logs import logs
from tournaments.cli.matches import matches, records
from tournaments.cli.new import new
from tournaments.cli.new_game import new_game
from tournaments.cli.play import play
from tournaments.cli.rerun import rerun
from tournaments.cli.review import review
from tournaments.cli.submit import submit
from tournaments.cli.terminal import BAD_USAGE, printable, refuse
from tournaments.cli.vectors import vectors
from tournaments.cli.verify import verify
from tournaments.cli.view import view

ANY_ARGUMENTS = {"allow_extra_args": True, "ignore_unknown_options": True}
SERVER_COMMANDS = ["serve", "worker", "doctor", "backup", "restore", "manage"]

app = typer.Typer(
    help="Monkey Arena: tournaments and ratings for game bots.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)


def _add_server_commands() -> None:
    from tournaments.cli.backup import backup, restore
    from tournaments.cli.doctor import doctor
    from tournaments.cli.server import manage, serve, worker

    panel = "Run an arena"
    for command in (serve, worker, doctor, backup, restore):
        app.command(rich_help_panel=panel)(command)
    app.command(rich_help_panel=panel, add_help_option=False, context_settings=ANY_ARGUMENTS)(
        manage
    )


def _without_server(context: typer.Context) -> None:
    refuse(
        f"`arena {context.info_name}` is for running an arena, and these are the authors' tools "
        "alone. Install Monkey Arena itself, in a virtual environment of its own."
    )


for_game_authors = (new_game, check_game, fit_evaluator)
for on_this_machine in (
    games,
    new,
    play,
    compare,
    league,
    view,
    review,
    rerun,
    vectors,
    verify,
    *for_game_authors,
):
    app.command(rich_help_panel="Play on this machine")(
        diverting_game_output()(showing_game_errors()(on_this_machine))
    )
for as_client in (login, logout, submit, leaderboard, matches, logs, records):
    app.command(rich_help_panel="Take part in an arena")(as_client)
if find_spec("tournaments.settings"):
    _add_server_commands()
else:
    for name in SERVER_COMMANDS:
        absent = app.command(
            name, hidden=True, add_help_option=False, context_settings=ANY_ARGUMENTS
        )
        absent(_without_server)


def main() -> None:
    _allow_any_text()
    if os.environ.get("ARENA_LANGUAGES"):
        _check_languages()
    try:
        app(prog_name="arena")
    except GameFolderError as error:
        typer.echo(printable(str(error)), err=True)
        raise SystemExit(BAD_USAGE) from None


def _allow_any_text() -> None:
    """Keep output from failing on any character. Redirected output on Windows lacks most."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")


def _check_languages() -> None:
    """Report a mistake in a language's definition once, before each process would."""
    from engine.languages import LanguageError, languages

    try:
        languages()
    except LanguageError as error:
        typer.echo(error, err=True)
        raise SystemExit(BAD_USAGE) from None
