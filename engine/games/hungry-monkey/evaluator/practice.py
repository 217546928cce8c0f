"""Plays the games that the evaluator is fitted on, and those that it is tested on."""

import random
from collections.abc import Iterator
from functools import cache

import numpy as np
from msgspec.structs import replace

from engine.luck.features import ChanceEvents, Floats, Ints
from engine.records import GameRecord

from ..rules import HungryMonkey
from .endings.practice import played_out
from .endings.ways import stored
from .players import Player, draw_table
from .positions import Position, as_array

ENDINGS_AT_TWO_SEATS, ENDINGS = 20, 8  # of each beginning
WAY_SPREAD = 1.0  # each ending's players have weights of their own, so that endings differ more
# Of a beginning's positions at three seats or more. Each differs less from the last there.
SHARE_LEARNT = 0.5


def whole_game(game: HungryMonkey, players: int, rng: random.Random) -> GameRecord:
    position, table = Position(game.deal(players, rng.randbytes(32))), draw_table(players, rng)
    while not position.state.over:
        while position.new_cards[position.state.seat]:
            position.look()
        _move(position, table)
    return GameRecord.of(game, position.state)


def practice_games(
    game: HungryMonkey, players: int, count: int, rng: random.Random
) -> Iterator[tuple[GameRecord, ChanceEvents]]:
    """So many beginnings, each with several endings, of which only the first repeats it.

    Their positions are events of one outcome each, as more games teach more than all the outcomes
    would. A record has its ending's ranks, but not its actions.
    """
    beginnings = (_beginning(game, players, rng) for _ in range(count))
    positions, tables, paths = zip(*beginnings, strict=True)
    movers = np.array([each.state.seat for each in positions])
    seated = [table[mover:] + table[:mover] for table, mover in zip(tables, movers, strict=True)]

    endings = ENDINGS_AT_TWO_SEATS if players == 2 else ENDINGS
    lots = np.random.default_rng(rng.getrandbits(64))
    ways = np.repeat([[each.way() for each in table] for table in seated], endings, axis=0)
    later, ranks = played_out(
        as_array([each.packed() for each in positions]).repeat(endings, axis=0),
        stored(lots.normal(ways, WAY_SPREAD)),
        np.repeat([[each.careless for each in table] for table in seated], endings, axis=0),
        lots,
    )
    places = (np.arange(players) - movers.repeat(endings)[:, None]) % players
    ranks_by_seat = np.take_along_axis(ranks, places, axis=1).tolist()
    for number, path in enumerate(paths):
        record, first = GameRecord.of(game, positions[number].state), number * endings
        later[first] = np.vstack([as_array(path), later[first]])
        for ending in range(first, first + endings):
            events = ChanceEvents(later[ending], *_sure_events(len(later[ending])))
            yield replace(record, ranks=ranks_by_seat[ending]), events


def _beginning(
    game: HungryMonkey, players: int, rng: random.Random
) -> tuple[Position, list[Player], list[bytes]]:
    """A game played until its draw pile is empty, its players, and the positions to learn from."""
    position, table = Position(game.deal(players, rng.randbytes(32))), draw_table(players, rng)
    state, path = position.state, [position.packed()]
    while state.draw_pile:
        if state.over:  # at the limit on turns, so it has no ending
            return _beginning(game, players, rng)
        if position.new_cards[state.seat]:
            position.look()
        else:
            _move(position, table)
        if players == 2 or rng.random() < SHARE_LEARNT:
            path.append(position.packed())
    return position, table, path


def _move(position: Position, table: list[Player]) -> None:
    action = table[position.state.seat].choose(position)
    position.note_habits(action)
    position.apply(action)


@cache
def _sure_events(count: int) -> tuple[Floats, Ints, Ints, Ints]:
    """All but the positions, for so many events of one outcome each."""
    ones = np.ones(count, int)
    return ones.astype(np.float32), ones, 0 * ones, np.arange(count)
