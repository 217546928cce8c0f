"""The shape of a knockout, which follows from the set-up alone."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import count
from statistics import fmean

from msgspec.structs import replace

from .places import Origin, Place, Seat, ordinal
from .seating import snake, table_count
from .setup import Format, Setup
from .tables import Side


@lru_cache(maxsize=64)
def skeleton(setup: Setup, entrants: int) -> tuple[Place, ...]:
    """The empty places, each after all that feed it. Rounds count from the knockout's first."""
    if setup.knockout_format is None:
        return ()
    double = setup.knockout_format == Format.DOUBLE_ELIMINATION
    advance = 1 if double else setup.advance or setup.table_size // 2
    columns = _main_side(_starters(setup, entrants), setup.table_size, advance)
    if double:
        places = _double_elimination(columns)
    else:
        places = [place for column in columns for place in column]
        if setup.third_place:
            places.insert(-1, _third_place(columns))
    return _labelled(sorted(places, key=lambda place: place.round))


def _starters(setup: Setup, entrants: int) -> list[Seat]:
    if setup.league_format is None:
        return [Seat(Origin.SEED, seed, label=f"Seed {seed}") for seed in range(1, entrants + 1)]
    return [
        Seat(Origin.LEAGUE, position, group, f"{ordinal(position)} in {where}")
        for position in range(1, setup.qualifiers // len(setup.group_names) + 1)
        for group in setup.group_names
        for where in [f"group {group}" if group else "the standings"]
    ]


def _seat(place: Place, position: int) -> Seat:
    return Seat(Origin.PLACE, position, place.key)


def _place(side: Side, column: int, index: int, seats: Sequence[Seat], row: float) -> Place:
    return Place(
        key=f"{side}-{column + 1}-{index + 1}",
        number=None,
        name="",
        round=column + 1,
        side=side,
        column=column,
        row=row,
        seats=tuple(seats),
        advance=1,
        depth=2 * column,  # leaves room for the third-place match
    )


def _main_side(seats: list[Seat], table_size: int, advance: int) -> list[list[Place]]:
    """Columns of places, each from top to bottom."""
    columns: list[list[Place]] = []
    while not columns or len(columns[-1]) > 1:
        tables = table_count(len(seats), table_size)
        if table_size == 2:
            tables = 1 << (tables - 1).bit_length()  # so that all byes fall in the first round
        name = {1: "Final", 2: "Semi-finals", 4: "Quarter-finals"}.get(tables)
        name = name or f"Round of {2 * tables if table_size == 2 else len(seats)}"
        column = [
            replace(
                _place(Side.MAIN, len(columns), index, table, row=0),
                name=name,
                advance=advance if tables > 1 else 1,
            )
            for index, table in enumerate(_keep_apart(snake(seats, tables)))
        ]
        columns.append(column)
        # Where the best seed won, the weakest of the runners-up is expected, and so on.
        seats = [
            _seat(place, position)
            for position in range(1, advance + 1)
            for place in (column if position % 2 else column[::-1])
        ]
    return _laid_out(columns)


def _keep_apart(tables: list[list[Seat]]) -> list[list[Seat]]:
    """Separate entrants from one group or table, by swaps with the nearest equal seat."""

    def clashes(table: list[Seat]) -> int:
        sources = [seat.source for seat in table if seat.source]
        return len(sources) - len(set(sources))

    for index, table in enumerate(tables):
        if not clashes(table):
            continue
        nearest = sorted(range(len(tables)), key=lambda other: abs(other - index))[1:]
        for lap in range(1, len(table)):
            for other in (tables[near] for near in nearest if lap < len(tables[near])):
                before = clashes(table) + clashes(other)
                table[lap], other[lap] = other[lap], table[lap]
                if clashes(table) + clashes(other) >= before:
                    table[lap], other[lap] = other[lap], table[lap]
    return tables


def _laid_out(columns: list[list[Place]]) -> list[list[Place]]:
    """Give each place a row, such that the winners' lines never cross."""
    places = {place.key: place for column in columns for place in column}
    rows: dict[str, float] = {}
    free_rows = count()

    def lay(place: Place) -> float:
        winners = [s for s in place.seats if s.origin == Origin.PLACE and s.position == 1]
        feeders = [lay(places[seat.source]) for seat in winners]
        rows[place.key] = fmean(feeders) if feeders else next(free_rows)
        return rows[place.key]

    lay(columns[-1][0])
    return [
        sorted((replace(place, row=rows[place.key]) for place in column), key=lambda p: p.row)
        for column in columns
    ]


def _third_place(columns: list[list[Place]]) -> Place:
    final = columns[-1][0]
    place = _place(Side.THIRD_PLACE, 0, 0, [_seat(semi, 2) for semi in columns[-2]], row=0)
    return replace(place, name="Third-place match", round=final.round, depth=final.depth - 1)


def _double_elimination(columns: list[list[Place]]) -> list[Place]:
    winners = [
        replace(
            place,
            name="Winners' final" if len(column) == 1 else f"Winners' round {place.round}",
            depth=max(1, 2 * place.column),  # that of the place to which its loser drops
        )
        for column in columns
        for place in column
    ]
    losers, survivor = _losers_side(columns)
    top = winners[-1]
    round = max(place.round for place in winners + losers) + 1
    final = _place(Side.MAIN, top.column + 1, 0, [_seat(top, 1), survivor], top.row)
    second = _place(Side.MAIN, top.column + 2, 0, [_seat(final, 1), _seat(final, 2)], top.row)
    return [
        *winners,
        *losers,
        replace(final, name="Grand final", round=round, depth=round),
        replace(second, name="Second final", round=round + 1, depth=round + 1, optional=True),
    ]


def _losers_side(columns: list[list[Place]]) -> tuple[list[Place], Seat]:
    """The losers' places, and the seat of the one who survives them.

    Survivors play each other and the winners' newest losers by turns. A first-round bye has no
    loser, so the place that it would feed is left out and the other seat passes on.
    """
    places: list[Place] = []
    first_losers = len(columns[0])
    depths = count(1)

    def play(pairs: Sequence[tuple[Seat | None, Seat | None]]) -> list[Seat | None]:
        depth = next(depths)
        column = places[-1].column + 1 if places else 0
        name = "Losers' final" if depth == 2 * len(columns) - 2 else f"Losers' round {column + 1}"
        height = first_losers / 2 / len(pairs)
        survivors: list[Seat | None] = []
        for index, (one, other) in enumerate(pairs):
            if one and other:
                place = _place(
                    Side.LOSERS, column, index, [one, other], (index + 0.5) * height - 0.5
                )
                places.append(replace(place, name=name, round=depth + 1, depth=depth))
            survivors.append(_seat(places[-1], 1) if one and other else one or other)
        return survivors

    alive = [_seat(place, 2) if len(place.seats) == 2 else None for place in columns[0]]
    for turn, column in enumerate(columns[1:]):
        alive = play(list(zip(alive[::2], alive[1::2], strict=True)))
        # Losers enter at the far end in every other round, which delays rematches.
        dropping = [_seat(place, 2) for place in (column if turn % 2 else column[::-1])]
        alive = play(list(zip(dropping, alive, strict=True)))
    assert alive[0]
    return places, alive[0]


def _labelled(places: list[Place]) -> tuple[Place, ...]:
    numbers = count(1)
    done: dict[str, Place] = {}

    def label(seat: Seat) -> Seat:
        if seat.origin != Origin.PLACE:
            return seat
        source = done[seat.source]
        if source.number is None:
            return replace(seat, label=" or ".join(one.label for one in source.seats))
        who = ordinal(seat.position)
        if len(source.seats) == 2:
            who = "Winner" if seat.position == 1 else "Loser"
        return replace(seat, label=f"{who} of match {source.number}")

    for place in places:
        number = next(numbers) if len(place.seats) > place.advance else None
        done[place.key] = replace(place, number=number, seats=tuple(map(label, place.seats)))
    return tuple(done.values())
