"""`arena leaderboard`."""

import json
import os
from typing import Annotated
from urllib.parse import quote

import typer

from tournaments.cli.terminal import AsJson, InSpace, printable


def leaderboard(
    ladder: Annotated[str, typer.Argument(help="A ladder. A game's first one has its name.")],
    search: Annotated[str, typer.Option(help="Only bots or players with this in their name.")] = "",
    space: InSpace = "",
    as_json: AsJson = False,
) -> None:
    """Show a ladder's bots, best first."""
    from rich.console import Console

    from engine.scheduling.durations import in_words
    from tournaments.cli.client import Client
    from tournaments.cli.leaderboard_table import table_of

    board = Client.configured(space).get(f"ladders/{quote(os.fsencode(ladder), safe='')}", q=search)
    if as_json:
        typer.echo(json.dumps(board))
        return
    table = table_of(board["entries"])
    table.title = printable(f"{board['ladder']['name']} ({board['ladder']['status']})")
    Console(markup=False, emoji=False).print(table)
    if left := board["ladder"].get("seconds_left"):
        typer.echo(f"Its final has about {in_words(left)} to go.")
    if reason := board["ladder"].get("stopped"):
        typer.echo(printable(f"This ladder is not playing. {reason}"))
