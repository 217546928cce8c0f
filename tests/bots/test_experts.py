"""house:expert. Its full strength is measured by tests/benchmarks/experts.py."""

import random
from statistics import fmean

import pytest

from arena_kit import ask
from arena_kit.games import GAMES
from tests.benchmarks.experts import house_bot, play_deal
from tests.engine.games.playing import seed
from tests.engine.referee import cast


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
