"""A leaderboard's entries as a table, for an arena's ladder and for a local league."""

from collections.abc import Collection, Sequence
from typing import Any

from rich import box
from rich.table import Column, Table

from engine.rating.scale import WIDEST_SHOWN_MARGIN
from engine.scheduling.durations import in_words
from tournaments.cli.terminal import printable

Entry = dict[str, Any]


def table_of(entries: Sequence[Entry], without: Collection[str] = ("Games",)) -> Table:
    rows = list(map(_cells, entries))
    # A column with nothing in it is left out, to leave room for the names.
    titles = [title for title in (rows[0] if rows else ()) if any(row[title] for row in rows)]
    titles = [title for title in titles if title not in without]
    columns = (
        Column(title, overflow="fold")
        if title == "Bot"
        else Column(title, justify="left" if title == "Rank" else "right", no_wrap=True)
        for title in titles
    )
    table = Table(*columns, box=box.SIMPLE_HEAD, collapse_padding=True)
    if any(entry["close_to_above"] for entry in entries):
        table.caption = "~ cannot be told apart from the bot ranked above it"
        table.min_width = len(table.caption)
    for row in rows:
        table.add_row(*(row[title] for title in titles))
    return table


def _cells(entry: Entry) -> dict[str, str]:
    """By column. An older arena gives no estimates, ranges or scores."""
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
        "Games": f"{entry['games']:,}",
        "Faults": f"{entry['fault_rate']:.1%}" if entry["fault_rate"] else "",
    }


def _interval(entry: Entry) -> str:
    low, high = entry["low"], entry["high"]
    if high - low > 2 * WIDEST_SHOWN_MARGIN:
        return ""
    return "fixed" if low == high else f"{low:.0f} to {high:.0f}"


def _places(entry: Entry) -> str:
    best, worst = entry.get("best_rank"), entry.get("worst_rank")
    return str(best or "") if best == worst else f"{best}-{worst}"
