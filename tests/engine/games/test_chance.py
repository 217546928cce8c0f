from collections import Counter
from hashlib import blake2b

import pytest

from engine.games import GAMES, RulesError
from engine.games.chance import ordering
from engine.games.cheeky_monkey.chips import CHIP_COUNTS, CHIPS, SeededDraws

from .playing import play, seed


def chi_square(counts, expected):
    return sum((counts[key] - value) ** 2 / value for key, value in expected.items())


def test_an_ordering_is_derived_as_the_docs_say():
    stream = b"".join(blake2b(b"label %d" % block, key=seed(7)).digest() for block in range(50))
    first_namings = dict.fromkeys(byte % 52 for byte in stream if byte < 208)
    assert ordering(seed(7), "label", 52) == list(first_namings)


def test_the_worked_example_in_the_docs_holds():
    assert ordering(seed(0), "cheeky-monkey turn 0", 52)[:3] == [0, 33, 38]
    state = play(GAMES["cheeky-monkey"].deal(2, seed(0)), "draw", "draw", "draw")
    assert state.chance == ["elephant", "dingo", "dingo"]
    assert GAMES["hungry-monkey"].deal(2, seed(0)).chance[:7] == ["M", "2", "6", "5", "7", "9", "1"]


def test_a_turn_draws_the_whole_bag_by_its_ordering_and_so_does_a_copy():
    draws, bag = SeededDraws(seed(7)), CHIP_COUNTS.copy()
    for number in ordering(seed(7), "cheeky-monkey turn 3", 52):
        animal, _ = CHIPS[number]
        assert draws.copy().next_chip(3, bag) == draws.next_chip(3, bag) == animal
        bag[animal] -= 1
    with pytest.raises(RulesError, match="The bag is empty"):
        draws.next_chip(3, bag)


def test_every_order_is_equally_likely():
    orders = Counter(tuple(ordering(seed(number), "label", 4)) for number in range(4800))
    assert len(orders) == 24
    assert chi_square(orders, dict.fromkeys(orders, 200)) < 49.7  # p = 0.001, 23 degrees


def test_every_chip_in_a_part_empty_bag_is_equally_likely_on_a_second_draw():
    seconds = Counter()
    for number in range(3000):
        draws = SeededDraws(seed(number))
        bag = dict.fromkeys(CHIP_COUNTS, 0) | {"elephant": 3, "zebra": 2, "monkey": 1}
        bag[draws.next_chip(9, bag)] -= 1
        seconds[draws.next_chip(9, bag)] += 1
    assert seconds.keys() == {"elephant", "zebra", "monkey"}
    assert chi_square(seconds, {"elephant": 1500, "zebra": 1000, "monkey": 500}) < 13.8  # p = 0.001


def test_a_turns_luck_does_not_depend_on_how_many_chips_earlier_turns_drew():
    for number in range(20):
        cautious, bold = SeededDraws(seed(number)), SeededDraws(seed(number))
        for draws, chips in ((cautious, 1), (bold, 4)):
            for _ in range(chips):
                draws.next_chip(0, CHIP_COUNTS)
        assert cautious.next_chip(1, CHIP_COUNTS) == bold.next_chip(1, CHIP_COUNTS)
