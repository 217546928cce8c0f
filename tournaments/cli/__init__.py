"""The `arena` command.

Each command imports what it needs when it runs, so `--help` is instant and local commands work
without the server's dependencies.
"""

import typer

from tournaments.cli.doctor import doctor
from tournaments.cli.leaderboard import leaderboard
from tournaments.cli.play import play
from tournaments.cli.server import manage, serve, worker
from tournaments.cli.submit import submit
from tournaments.cli.verify import verify

app = typer.Typer(
    help="Monkey Arena: tournaments and ratings for game bots.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)

for on_this_machine in (play, verify):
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
    app(prog_name="arena")
