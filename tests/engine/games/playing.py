"""Ways of playing that the tests share."""

import random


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
