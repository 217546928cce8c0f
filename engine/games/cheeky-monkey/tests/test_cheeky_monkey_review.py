"""Reviews of Cheeky Monkey, in endings whose best moves can be worked out by hand."""

from itertools import product

import pytest

from arena_game import GAMES
from arena_games.cheeky_monkey.review.mistakes import KINDS, mistake
from arena_games.cheeky_monkey.tests.positions import cheeky
from engine.review.judging import Decision, judge
from engine.review.loading import adviser_of

GAME = GAMES["cheeky-monkey"]


def verdict_on(state, *actions):
    """The verdict on the last of these actions."""
    for action in actions[:-1]:
        state.apply(action)
    [verdict] = judge(adviser_of(GAME, state.players), [Decision.of(state, actions[-1])])
    return verdict


def test_leaving_the_winning_chip_in_the_bag_costs_the_whole_game():
    state = cheeky("seal monkey", stacks=("", "zebra"), bag="seal monkey")
    verdict = verdict_on(state, "draw", "stop")
    assert (verdict.best, verdict.kind) == ("draw", "stops too early")
    assert verdict.cost > 0.9


def test_the_verdict_on_a_draw_does_not_depend_on_what_is_drawn():
    lucky, unlucky = (
        verdict_on(cheeky(f"monkey dingo warthog kangaroo {chip}"), *["draw"] * 5)
        for chip in ("elephant", "monkey")
    )
    assert lucky == unlucky
    assert (lucky.best, lucky.kind) == ("stop", "draws too long")


def test_the_chip_that_the_rival_will_draw_belongs_underneath():
    state = cheeky("dingo elephant", bag="dingo dingo elephant")
    verdict = verdict_on(state, "draw", "draw", "stop", "stack elephant")
    assert (verdict.best, verdict.kind) == ("stack dingo", "stacks in the wrong order")
    assert verdict.cost > 0.5


@pytest.mark.parametrize("verbs", [("draw", "stop", "steal 1", "swap 1"), ("stack seal", "tuck")])
def test_every_two_actions_have_a_kind_that_the_rules_page_explains(verbs):
    page = (GAME.folder / "README.md").read_text()
    assert all(mistake(action, best) for action, best in product(verbs, verbs) if action != best)
    assert [kind for kind in KINDS.values() if kind not in page] == []
