"""`arena check-game`."""

from pathlib import Path
from typing import Annotated

import typer

from tournaments.cli import local
from tournaments.cli.terminal import AsJson, printable, refuse

FAILED = 1


def check_game(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="The game's folder.")],
    no_sandbox: local.NoSandbox = False,
    as_json: AsJson = False,
) -> None:
    """Test a game that you are writing. Exits 1, and says what is wrong, if it fails."""
    import msgspec

    from engine.conformance import check_folder
    from engine.sandbox import HostError

    if not folder.is_dir():
        refuse(f"There is no folder {str(folder)!r}. Give the folder that has the game.toml.")
    try:
        report = check_folder(folder, local.launcher_for_house_bots(no_sandbox))
    except HostError as error:
        refuse(f"The house bots could not be run. {error}", local.HOST_FAILED)
    if as_json:
        facts = {"ok": not report.problems, **msgspec.structs.asdict(report)}
        typer.echo(msgspec.json.encode(facts, enc_hook=repr))
    else:
        typer.echo(printable(report.text()))
    if report.problems:
        raise typer.Exit(FAILED)
