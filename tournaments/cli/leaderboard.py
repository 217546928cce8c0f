"""`arena leaderboard`."""

import json
from typing import Annotated
from urllib.parse import quote

import typer

from tournaments.cli.terminal import AsJson, printable


def leaderboard(
    ladder: Annotated[str, typer.Argument(help="A ladder, such as cheeky-monkey.")],
    as_json: AsJson = False,
) -> None:
    """Show a ladder of the arena at ARENA_URL."""
    from rich import box
    from rich.console import Console
    from rich.table import Column, Table

    from tournaments.cli.client import Client

    board = Client().get(f"ladders/{quote(ladder, safe='')}")
    if as_json:
        typer.echo(json.dumps(board))
        return
    numbers = [Column(title, justify="right") for title in ("Elo", "95% interval", "Matches")]
    table = Table("Rank", Column("Bot", overflow="fold"), *numbers, box=box.SIMPLE_HEAD)
    for entry in board["entries"]:
        table.add_row(
            str(entry["rank"] or "provisional"),
            printable(entry["bot"]),
            f"{entry['elo']:.0f}",
            f"{entry['low']:.0f} to {entry['high']:.0f}",
            str(entry["matches"]),
        )
    Console(markup=False, emoji=False).print(table)
