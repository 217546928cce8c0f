"""What fits on one screen that is read from the back of a room."""

from collections.abc import Iterator
from dataclasses import dataclass

from engine.formats import Place, Side
from tournaments.brackets.reports.drawing import Drawing, Measures, lay_out, playable
from tournaments.brackets.reports.fixture import Fixture
from tournaments.brackets.reports.report import Row, TournamentReport

LARGE_TYPE = Measures(box_width=310, box_gap=8)
# In the drawing's units. On a screen of 1280 by 720, names are then at least 18 pixels high.
WIDEST_BRACKET, TALLEST_BRACKET = 1100, 520
COLUMNS = 3  # as many as fit that width
MOST_ROWS = 36
MOST_ROWS_OF_GROUPS = 24  # their headings take room
MOST_SEATS_LISTED = 64  # in the list of a round's matches
FEW_SEATS = 32


@dataclass(frozen=True)
class Screen:
    """What the projector shows. Only one of its three parts is filled."""

    bracket: Drawing | None = None
    matches: list[Fixture] | None = None
    groups: dict[str, list[Row]] | None = None
    left_out: int = 0

    @property
    def has_few_matches(self) -> bool:
        return 0 < sum(len(fixture.names) for fixture in self.matches or ()) <= FEW_SEATS


def screen_for(report: TournamentReport) -> Screen:
    if report.is_in_league:
        most = max(
            2, (MOST_ROWS if len(report.groups) == 1 else MOST_ROWS_OF_GROUPS) // len(report.groups)
        )
        groups = {name: rows[:most] for name, rows in report.groups.items()}
        return Screen(groups=groups, left_out=len(report.entrants) - sum(map(len, groups.values())))
    for places in _parts_of_the_bracket(playable(report), max(1, report.round)):
        bracket = lay_out(report, places, LARGE_TYPE)
        if bracket and bracket.width <= WIDEST_BRACKET and bracket.height <= TALLEST_BRACKET:
            return Screen(bracket=bracket)
    matches = [fixture for fixture in report.rounds.get(report.round, []) if fixture.match_id]
    most = MOST_SEATS_LISTED // report.tournament.table_size
    return Screen(matches=matches[:most], left_out=max(0, len(matches) - most))


def _parts_of_the_bracket(places: list[Place], round: int) -> Iterator[list[Place]]:
    """A few columns around `round`, the most telling choice first. Each has all of that round."""
    main, losers, third = ([place for place in places if place.side == side] for side in Side)
    for behind in (1, 0):
        part = _columns_around(main, round, behind)
        if main and main[-1] in part:
            part += third
        yield part + _columns_around(losers, round, behind)
        if losers and losers[0].round > round:
            yield part


def _columns_around(side: list[Place], round: int, behind: int) -> list[Place]:
    """The columns to show.

    They start `behind` columns before the round's, or earlier near the end.
    """
    rounds = sorted({place.round for place in side})
    first = min(sum(one < round for one in rounds) - behind, len(rounds) - COLUMNS)
    shown = rounds[max(0, first) :][:COLUMNS]
    return [place for place in side if place.round in shown]
