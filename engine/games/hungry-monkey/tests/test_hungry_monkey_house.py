"""house:greedy fixes the rating scale, so its choices here must never change."""

import pytest

from arena_games.hungry_monkey.house import expert, greedy
from arena_games.hungry_monkey.tests.positions import hungry
from arena_kit import ask
from tests.engine.games.playing import play


def greedy_choice(state):
    return greedy.choose(state.view(state.seat), list(state.legal_actions()))


def expert_choice(state):
    return ask(expert.choose, "hungry-monkey", state)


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
def test_greedy_plays_its_lowest_animal_then_a_monkey_then_ants(position, action):
    assert greedy_choice(hungry(**position)) == action


@pytest.mark.parametrize("card", ["2", "3"])
def test_greedy_skips_every_choice(card):
    assert greedy_choice(play(hungry(f"{card} 5"), f"play {card}")) == "skip"


class TestExpert:
    def test_it_goes_out_when_it_can(self):
        assert expert_choice(hungry("10 M M", row="- - - -")).count(" ") == 3

    def test_it_uses_a_sparrow_to_put_a_monkey_in_its_row(self):
        assert expert_choice(play(hungry("2 5 M"), "play 2")).startswith("swap M")

    def test_it_peeks_at_a_card_of_its_own_that_it_does_not_know(self):
        state = hungry("3 5", row="- 5 6 9")
        state.known_rows[0][0][1] = "5"
        assert expert_choice(play(state, "play 3")) == "peek 0 2"

    def test_it_reveals_a_card_that_it_knows_will_fit(self):
        state = hungry("", pile="4 5 10", row="4 - 11 -")
        state.known_rows[0][0] = state.rows[0].copy()
        assert expert_choice(state) == "reveal 2"
