"""Playing a subclass of Rules, or an example, with no folder of its own."""

import random

from arena_game.rules_game import RulesGame


def game_of(rules, **settings):
    game = RulesGame(rules)
    vars(game).update({"slug": "small", "table_sizes": (2, 3), **settings})
    return game


def seed(number):
    return number.to_bytes(32)


def play(state, *actions):
    for action in actions:
        state.apply(action)
    return state


def random_steps(state, number=0):
    """The state before each of its random actions."""
    chooser = random.Random(number)
    while not state.over:
        yield state
        state.apply(chooser.choice(state.legal_actions()))


def played_out(state, number=0):
    for _ in random_steps(state, number):
        pass
    return state
