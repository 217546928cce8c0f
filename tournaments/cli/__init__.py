"""The `arena` command.

Each command imports what it needs when it runs, so `--help` is instant and local commands work
without the server's dependencies.
"""

import os

import typer

from tournaments.cli.doctor import doctor
from tournaments.cli.leaderboard import leaderboard
from tournaments.cli.new import new
from tournaments.cli.play import play
from tournaments.cli.server import manage, serve, worker
from tournaments.cli.submit import submit
from tournaments.cli.terminal import BAD_USAGE
from tournaments.cli.verify import verify

app = typer.Typer(
    help="Monkey Arena: tournaments and ratings for game bots.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)

for on_this_machine in (new, play, verify):
    app.command(rich_help_panel="Play on this machine")(on_this_machine)
for as_client in (submit, leaderboard):
    app.command(rich_help_panel="Take part in an arena")(as_client)
for as_operator in (serve, worker, doctor):
    app.command(rich_help_panel="Run an arena")(as_operator)
app.command(
    rich_help_panel="Run an arena",
    add_help_option=False,
    context_settings={"allow_extra_args": True, "ignore_unknown_options": True},
)(manage)


def main() -> None:
    if os.environ.get("ARENA_LANGUAGES"):
        _check_languages()
    app(prog_name="arena")


def _check_languages() -> None:
    """A mistake in a definition is told here, once, and not by each process that reads it."""
    from engine.languages import LanguageError, languages

    try:
        languages()
    except LanguageError as error:
        typer.echo(error, err=True)
        raise SystemExit(BAD_USAGE) from None
