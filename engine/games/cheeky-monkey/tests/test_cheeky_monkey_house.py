"""house:greedy fixes the rating scale, so its choices here must never change."""

import pytest

from arena_games.cheeky_monkey.house import expert, greedy
from arena_games.cheeky_monkey.tests.positions import cheeky
from arena_kit import ask
from tests.engine.games.playing import play


def greedy_choice(state):
    return greedy.choose(state.view(state.seat), list(state.legal_actions()))


def expert_choice(state):
    return ask(expert.choose, "cheeky-monkey", state)


class TestGreedy:
    def test_it_steals_whenever_it_can_from_the_lowest_seat(self):
        state = play(cheeky("monkey", stacks=["", "seal", "monkey", "monkey"]), "draw")
        assert greedy_choice(state) == "steal 2"

    def test_it_never_swaps(self):
        assert greedy_choice(play(cheeky("monkey", stacks=["", "seal"]), "draw")) == "draw"

    def test_it_never_tucks(self):
        state = play(cheeky("seal", stacks=["dingo", ""]), "draw", "stop")
        assert greedy_choice(state) == "stack seal"

    @pytest.mark.parametrize(
        ("left", "action"),
        [("seal zebra zebra", "draw"), ("seal seal zebra zebra zebra", "stop"), ("", "stop")],
    )
    def test_it_stops_once_the_chance_of_a_bust_is_over_one_third(self, left, action):
        state = play(cheeky("seal", stacks=["", "seal"], bag=f"seal {left}"), "draw", "steal 1")
        assert greedy_choice(state) == action

    def test_it_stacks_the_rarest_animal_first(self):
        state = play(cheeky("dingo seal zebra"), "draw", "draw", "draw", "stop")
        assert greedy_choice(state) == "stack seal"


class TestExpert:
    def test_it_covers_its_stack_with_the_animal_that_rivals_cannot_draw(self):
        state = cheeky("elephant dingo", stacks=["", "elephant elephant zebra"])
        assert expert_choice(play(state, "draw", "draw", "stop")) == "stack dingo"

    def test_it_tucks_to_keep_a_safe_chip_on_top(self):
        state = cheeky("monkey", stacks=["elephant elephant elephant", ""])
        assert expert_choice(play(state, "draw", "stop")) == "tuck"

    def test_it_stops_when_a_draw_must_bust(self):
        state = cheeky("seal zebra dingo", bag="seal zebra dingo dingo")
        assert expert_choice(play(state, "draw", "draw", "draw")) == "stop"
