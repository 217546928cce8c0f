"""Sample games, which tell a change to a game's play from a change to its files alone.

A sample is a hash of one seeded game of random moves: who was to move, the legal actions, the
chance and the result. Views are left out, so a game can show more and keep its ladders.
"""

import hashlib
import json
import time
from itertools import zip_longest
from random import Random

from arena_game import Game

Samples = dict[str, list[str | None]]  # by table size; None where the game's code failed

MOST_GAMES = 200  # of all table sizes together
FEWEST_AT_A_SIZE = 5
ENOUGH_SECONDS = 1.0


def take_samples(game: Game) -> Samples:
    """A slow game gives fewer, but always the same ones first."""
    samples: Samples = {str(size): [] for size in game.table_sizes}
    began = time.process_time()
    for number in range(MOST_GAMES // len(samples)):
        if number >= FEWEST_AT_A_SIZE and time.process_time() - began > ENOUGH_SECONDS:
            break
        for size in game.table_sizes:
            try:
                samples[str(size)].append(_sample(game, size, number))
            except Exception:  # it says nothing of the play, so mending it keeps the edition
                samples[str(size)].append(None)
    return samples


def joined(old: Samples, new: Samples) -> Samples | None:
    """All that the two know, or None if a game went differently in them."""
    together: Samples = {}
    for size in old | new:
        pairs = list(zip_longest(old.get(size, ()), new.get(size, ())))
        if any(before and now and before != now for before, now in pairs):
            return None
        together[size] = [before or now for before, now in pairs]
    return together


def _sample(game: Game, seats: int, number: int) -> str:
    state, chance = game.deal(seats, number.to_bytes(32)), Random(number)
    turns: list[tuple[int, list[str]]] = []
    while not state.over and len(turns) <= game.move_cap:
        legal = sorted(state.legal_actions())
        turns.append((state.seat, legal))
        state.apply(legal[int(chance.random() * len(legal))])  # the same in every Python release
    numbers = [list(map(float, each or ())) for each in (state.scores(), game.points_at(seats))]
    story = json.dumps([turns, state.chance, state.ranks(), numbers])
    return hashlib.sha256(story.encode()).hexdigest()[:16]
