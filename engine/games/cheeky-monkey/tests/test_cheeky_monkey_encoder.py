import zlib

import numpy as np
import pytest

from arena_game import GAMES
from arena_game.encoding import encoding
from tests.engine.games.playing import positions

GAME = "cheeky-monkey"


def test_the_numbers_are_those_that_the_rules_page_lists():
    state = GAMES[GAME].deal(3, bytes(32))
    state.seat, state.front, state.stealable = 2, ["seal"], "seal"
    state.stacks = [["monkey", "seal", "seal"], [], ["elephant"]]
    state.bag |= {"elephant": 2, "seal": 1, "monkey": 9}
    code = encoding(GAME, 3)
    numbers = code.observe(state, 2)
    assert numbers[:6] == pytest.approx([0, 1 / 47, 0.1, 0.1 / 47, 47 / 52, (4 - 17) / 40])
    bag, odds, front, lead = numbers[6:38].reshape(4, 8)
    assert (bag[1], odds[1], front[1], lead[1]) == pytest.approx((1 / 4, 1 / 47, 1, -2 / 3))
    own, following, last, *empty = numbers[38:].reshape(6, 28)
    assert following[:4] == pytest.approx([1, 17 / 104, 3 / 52, 0.2])
    assert np.argwhere(following[4:].reshape(3, 8)).tolist() == [[0, 1], [0, 7], [1, 1], [2, 7]]
    assert (own[1], last.sum(), np.sum(empty)) == pytest.approx((4 / 104, 1, 0))
    assert code.choices(state) == {0: "draw", 1: "stop", 11: "steal 0"}


def test_the_numbers_on_which_trained_bots_depend_never_change():
    code = encoding(GAME, 4)
    states = positions(GAMES[GAME], 4, 0, every=5)
    numbers = b"".join(code.observe(state, 1).tobytes() for state in states)
    assert (zlib.crc32(numbers), zlib.crc32(str(code.actions).encode())) == (3067119721, 741674211)
