"""Where each box, name and line of a bracket goes. The template turns this into SVG."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import groupby, pairwise

from engine.formats import Kind, Origin, Place, Seat, Side, counted_samples
from tournaments.brackets.reports.report import TournamentReport

COLUMN_GAP = 36
SEAT_HEIGHT = 24  # as in brackets.css
HEADING_HEIGHT = 30
SIDE_GAP = 18
MARGIN = 22  # left of the first column, for the numbers of matches
MOST_BOXES = 128  # on a page, unless its reader asks for more


@dataclass(frozen=True)
class Measures:
    box_width: int
    box_gap: int


ON_A_PAGE = Measures(box_width=216, box_gap=12)


@dataclass(frozen=True)
class Line:
    """One seat of a box."""

    name: str
    seed: int | None = None
    score: float | None = None
    note: str = ""  # in place of a score
    look: str = ""  # "won", "lost" or "open"
    owner: str = ""


@dataclass(frozen=True)
class Box:
    place: Place
    x: int
    y: int
    lines: list[Line]
    match_id: int | None
    is_live: bool

    @property
    def height(self) -> int:
        return SEAT_HEIGHT * len(self.lines)

    @property
    def middle(self) -> int:
        return self.height // 2


@dataclass
class Drawing:
    measures: Measures
    is_whole: bool
    width: int = 0
    height: int = 0
    headings: list[tuple[int, int, str]] = field(default_factory=list)
    boxes: list[Box] = field(default_factory=list)
    paths: list[str] = field(default_factory=list)


def draw(report: TournamentReport, *, whole: bool = False) -> Drawing | None:
    """The bracket for a page. A large one leaves out its early rounds, unless `whole`."""
    places = playable(report)
    if len(places) > MOST_BOXES and not whole:
        last_left_out = places[-MOST_BOXES - 1].round
        places = [place for place in places if place.round > last_left_out]
    return lay_out(report, places, ON_A_PAGE)


def playable(report: TournamentReport) -> list[Place]:
    """The places in order of play. Byes are left out: their entrants start further on."""
    return [place for place in report.places if place.number]


def lay_out(
    report: TournamentReport, places: Sequence[Place], measures: Measures
) -> Drawing | None:
    """Draw these places, with the sides one below the other."""
    if not places:
        return None
    drawing = Drawing(measures, is_whole=len(places) == len(playable(report)))
    main, losers, third = ([p for p in places if p.side == side] for side in Side)
    _draw_side(drawing, report, main)
    if third:
        final = drawing.boxes[-1]
        _draw_side(drawing, report, third, left=final.x, top=final.y + final.height + SIDE_GAP)
    if losers:
        _draw_side(drawing, report, losers, top=drawing.height + SIDE_GAP)
    _connect(drawing)
    return drawing


def _draw_side(
    drawing: Drawing,
    report: TournamentReport,
    places: Sequence[Place],
    left: int = MARGIN,
    top: int = 0,
) -> None:
    box_width, box_gap = drawing.measures.box_width, drawing.measures.box_gap
    tallest = SEAT_HEIGHT * max(len(place.seats) for place in places)
    ordered = sorted(places, key=lambda place: (place.column, place.row))
    columns = [list(column) for _, column in groupby(ordered, key=lambda place: place.column)]
    # With early rounds or byes left out, the rest can move together.
    gaps = [b.row - a.row for column in columns for a, b in pairwise(column)]
    pitch = (tallest + box_gap) / min(gaps, default=1)
    first_row = min(place.row for place in places)
    for index, column in enumerate(columns):
        x = left + index * (box_width + COLUMN_GAP)
        name = f"{column[0].name}, if needed" if _is_in_doubt(column[0]) else column[0].name
        drawing.headings.append((x, top + HEADING_HEIGHT - 12, name))
        for place in column:
            middle = top + HEADING_HEIGHT + tallest / 2 + (place.row - first_row) * pitch
            box = _box(report, place, x, round(middle - SEAT_HEIGHT * len(place.seats) / 2))
            drawing.boxes.append(box)
            drawing.width = max(drawing.width, x + box_width + 2)
            drawing.height = max(drawing.height, box.y + box.height + 2)


def _is_in_doubt(place: Place) -> bool:
    return place.optional and place.table is None


def _box(report: TournamentReport, place: Place, x: int, y: int) -> Box:
    fixture = report.fixtures.get(place.key)
    if fixture and fixture.table != place.table:  # a correction has yet to be applied
        fixture = None
    lines = [_line(report, place, seat) for seat in place.seats]
    match_id, is_live = (fixture.match_id, fixture.is_live) if fixture else (None, False)
    return Box(place, x, y, lines, match_id, is_live)


def _line(report: TournamentReport, place: Place, seat: Seat) -> Line:
    seed, table = seat.entrant, place.table
    if seed is None:
        return Line("Nobody" if seat.decided else seat.label, look="open")
    if not report.has_seeds:
        return Line(f"Seed {seed}", look="open")
    entrant = report.entrants[seed - 1]
    score, note, look = None, "", ""
    if table and table.done:
        look = "won" if seed in place.winners else "lost"
    if entrant.disqualified_in:
        note, look = "DQ", "lost"
    elif table and table.result and seed in table.entrants:
        assert report.state is not None
        sample = counted_samples(table, report.state.disqualified).get(table.entrants.index(seed))
        score, note = (float(sample.mean), "") if sample else (None, "w/o")
    elif table and seed in table.absent:
        note, look = "left", "lost"
    elif table and table.kind != Kind.MATCH:
        note = "w/o"
    return Line(str(entrant), seed, score, note, look, entrant.bot.shown_owner)


def _connect(drawing: Drawing) -> None:
    """Draw the winners' lines, which never cross. Any other seat has a label in place of a line."""
    boxes = {box.place.key: box for box in drawing.boxes}
    for box in drawing.boxes:
        for seat in box.place.seats:
            source = boxes.get(seat.source) if seat.origin == Origin.PLACE else None
            if source and seat.position == 1 and source.place.side == box.place.side:
                start = f"M{source.x + drawing.measures.box_width} {source.y + source.middle}"
                bend = box.x - COLUMN_GAP + 12
                drawing.paths.append(f"{start}H{bend}V{box.y + box.middle}H{box.x}")
