"""Plays endings to learn from. They are far quicker here than by the rules, one at a time."""

import numpy as np

from engine.luck.features import Floats, Ints, Positions

from .counts import ONE, by_kind
from .lines import Bools, Lines
from .moves import by_kind_of_move
from .ways import odds_of

MOVES_PER_SEAT = 45  # an ending that takes longer is a tie between the seats that are left
SHARE_LEARNT = 0.06  # of the positions at which looking ahead does not stop


def played_out(
    starts: Positions, ways: Ints, careless: Floats, rng: np.random.Generator
) -> tuple[list[Positions], Ints]:
    """By start: some positions of one ending from it, and the ranks of its seats.

    `ways` are stored ones. They, the shares of random moves and the ranks are by start, and then by
    seat from its mover's on.
    """
    players = careless.shape[1]
    lines, noted, ended = Lines.starting_at(starts, players), [], []
    for _ in range(MOVES_PER_SEAT * players):
        looks = lines.has_new_card()
        going = []
        if looks.any():
            noted.append(lines[looks])
            going.append(_with_cards_seen(lines[looks], rng))
        for kind, choosing in by_kind_of_move(lines[~looks]):
            moves = kind(choosing)
            share = careless[choosing.start, choosing.seat][moves.line]
            odds = (1 - share) * odds_of(moves, ways) + share / np.bincount(moves.line)[moves.line]
            chosen = np.searchsorted(
                np.cumsum(odds), np.arange(len(choosing)) + _lots(choosing, rng)
            )
            reveals = moves.is_chance[chosen]
            is_sampled = (_lots(choosing, rng) < SHARE_LEARNT) & (choosing.turned_up == 0)
            noted.append(choosing[reveals | is_sampled])
            revealing = choosing[reveals]
            revealing.turn_up(_drawn(revealing.face_down_cards(), rng))
            going += [moves.made(chosen[~reveals]), revealing]
        lines = Lines.joined(going)
        is_over: Bools = lines.is_over()
        ended.append(lines[is_over])
        if not len(lines := lines[~is_over]):
            break
    path, last = Lines.joined(noted), Lines.joined([*ended, lines])
    ranks = last.ranks.T[np.argsort(last.start)]
    ranks = np.where(ranks, ranks, ranks.max(axis=1, keepdims=True) + 1)
    ends = np.cumsum(np.bincount(path.start, minlength=len(starts)))
    return np.split(path[np.argsort(path.start, kind="stable")].packed(), ends[:-1]), ranks


def _with_cards_seen(lines: Lines, rng: np.random.Generator) -> Lines:
    while (looks := lines.has_new_card()).any():
        lines.look(_drawn(lines.unknown, rng) * looks)
    return lines


def _drawn(counts: Ints, rng: np.random.Generator) -> Ints:
    """One card by lot from each of these counts."""
    ends = by_kind(counts).cumsum(axis=1)
    cards: Ints = ONE[(ends <= rng.random((len(ends), 1)) * ends[:, -1:]).sum(axis=1)]
    return cards


def _lots(lines: Lines, rng: np.random.Generator) -> Floats:
    """They keep clear of 0 and 1, where rounding could pick another line's move."""
    return rng.uniform(1e-6, 1 - 1e-6, len(lines))
