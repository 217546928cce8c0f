"""`arena leaderboard`."""

import json
import os
from typing import Annotated, Any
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
    from rich import box
    from rich.console import Console
    from rich.table import Column, Table

    from engine.scheduling.durations import in_words
    from tournaments.cli.client import Client

    board = Client.configured(space).get(f"ladders/{quote(os.fsencode(ladder), safe='')}", q=search)
    if as_json:
        typer.echo(json.dumps(board))
        return
    titles = ["Elo", "95% interval", "Trend", "Matches", "Faults"]
    numbers = [Column(title, justify="right", no_wrap=True) for title in titles]
    names = [Column("Rank", no_wrap=True), Column("Bot", overflow="fold")]
    table = Table(*names, *numbers, box=box.SIMPLE_HEAD, collapse_padding=True)
    table.title = printable(f"{board['ladder']['name']} ({board['ladder']['status']})")
    if any(entry["close_to_above"] for entry in board["entries"]):
        table.caption = "~ cannot be told apart from the bot ranked above it"
    for entry in board["entries"]:
        wait = entry.get("seconds_to_rank")  # an older arena gives no estimates
        table.add_row(
            f"{entry['rank'] or entry['status']}{' ~' if entry['close_to_above'] else ''}",
            printable(entry["bot"]) + (f"\nrank in about {in_words(wait)}" if wait else ""),
            f"{entry['elo']:.0f}" if entry["rated"] else "",
            _interval(entry) if entry["rated"] else "",
            "" if entry["trend"] is None else f"{entry['trend']:+z.0f}",
            str(entry["matches"]),
            f"{entry['fault_rate']:.1%}" if entry["fault_rate"] else "",
        )
    Console(markup=False, emoji=False).print(table)
    if left := board["ladder"].get("seconds_left"):
        typer.echo(f"Its final has about {in_words(left)} to go.")
    if reason := board["ladder"].get("stopped"):
        typer.echo(printable(f"This ladder is not playing. {reason}"))


def _interval(entry: dict[str, Any]) -> str:
    low, high = entry["low"], entry["high"]
    return "fixed" if low == high else f"{low:.0f} to {high:.0f}"
