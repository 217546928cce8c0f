import struct
from collections import Counter
from hashlib import blake2b

import pytest

from arena_game import GAMES
from arena_game.chance import ordering

from .playing import chi_square, play, seed


def test_an_ordering_is_derived_as_the_docs_say():
    stream = b"".join(blake2b(b"label %d" % block, key=seed(7)).digest() for block in range(50))
    first_namings = dict.fromkeys(byte % 52 for byte in stream if byte < 208)
    assert ordering(seed(7), "label", 52) == list(first_namings)


def test_the_worked_example_in_the_docs_holds():
    assert ordering(seed(0), "cheeky-monkey turn 0", 52)[:3] == [0, 33, 38]
    state = play(GAMES["cheeky-monkey"].deal(2, seed(0)), "draw", "draw", "draw")
    assert state.chance == ["elephant", "dingo", "dingo"]
    assert GAMES["hungry-monkey"].deal(2, seed(0)).chance[:7] == ["M", "2", "6", "5", "7", "9", "1"]


def test_every_order_is_equally_likely():
    orders = Counter(tuple(ordering(seed(number), "label", 4)) for number in range(4800))
    assert len(orders) == 24
    assert chi_square(orders, dict.fromkeys(orders, 200)) < 49.7  # p = 0.001, 23 degrees


@pytest.mark.parametrize("size", [257, 3000])
def test_a_long_ordering_is_derived_as_the_docs_say(size):
    stream = b"".join(blake2b(b"label %d" % block, key=seed(7)).digest() for block in range(3000))
    words = (word for (word,) in struct.iter_unpack(">I", stream) if word < 2**32 - 2**32 % size)
    assert ordering(seed(7), "label", size) == list(dict.fromkeys(word % size for word in words))


@pytest.mark.parametrize("size", [0, 1, 255, 256, 257])
def test_an_ordering_has_every_number_once(size):
    assert sorted(ordering(seed(0), "label", size)) == list(range(size))
