"""Ways of playing that the tests share."""

import random
from itertools import islice


def seed(number):
    return number.to_bytes(32)


def play(state, *actions):
    for action in actions:
        state.apply(action)
    return state


def random_steps(state, number):
    """Play at random to the end, pausing at every position, the last one included."""
    generator = random.Random(number)
    yield state
    while not state.over:
        state.apply(generator.choice(state.legal_actions()))
        yield state


def random_game(game, players, number):
    *_, state = random_steps(game.deal(players, seed(number)), number)
    return state


def positions(game, players, number, every):
    steps = random_steps(game.deal(players, seed(number)), number)
    return (state for state in islice(steps, number, 400, every) if not state.over)


def samples(game, state, count):
    random.seed(0)
    sampler = game.sampler(state.view(state.seat), state.events(state.seat))
    return [sampler() for _ in range(count)]


def chi_square(counts, expected):
    return sum((counts[key] - value) ** 2 / value for key, value in expected.items())
