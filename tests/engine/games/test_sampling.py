"""The whole games that are sampled from what one seat has seen."""

import json
from itertools import islice

from .models import MODELS
from .playing import positions, random_steps, samples, seed
from .test_every_game import every_table


def everything(state):
    seats = range(state.players)
    told = [(state.view(seat), state.events(seat)) for seat in seats]
    return json.dumps([told, state.legal_actions(), state.actions, state.chance])


def play_on(state, moves=30):
    *_, state = islice(random_steps(state, 0), moves)
    return state


@every_table
def test_a_sample_has_the_same_pieces(game, players):
    pieces = MODELS[game.slug].pieces
    box = MODELS[game.slug].box
    for number in range(3):
        for state in positions(game, players, number, every=7):
            [sample] = samples(game, state, 1)
            assert pieces(sample) <= box
            assert pieces(sample).total() == pieces(state).total()
            assert pieces(sample) == pieces(play_on(sample.copy(), moves=5))


@every_table
def test_samples_differ_and_random_decides_them(game, players):
    state = play_on(game.deal(players, seed(0)), moves=5)
    first, again = ([everything(play_on(s)) for s in samples(game, state, 3)] for _ in range(2))
    assert first == again
    assert len(set(first)) == 3
