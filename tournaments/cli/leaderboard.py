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
    rows = list(map(_cells, board["entries"]))
    # A column with nothing in it is left out, to leave room for the names.
    titles = [title for title in (rows[0] if rows else ()) if any(row[title] for row in rows)]
    columns = (
        Column(title, overflow="fold")
        if title == "Bot"
        else Column(title, justify="left" if title == "Rank" else "right", no_wrap=True)
        for title in titles
    )
    table = Table(*columns, box=box.SIMPLE_HEAD, collapse_padding=True)
    table.title = printable(f"{board['ladder']['name']} ({board['ladder']['status']})")
    if any(entry["close_to_above"] for entry in board["entries"]):
        table.caption = "~ cannot be told apart from the bot ranked above it"
    for row in rows:
        table.add_row(*(row[title] for title in titles))
    Console(markup=False, emoji=False).print(table)
    if left := board["ladder"].get("seconds_left"):
        typer.echo(f"Its final has about {in_words(left)} to go.")
    if reason := board["ladder"].get("stopped"):
        typer.echo(printable(f"This ladder is not playing. {reason}"))


def _cells(entry: dict[str, Any]) -> dict[str, str]:
    """By column. An older arena gives no estimates, ranges or scores."""
    from engine.scheduling.durations import in_words

    wait, score = entry.get("seconds_to_rank"), entry.get("score")
    return {
        "Rank": f"{entry['rank'] or entry['status']}{' ~' if entry['close_to_above'] else ''}",
        "Likely": _places(entry),
        "Bot": printable(entry["bot"]) + (f"\nrank in about {in_words(wait)}" if wait else ""),
        "Elo": f"{entry['elo']:.0f}" if entry["rated"] else "",
        "95% interval": _interval(entry) if entry["rated"] else "",
        "Won": "" if score is None else f"{score:.0%}",
        "Trend": "" if entry["trend"] is None else f"{entry['trend']:+z.0f}",
        "Matches": str(entry["matches"]),
        "Faults": f"{entry['fault_rate']:.1%}" if entry["fault_rate"] else "",
    }


def _interval(entry: dict[str, Any]) -> str:
    from engine.rating.scale import WIDEST_SHOWN_MARGIN

    low, high = entry["low"], entry["high"]
    if high - low > 2 * WIDEST_SHOWN_MARGIN:
        return ""
    return "fixed" if low == high else f"{low:.0f} to {high:.0f}"


def _places(entry: dict[str, Any]) -> str:
    best, worst = entry.get("best_rank"), entry.get("worst_rank")
    return str(best or "") if best == worst else f"{best}-{worst}"
