"""Plays lines on by their seats' ways, sharing out each line's samples among what may happen."""

import numpy as np

from engine.luck.features import Floats, Ints, Positions

from .counts import ONE, count_of, each_kind, size_of
from .lines import Lines
from .moves import by_kind_of_move
from .ways import firsts, odds_of

SAMPLES = 9  # of each start, which so has at most this many lines
MOST_MOVES = 20


def played_on(starts: Positions, players: int, ways: Ints) -> Lines:
    """The lines from these positions, each until its mover must see a new card or reveal one.

    A line that still has all the samples goes on past a reveal.
    `ways` are stored ones, by start and by seat from its mover's on.
    """
    lines, ended = Lines.starting_at(starts, players, SAMPLES), []
    for number in range(MOST_MOVES):
        stops = lines.is_over() | lines.has_new_card()
        ended.append(lines[stops])
        going = []
        for kind, choosing in by_kind_of_move(lines[~stops]):
            moves = kind(choosing)
            first, samples = _share_out(choosing, moves.line, odds_of(moves, ways), number)
            made = np.flatnonzero(samples * ~moves.is_chance)
            going.append(_with_samples(moves.made(made), first[made], samples[made]))
            risked = np.flatnonzero(samples * moves.is_chance)
            waiting = _with_samples(choosing[moves.line[risked]], first[risked], samples[risked])
            # To play the card takes another move.
            goes_on = (waiting.samples == SAMPLES) & (number + 1 < MOST_MOVES)
            ended.append(waiting[~goes_on])
            if goes_on.any():
                going.append(turned_up(waiting[goes_on], number))
        if not going:
            return Lines.joined(ended)
        lines = Lines.joined(going)
    return Lines.joined([*ended, lines])


def turned_up(waiting: Lines, move_number: int) -> Lines:
    """The lines once each mover has seen the card that it reveals."""
    possible = waiting.face_down_cards()
    line, kind = each_kind(possible)
    odds = count_of(possible[line], kind) / size_of(possible)[line]
    first, samples = _share_out(waiting, line, odds, move_number)
    came = np.flatnonzero(samples)
    lines = _with_samples(waiting[line[came]], first[came], samples[came])
    lines.turn_up(ONE[kind[came]])
    return lines


def _share_out(lines: Lines, line: Ints, odds: Floats, move_number: int) -> tuple[Ints, Ints]:
    """By option: the first of its line's samples that it gets, and how many it gets.

    Nothing is drawn at random, so a start has the same lines in any batch. The offsets are spread
    evenly, and are irrational, so that no machine's rounding decides between two options.
    """
    has_split = lines.samples < SAMPLES
    steps = has_split * move_number * (1 + 5**0.5) / 2 + lines.first_sample * 2**0.5
    offsets = (np.pi / 6 + steps) % 1
    sums = np.cumsum(odds)
    sums -= (sums - odds)[firsts(line)][line]
    ends = (sums * lines.samples[line] + offsets[line]).astype(int)
    first = np.roll(ends, 1)
    first[firsts(line)] = 0
    return first, ends - first


def _with_samples(lines: Lines, first: Ints, samples: Ints) -> Lines:
    lines.first_sample += first
    lines.samples[:] = samples
    return lines
