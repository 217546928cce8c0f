from collections import Counter

import pytest

from arena_game import GAMES, RulesError
from arena_game.chance import ordering
from arena_games.cheeky_monkey.rules.chips import CHIP_COUNTS, CHIPS, SeededDraws
from tests.engine.games.playing import chi_square, play, samples, seed


def test_a_turn_draws_the_whole_bag_by_its_ordering_and_so_does_a_copy():
    draws, bag = SeededDraws(seed(7)), CHIP_COUNTS.copy()
    for number in ordering(seed(7), "cheeky-monkey turn 3", 52):
        animal, _ = CHIPS[number]
        assert draws.copy().next_chip(3, bag) == draws.next_chip(3, bag) == animal
        bag[animal] -= 1
    with pytest.raises(RulesError, match="The bag is empty"):
        draws.next_chip(3, bag)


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


def test_each_chip_in_the_bag_is_as_likely_to_come_next():
    game = GAMES["cheeky-monkey"]
    state = play(game.replay(2, ["seal", "zebra"]), "draw", "draw")
    drawn = Counter(play(sample, "draw").chance[-1] for sample in samples(game, state, 2000))
    for animal, count in state.bag.items():
        assert drawn[animal] / 2000 == pytest.approx(count / 50, abs=0.025)
