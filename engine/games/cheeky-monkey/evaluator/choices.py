"""Finds the policies that best explain what each seat has chosen so far."""

from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from engine.luck.features import ChanceEvents, Ints, Positions
from engine.records import GameRecord

from ..rules.chips import RecordedDraws
from ..rules.state import STACKED_ANIMALS, CheekyMonkeyState
from .habits import DRAWING
from .policies import (
    RULES_OF_THUMB,
    TIE,
    WAYS_TO_DRAW,
    WAYS_TO_STACK,
    WAYS_TO_SWAP,
    WAYS_TO_TUCK,
    Situation,
    swaps,
)
from .positions import (
    BAG,
    FRONT,
    HABITS,
    MAY_SWAP,
    MOVER,
    NO_ANIMAL,
    NUMBERS,
    Watcher,
    chips_in,
    seats_at,
    seats_in,
    swapped,
)
from .search import LARGEST_BAGS

# The columns of a seat's misses: how often it went against each policy, and how often it chose.
_STARTS = np.cumsum([0, WAYS_TO_DRAW, WAYS_TO_SWAP, WAYS_TO_STACK, WAYS_TO_TUCK]).tolist()
KINDS = DRAWS, SWAPS, STACKS, TUCKS = [slice(*each) for each in pairwise(_STARTS)]
CHOSEN, COLUMNS = TUCKS.stop, TUCKS.stop + 1
# Misses are counted twice. Policies are picked by all choices, where a late one counts for more.
# Trust goes mostly by the endings of close games, where a bot that plays to win follows no policy.
FOR_PICKING, FOR_TRUST = range(2)
SHAPE = 2, COLUMNS
LATE, LATE_WEIGHT = 12, 3  # chips in the bag, at most
CLOSE, CLOSE_WEIGHT = 12, 50  # points ahead or behind, at most
# Of one game's draws, for bots can repeat an ending for hundreds of turns.
MOST_COUNTED, MOST_SEARCHES = 250, 80
DOUBT = 200  # the trust that a seat would lose by one miss in each choice


class Choices(NamedTuple):
    events: ChanceEvents
    misses: Ints  # [event, seat, count, column]: in what the mover did after that draw


class Reply(NamedTuple):
    """What the mover did after a draw."""

    swapped_with: int = -1
    stopped: bool = False
    top: int = NO_ANIMAL


def choices_in(record: GameRecord) -> Choices:
    find = _cached_choices_in if len(record.chance) <= MOST_COUNTED else _choices_in
    return find(record.players, tuple(record.actions), tuple(record.chance))


def with_policies(choices: Choices, earlier: Ints) -> ChanceEvents:
    """The events, with the policies that fit the `earlier` misses and those before each late draw.

    Late draws all get the other habits of the first one, so that their searches share positions.
    """
    events, misses = choices
    firsts, players = events.positions[events.starts], misses.shape[1]
    late = np.flatnonzero(chips_in(firsts, BAG) <= LARGEST_BAGS[0])[:MOST_SEARCHES]
    if not len(late):
        return events
    before = earlier + (np.cumsum(misses, axis=0) - misses)[late]
    first = np.roll(seats_in(firsts)[late[0], :, HABITS], firsts[late[0], MOVER], axis=0)
    habits = np.tile(first, (len(misses), 1, 1))
    habits[late, :, DRAWING:] = _policies_and_trust(before)

    positions, of_event = events.positions.copy(), np.repeat(np.arange(len(misses)), events.sizes)
    (rows,) = np.nonzero(np.isin(of_event, late))
    seats = (positions[rows, MOVER, None] + np.arange(players)) % players
    seats_in(positions)[rows, :, HABITS] = habits[of_event[rows, None], seats]
    return events._replace(positions=positions)


def _policies_and_trust(misses: Ints) -> Ints:
    """[event, seat, column of the habits]"""
    picked = np.dstack([misses[..., FOR_PICKING, kind].argmin(axis=2) for kind in KINDS])
    counted = misses[:, :, FOR_TRUST]
    missed = np.take_along_axis(counted, picked + _STARTS[:-1], axis=2).sum(axis=2)
    trust = 100 - DOUBT * missed // (counted[..., CHOSEN] + CLOSE_WEIGHT)
    return np.dstack([picked, np.maximum(trust, 0)])


def _choices_in(players: int, actions: tuple[str, ...], chance: tuple[str, ...]) -> Choices:
    watcher = Watcher(CheekyMonkeyState(players, RecordedDraws(chance)))
    for action in actions:
        watcher.apply(action)
    events = watcher.events()
    rows = events.positions[events.starts + events.came]
    replies = [_reply(actions[at:end]) for at, end in pairwise([*events.at.tolist(), None])]
    misses = np.zeros((len(rows), players, *SHAPE), np.int8)
    rows, replies = rows[:MOST_COUNTED], replies[:MOST_COUNTED]
    misses[np.arange(len(rows)), rows[:, MOVER]] = _misses(rows, *np.array(replies).T)
    return Choices(events, misses)


# A game is asked for twice: for later games' sake, and for its own. A long one takes megabytes.
_cached_choices_in = lru_cache(maxsize=128)(_choices_in)


def _reply(actions: tuple[str, ...]) -> Reply:
    reply = Reply()
    for action in actions:
        if action in STACKED_ANIMALS:
            reply = Reply(reply.swapped_with, True, NUMBERS[STACKED_ANIMALS[action]])
        elif action == "tuck":
            reply = Reply(reply.swapped_with, True)
        elif action.startswith("swap"):
            reply = Reply(int(action.removeprefix("swap")))
    return reply


def _misses(rows: Positions, swapped_with: Ints, stopped: Ints, top: Ints) -> Ints:
    """[event, count, column], given the rows that the draws led to, and the parts of each Reply."""
    misses = np.zeros((len(rows), COLUMNS), np.int8)
    rivals = np.where(swapped_with < 0, 0, (swapped_with - rows[:, MOVER]) % seats_at(rows))
    if len(at := np.flatnonzero(rows[:, MAY_SWAP])):
        misses[at, SWAPS] = (swaps(rows[at], _each(WAYS_TO_SWAP)) != rivals[at]).T
        at = at[rivals[at] > 0]
        rows[at] = swapped(rows[at], rivals[at])

    situation, in_bag = Situation(rows), chips_in(rows, BAG)
    by_kind = np.split(_each(WAYS_TO_DRAW), [RULES_OF_THUMB])
    misses[:, DRAWS] = (np.concatenate(list(map(situation.draws, by_kind))) == stopped).T
    tops, _ = situation.stacks(_each(WAYS_TO_STACK))
    misses[:, STACKS] = ((tops != top) & (top != NO_ANIMAL)).T
    misses[:, TUCKS] = ((situation.tucks(_each(WAYS_TO_TUCK)) != (top == NO_ANIMAL)) * stopped).T
    misses[:, CHOSEN] = 1
    misses[(chips_in(rows, FRONT) == 0) | (in_bag == 0)] = 0
    is_close = (in_bag <= LARGEST_BAGS[0]) & (np.abs(situation.ahead) < CLOSE + TIE)
    weights = np.where([in_bag <= LATE, is_close], [[LATE_WEIGHT], [CLOSE_WEIGHT]], 1)
    return np.asarray(weights.T[:, :, None] * misses[:, None])


def _each(policies: int) -> Ints:
    return np.arange(policies)[:, None]
