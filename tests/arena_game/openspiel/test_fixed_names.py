"""The games whose actions' names are asked of OpenSpiel only once."""

import random

import pytest

from arena_game.openspiel.game import SpielGame
from arena_game.openspiel.special_cases import FIXED_NAMES


@pytest.mark.parametrize("string", sorted(FIXED_NAMES))
def test_the_names_are_openspiels_own_in_every_position(string):
    game, chooser = SpielGame(string, [2]), random.Random(1)
    for _ in range(2):
        state = game.replay(2, [])
        while not state.over:
            spiel = state.position.spiel
            names = tuple(spiel.action_to_string(state.seat, id_) for id_ in spiel.legal_actions())
            assert state.legal_actions() == names
            state.apply(chooser.choice(names))
