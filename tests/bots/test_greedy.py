"""house:greedy fixes the rating scale, so these choices must never change."""

import pytest

from bots.house.cheeky_monkey import greedy as cheeky_greedy
from bots.house.hungry_monkey import greedy as hungry_greedy
from tests.engine.games.playing import play
from tests.engine.games.positions import cheeky, hungry


def choice(bot, state):
    return bot.choose(state.view(state.seat), list(state.legal_actions()))


class TestCheekyMonkey:
    def test_it_steals_whenever_it_can_from_the_lowest_seat(self):
        state = play(cheeky("monkey", stacks=["", "seal", "monkey", "monkey"]), "draw")
        assert choice(cheeky_greedy, state) == "steal 2"

    def test_it_never_swaps(self):
        assert choice(cheeky_greedy, play(cheeky("monkey", stacks=["", "seal"]), "draw")) == "draw"

    def test_it_never_tucks(self):
        state = play(cheeky("seal", stacks=["dingo", ""]), "draw", "stop")
        assert choice(cheeky_greedy, state) == "stack seal"

    @pytest.mark.parametrize(
        ("left", "action"),
        [("seal zebra zebra", "draw"), ("seal seal zebra zebra zebra", "stop"), ("", "stop")],
    )
    def test_it_stops_once_the_chance_of_a_bust_is_over_one_third(self, left, action):
        state = play(cheeky("seal", stacks=["", "seal"], bag=f"seal {left}"), "draw", "steal 1")
        assert choice(cheeky_greedy, state) == action

    def test_it_stacks_the_rarest_animal_first(self):
        state = play(cheeky("dingo seal zebra"), "draw", "draw", "draw", "stop")
        assert choice(cheeky_greedy, state) == "stack seal"


@pytest.mark.parametrize(
    ("position", "action"),
    [
        ({"hand": "1 4 9 9 10 M", "pile": "5"}, "play 9 9"),
        ({"hand": "1 2 2 11", "pile": "8"}, "play 2 2"),
        ({"hand": "1 4 M M", "pile": "5"}, "play M"),
        ({"hand": "1 1 4", "pile": "5", "draw": "9"}, "play 1 1"),
        ({"hand": "4", "pile": "5", "draw": "9"}, "flip"),
        ({"hand": "4", "pile": "5"}, "take"),
        ({"hand": "", "row": "- 4 - 9"}, "reveal 1"),
    ],
)
def test_in_hungry_monkey_it_plays_its_lowest_animal_then_a_monkey_then_ants(position, action):
    assert choice(hungry_greedy, hungry(**position)) == action


@pytest.mark.parametrize("card", ["2", "3"])
def test_in_hungry_monkey_it_skips_every_choice(card):
    assert choice(hungry_greedy, play(hungry(f"{card} 5"), f"play {card}")) == "skip"
