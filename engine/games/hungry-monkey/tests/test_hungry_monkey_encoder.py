import zlib
from collections import defaultdict

import numpy as np
import pytest

from arena_game import GAMES
from arena_game.encoding import encoding
from tests.engine.games.playing import positions

GAME = "hungry-monkey"


def test_the_numbers_are_those_that_the_rules_page_lists():
    state = GAMES[GAME].deal(3, bytes(32))
    state.seat, state.effect, state.pile, state.discards = 2, "snake", ["2", "M", "3"], ["11"]
    state.hands[2], state.known_rows[2][0] = ["5", "5"], ["8", None, "?", "?"]
    code = encoding(GAME, 3)
    numbers = code.observe(state, 2)
    assert numbers[:5] == pytest.approx([0, 1, 2 / 4, 3 / 40, 24 / 40])
    cards = numbers[5:53].reshape(4, 12)
    assert np.argwhere(cards).tolist() == [[0, 4], [1, 2], [2, 1], [2, 2], [2, 11], [3, 10]]
    assert cards[0, 4] == pytest.approx(2 / 6)
    _, following, _, *empty = numbers[53:].reshape(6, 55)
    assert [*following[:3], np.sum(empty)] == pytest.approx([1, 3 / 40, 3 / 4, 0])
    assert np.argwhere(following[3:].reshape(4, 13)).tolist() == [[0, 7], [2, 12], [3, 12]]
    assert code.choices(state)[55 + 4 + 3] == "peek 0 3"


def test_plays_share_a_number_only_if_they_lead_to_the_same_position():
    state, code = GAMES[GAME].deal(2, bytes(32)), encoding(GAME)
    state.hands[0], state.pile = ["5"] * 6 + ["M"] * 6, ["4"]
    reached = defaultdict(set)
    for action in state.legal_actions():
        after = state.copy()
        after.apply(action)
        position = after.seat, after.pile, after.hands, sorted(after.discards)
        reached[code.number(state, action)].add(str(position))
    assert len(reached) < len(state.legal_actions())
    assert all(len(each) == 1 for each in reached.values())


def test_the_numbers_on_which_trained_bots_depend_never_change():
    code = encoding(GAME, 4)
    states = positions(GAMES[GAME], 4, 0, every=5)
    numbers = b"".join(code.observe(state, 1).tobytes() for state in states)
    assert (zlib.crc32(numbers), zlib.crc32(str(code.actions).encode())) == (1560768843, 2607841514)
