"""house:expert. Its full strength is measured by tests/benchmarks/experts.py."""

import random
from statistics import fmean

import pytest

from arena_kit import ask
from arena_kit.games import GAMES
from tests.benchmarks.experts import house_bot, play_deal
from tests.engine.games.playing import play, seed
from tests.engine.games.positions import cheeky, hungry
from tests.engine.referee import cast

CHEEKY, HUNGRY = "cheeky-monkey", "hungry-monkey"


def choice(slug, state):
    return ask(house_bot(slug, "expert"), slug, state)


@pytest.mark.parametrize("slug", GAMES)
def test_it_beats_greedy(slug):
    assert fmean(play_deal(slug, 2, deal, []) for deal in range(12)) > 0.6


@pytest.mark.parametrize("slug", GAMES)
def test_in_the_sandbox_it_makes_no_fault_and_plays_alike_from_the_same_seed(slug):
    expert = cast.house("expert", slug)
    match = cast.play(expert, expert, game=slug)
    assert not cast.faults(match)
    assert match.records[0].actions == match.records[1].actions


@pytest.mark.parametrize("slug", GAMES)
@pytest.mark.parametrize("players", [3, 6])
def test_a_table_of_experts_finishes_its_game(slug, players):
    random.seed(0)
    state = GAMES[slug].deal(players, seed(0))
    while not state.over:
        state.apply(choice(slug, state))
    assert state.turns < 400


class TestCheekyMonkey:
    def test_it_covers_its_stack_with_the_animal_that_rivals_cannot_draw(self):
        state = cheeky("elephant dingo", stacks=["", "elephant elephant zebra"])
        assert choice(CHEEKY, play(state, "draw", "draw", "stop")) == "stack dingo"

    def test_it_tucks_to_keep_a_safe_chip_on_top(self):
        state = cheeky("monkey", stacks=["elephant elephant elephant", ""])
        assert choice(CHEEKY, play(state, "draw", "stop")) == "tuck"

    def test_it_stops_when_a_draw_must_bust(self):
        state = cheeky("seal zebra dingo", bag="seal zebra dingo dingo")
        assert choice(CHEEKY, play(state, "draw", "draw", "draw")) == "stop"


class TestHungryMonkey:
    def test_it_goes_out_when_it_can(self):
        assert choice(HUNGRY, hungry("10 M M", row="- - - -")).count(" ") == 3

    def test_it_uses_a_sparrow_to_put_a_monkey_in_its_row(self):
        assert choice(HUNGRY, play(hungry("2 5 M"), "play 2")).startswith("swap M")

    def test_it_peeks_at_a_card_of_its_own_that_it_does_not_know(self):
        state = hungry("3 5", row="- 5 6 9")
        state.known_rows[0][0][1] = "5"
        assert choice(HUNGRY, play(state, "play 3")) == "peek 0 2"

    def test_it_reveals_a_card_that_it_knows_will_fit(self):
        state = hungry("", pile="4 5 10", row="4 - 11 -")
        state.known_rows[0][0] = state.rows[0].copy()
        assert choice(HUNGRY, state) == "reveal 2"
