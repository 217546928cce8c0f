"""Copies of a game, and the whole games that are sampled from what one seat has seen."""

import json
from itertools import islice

from .models import MODELS
from .playing import play, positions, random_steps, samples, seed
from .test_every_game import every_table


def everything(state):
    seats = range(state.players)
    told = [(state.view(seat), state.events(seat)) for seat in seats]
    return json.dumps([told, state.legal_actions(), state.actions, state.chance])


def play_on(state, moves=30):
    *_, state = islice(random_steps(state, 0), moves)
    return state


@every_table
def test_a_copy_goes_its_own_way_with_the_same_chance(game, players):
    for state in positions(game, players, 0, every=37):
        before = everything(state)
        first, second = state.copy(), state.copy()
        assert everything(first) == before
        assert everything(play_on(first)) == everything(play_on(second)) != before
        assert everything(state) == before


@every_table
def test_a_copy_draws_what_the_original_will(game, players):
    state = play_on(game.deal(players, seed(0)), moves=2)
    assert everything(play_on(state.copy())) == everything(play_on(state))
    replayed = play(game.replay(players, state.chance), state.actions[0])
    assert everything(play(replayed.copy(), *state.actions[1:])) == everything(state)


@every_table
def test_a_sample_looks_the_same_to_the_seat_and_has_the_same_pieces(game, players):
    pieces = MODELS[game.slug].pieces
    box = MODELS[game.slug].box
    for number in range(3):
        for state in positions(game, players, number, every=7):
            [sample], seat = samples(game, state, 1), state.seat
            assert sample.view(seat) == state.view(seat)
            assert sample.events(seat) == state.events(seat)
            assert sample.legal_actions() == state.legal_actions()
            assert pieces(sample) <= box
            assert pieces(sample).total() == pieces(state).total()
            assert pieces(sample) == pieces(play_on(sample.copy(), moves=5))


@every_table
def test_samples_differ_and_random_decides_them(game, players):
    state = play_on(game.deal(players, seed(0)), moves=5)
    first, again = ([everything(play_on(s)) for s in samples(game, state, 3)] for _ in range(2))
    assert first == again
    assert len(set(first)) == 3
