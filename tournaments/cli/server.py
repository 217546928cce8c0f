"""`arena serve`, `arena worker` and `arena manage`."""

import os
from typing import Annotated

import typer

from tournaments.cli.terminal import refuse

MatchesAtOnce = Annotated[
    int | None,
    typer.Option(
        "--matches",
        min=1,
        help="Matches to play at once.",
        show_default="one for each physical core",
    ),
]


def serve(
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes any free port.")] = 8000,
    host: Annotated[str, typer.Option(help="0.0.0.0 serves other machines too.")] = "127.0.0.1",
    matches_at_once: MatchesAtOnce = None,
) -> None:
    """Run a whole arena: web server, Redis, workers and scheduler."""
    _load()
    from tournaments.serving import arena

    try:
        arena.serve(host, port, matches_at_once)
    except arena.CannotStartError as error:
        refuse(str(error))


def worker(matches_at_once: MatchesAtOnce = None) -> None:
    """Run only workers, for the arena at DATABASE_URL and REDIS_URL."""
    _load()
    from tournaments.serving import arena

    try:
        arena.work(matches_at_once)
    except arena.CannotStartError as error:
        refuse(str(error))


def manage(context: typer.Context) -> None:
    """Run a Django management command, such as `create_player NAME`."""
    from tournaments.serving.startup import run_management_command

    run_management_command(["arena manage", *context.args])


def _load() -> None:
    from tournaments.serving.startup import start_django

    # Celery reads this as it is imported. A worker then hands its job back rather than finish it.
    os.environ["REMAP_SIGTERM"] = "SIGQUIT"
    # The arena has a process for each core already, and each further thread would cost memory.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    start_django()
