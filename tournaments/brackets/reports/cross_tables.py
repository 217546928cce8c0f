"""Who scored what against whom, laid out for a page."""

from dataclasses import dataclass

from engine import formats
from tournaments.brackets.reports.report import Row, TournamentReport

MOST_COLUMNS = 40  # past this, a grid is too large to read


@dataclass(frozen=True)
class Cell:
    score: float | None = None
    match_id: int | None = None  # of their latest match
    is_self: bool = False
    as_played: float | None = None  # if luck is taken out of the score


@dataclass(frozen=True)
class CrossTable:
    columns: list[tuple[str, str]]  # heading, and the bot's name
    rows: list[tuple[Row, list[Cell]]]


def cross_tables(report: TournamentReport) -> dict[str, CrossTable]:
    """The cross table of each group, for a round robin or gauntlet."""
    format = report.tournament.setup.format
    if not report.state or format not in (formats.Format.ROUND_ROBIN, formats.Format.GAUNTLET):
        return {}
    if report.sight.hides_results:
        return {}
    meetings = formats.cross_table(report.state)

    def cell(seed: int, rival: int) -> Cell:
        if meeting := meetings.get((seed, rival)):
            match_id = report.fixtures[meeting.tables[-1]].match_id
            if meeting.adjusted is None:
                return Cell(meeting.score, match_id)
            return Cell(meeting.adjusted, match_id, as_played=meeting.score)
        return Cell(is_self=seed == rival and not report.rivals)

    tables = {}
    for group, rows in report.groups.items():
        if report.rivals:
            rivals = list(range(len(report.rivals)))
            columns = [(version.bot.name, str(version.bot)) for version in report.rivals]
        else:
            rivals = [row.standing.seed for row in rows]
            columns = [(str(number), str(row.entrant)) for number, row in enumerate(rows, 1)]
        if len(columns) <= MOST_COLUMNS:
            cells = [(row, [cell(row.standing.seed, rival) for rival in rivals]) for row in rows]
            tables[group] = CrossTable(columns, cells)
    return tables
