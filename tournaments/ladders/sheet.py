"""A leaderboard as the rows of a spreadsheet."""

from collections.abc import Iterable

from tournaments.ladders.leaderboard import Entry
from tournaments.ladders.schemas import EntryOut, entry_out

SHARES = {"fault_rate", "score"}


def leaderboard_sheet(entries: Iterable[Entry]) -> tuple[list[str], Iterable[list[object]]]:
    """The header and the rows."""
    return list(EntryOut.model_fields), map(_row, entries)


def _row(entry: Entry) -> list[object]:
    cells = entry_out(entry)
    if not cells["rated"]:
        cells |= dict.fromkeys(["elo", "low", "high"])
    return [_rounded(*cell) for cell in cells.items()]


def _rounded(column: str, value: object) -> object:
    return round(value, 4 if column in SHARES else 1) if isinstance(value, float) else value
