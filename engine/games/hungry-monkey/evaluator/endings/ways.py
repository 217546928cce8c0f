"""A way of playing: the weight that a bot gives to each reason for a move.

A move's score is the sum of its reasons times their weights, and its odds grow as e to that score.
Where a turn goes on, the reasons for the next move count too.
"""

from collections.abc import Iterator
from itertools import accumulate

import numpy as np
from numpy.typing import ArrayLike

from engine.luck.features import Floats, Ints

from ..positions import KINDS, MONKEY, NO_TOP, TIGER
from .counts import ANSWERING, UNKNOWN, among, count_of, each_kind, one_of_each, size_of
from .lines import Bools
from .moves import SKIP, Moves, Plays, Swaps

REASONS = {  # with how many weights each has
    # For the move itself, whatever it leads to:
    "plays": KINDS + 1,  # by kind, from the hand
    "gives": SKIP + 1,  # by kind in a swap, and then to skip it
    "gains_known_card": 1,
    "keeps_copies": 1,
    "animals": 1,
    "more_monkeys": 1,
    "gang": 1,
    "reveals_unknown": 1,
    "attacks_row": 1,  # the rival has no hand, times the chance that it cannot answer
    # For what the turn leads to:
    "in_hand": KINDS + 1,  # by kind. Copies count once, except of tigers and monkeys.
    "in_row": KINDS + 1,
    "leaves_top": KINDS,
    "leaves_kinds": 1,  # in the pile
    "empty_hand": 1,
    "goes_out": 1,
    "picks_up": 1,
    "safe_reveal": 1,
    "stops": 1,  # the chance that the rival cannot answer, by what all have seen
    "stops_with_kinds": 1,
    "stops_near_end": 1,
    "moves_again": 1,
    "may_peek": 1,
}
AT = dict(zip(REASONS, accumulate(REASONS.values(), initial=0), strict=False))
WEIGHTS = sum(REASONS.values())
STEP = 0.5  # a way is stored in signed bytes, as multiples of this

# Which moves it is a reason for, its weight's place in a way, and how much of it each move has.
Reason = tuple[Ints | slice, Ints | int, Floats | Ints | Bools | int]
ALL = slice(None)


def way_of(others: ArrayLike = 0, **weights: ArrayLike) -> Floats:
    """A way with these weights, and the rest from another way."""
    way: Floats = np.zeros(WEIGHTS) + np.asarray(others)
    for name, weight in weights.items():
        way[AT[name] : AT[name] + REASONS[name]] = weight
    return way


# Like house:greedy, it plays all that it has of its lowest animal that fits, and never swaps.
LOWEST_FIRST = way_of(
    plays=[-25, *range(30, -25, -5), 0],
    gives=10 * (np.arange(SKIP + 1) == SKIP),
    keeps_copies=-10,
    more_monkeys=-10,
)
# Like house:expert, it keeps good cards, and leaves piles that are hard to answer.
PLANNING = way_of(
    in_hand=[-9, -9, -9, -9, -7, -6, 0, -4, 1, 5, -3, 8, 4],
    in_row=[-8, -7, -5, -5, -4, -4, -2, -2, -1, 9, 8, 14, 5],
    leaves_top=[-1, 4, 3, 2, 2, 2, 0, 1, 2, -3, 0, -4],
    leaves_kinds=1.3,
    empty_hand=13,
    goes_out=40,
    picks_up=-6,
    safe_reveal=3,
    stops_with_kinds=1.7,
    stops_near_end=16,
    moves_again=4,
    may_peek=2,
)


def stored(ways: Floats) -> Ints:
    steps: Ints = np.clip(np.rint(ways / STEP), -127, 127).astype(np.int8)
    return steps


def odds_of(moves: Moves, ways: Ints) -> Floats:
    """By move, its chance to be chosen. `ways` are stored ones, by start and seat."""
    scores = _scores(moves, ways, is_first=True)
    for earlier, following in rest_of_turn(moves):
        scores[earlier] += softmax(_scores(following, ways, is_first=False), following.line)[1]
    return softmax(scores, moves.line)[0]


def rest_of_turn(moves: Moves) -> Iterator[tuple[Ints, Moves]]:
    """Some moves that leave their seat another choice, and the moves in the lines after them."""
    if isinstance(moves, Plays):
        for kind, goes_on in ((Plays, moves.moves_again), (Swaps, moves.may_swap)):
            if len(earlier := np.flatnonzero(goes_on)):
                yield earlier, kind(moves.made(earlier))


def softmax(scores: Floats, line: Ints) -> tuple[Floats, Floats]:
    """By move, its odds. And by line, a smooth form of its highest score."""
    highest = np.maximum.reduceat(scores, firsts(line))
    powers = np.exp(scores - highest[line])
    sums = np.bincount(line, powers)
    return powers / sums[line], highest + np.log(sums)


def firsts(line: Ints) -> Ints:
    """By line, the index of its first move."""
    return np.searchsorted(line, np.arange(line[-1] + 1))


def reasons(moves: Moves, is_first: bool) -> Iterator[Reason]:
    """`is_first` is false for moves that are only planned, to follow in the same turn."""
    if isinstance(moves, Plays):
        return _reasons_to_play(moves, is_first)
    return _reasons_to_swap(moves, is_first)


def _scores(moves: Moves, ways: Ints, is_first: bool) -> Floats:
    lines, weights = moves.lines, ways.reshape(-1)
    own = ((lines.start * lines.players + lines.seat) * WEIGHTS)[moves.line]
    scores = np.zeros(len(own))
    for which, place, amount in reasons(moves, is_first):
        if isinstance(which, slice):
            scores += weights.take(own + place) * amount
        else:
            np.add.at(scores, which, weights.take(own[which] + place) * amount)
    return scores * STEP


def _reasons_to_play(plays: Plays, is_first: bool) -> Iterator[Reason]:
    lines, line, kind, blind = plays.lines, plays.line, plays.kind, plays.is_chance
    from_hand, rival = ~plays.from_row, lines.next_seat()
    rival_hand, shown = lines.of(lines.hands, rival), lines.of(lines.shown, rival)
    unseen = np.where(rival_hand, size_of(rival_hand - among(rival_hand, shown)), 1)[line]
    rival_cards = size_of(rival_hand + lines.of(lines.rows, rival))[line]
    odds = lines.odds(line, plays.top)
    risk = blind * (1 - odds)  # that an unknown card does not fit
    ends_turn = ~(plays.moves_again | plays.fails | blind)
    stops = (ends_turn & ~plays.clears & (shown[line] & ANSWERING[plays.top] == 0)) * (
        1 - odds
    ) ** unseen
    pile = one_of_each(plays.pile - blind * plays.cards)
    kinds = (np.bitwise_count(pile) + blind) * ~plays.moves_again * (1 - risk)
    keeps = from_hand & (count_of(plays.hand, kind) > 0)
    empty_hand = (plays.hand == 0) * (1 - risk)

    if is_first:
        yield ALL, AT["plays"] + kind, from_hand
        yield ALL, AT["keeps_copies"], keeps & (kind != MONKEY)
        yield ALL, AT["animals"], plays.count * (kind < MONKEY) - plays.from_row * (kind < MONKEY)
        yield ALL, AT["more_monkeys"], plays.monkeys + (kind == MONKEY) * (plays.count - 1)
        yield ALL, AT["gang"], plays.is_gang
        yield ALL, AT["reveals_unknown"], blind
        yield ALL, AT["attacks_row"], stops * (rival_hand[line] == 0)
    else:
        yield ALL, AT["moves_again"], plays.moves_again
    yield ALL, AT["in_hand"] + kind, -np.where(kind >= TIGER, plays.count, ~keeps) * from_hand
    yield ALL, AT["in_hand"] + MONKEY, -plays.monkeys
    yield ALL, AT["in_row"] + kind, -1 * plays.from_row
    yield ALL, AT["leaves_top"] + np.where(plays.clears, NO_TOP, plays.top), ends_turn
    yield ALL, AT["leaves_kinds"], kinds
    yield ALL, AT["empty_hand"], empty_hand - plays.from_row
    yield ALL, AT["goes_out"], empty_hand * (plays.row == 0)
    yield ALL, AT["picks_up"], plays.fails + risk
    yield ALL, AT["safe_reveal"], blind * odds**2
    yield ALL, AT["stops"], stops
    yield ALL, AT["stops_with_kinds"], stops * kinds
    yield ALL, AT["stops_near_end"], stops / rival_cards
    yield ALL, AT["may_peek"], plays.may_peek
    gained = np.where(blind, pile, one_of_each(plays.taken) & ~one_of_each(plays.held))
    gaining = np.flatnonzero(gained)
    each, new_kind = each_kind(gained[gaining])
    yield gaining[each], AT["in_hand"] + new_kind, np.where(blind, risk, 1)[gaining[each]]


def _reasons_to_swap(swaps: Swaps, is_first: bool) -> Iterator[Reason]:
    given, gained = swaps.given, swaps.gained
    if is_first:
        yield ALL, AT["gives"] + given, 1
        yield ALL, AT["gains_known_card"], gained < UNKNOWN
    for kind, sign, last in ((given, 1, 1), (gained, -1, 0)):
        counts = (given != gained) & ((count_of(swaps.held, kind) == last) | (kind >= TIGER))
        yield ALL, AT["in_row"] + kind, sign
        yield ALL, AT["in_hand"] + kind, -sign * counts
