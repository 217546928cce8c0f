"""A leaderboard as the rows of a spreadsheet."""

from collections.abc import Iterable

from tournaments.ladders.leaderboard import Entry
from tournaments.ladders.schemas import EntryOut, entry_out
from tournaments.players.sight import current_sight

SHARES = {"fault_rate", "score"}


def leaderboard_sheet(entries: Iterable[Entry]) -> tuple[list[str], Iterable[list[object]]]:
    """The header and the rows."""
    columns = [name for name in EntryOut.model_fields if name != "alias" or current_sight().aliases]
    return columns, (_row(entry, columns) for entry in entries)


def _row(entry: Entry, columns: list[str]) -> list[object]:
    cells = entry_out(entry)
    if not cells["rated"]:
        cells |= dict.fromkeys(["elo", "low", "high"])
    return [_rounded(column, cells[column]) for column in columns]


def _rounded(column: str, value: object) -> object:
    return round(value, 4 if column in SHARES else 1) if isinstance(value, float) else value
