"""A short, seeded form of tests/benchmarks/reviews/advice.py."""

import pytest

from tests.benchmarks.reviews.flaws import FLAWS, summary_with
from tests.benchmarks.reviews.following import followed_games, scores_by_deal


# So few games cannot show the small lead over Cheeky Monkey's expert.
@pytest.mark.parametrize(
    ("slug", "rival", "least"),
    [("cheeky-monkey", "greedy", 0.65), ("hungry-monkey", "expert", 0.55)],
)
def test_following_the_advice_wins(slug, rival, least):
    _, without_luck = scores_by_deal(followed_games(slug, rival, 2, 10, "test"))
    assert without_luck.mean() > least


@pytest.mark.parametrize(
    ("slug", "kind"),
    [
        ("cheeky-monkey", "stops too early"),
        ("cheeky-monkey", "stacks in the wrong order"),
        ("hungry-monkey", "flips when it should play"),
    ],
)
def test_a_flaw_planted_in_the_expert_comes_out_on_top(slug, kind):
    assert summary_with(slug, FLAWS[slug][kind], 3, "test").kinds[0].kind == kind


def test_a_mistake_that_a_small_change_would_mend_is_named_by_that_and_lists_it():
    kind = "plays too few cards"
    summary = summary_with("hungry-monkey", FLAWS["hungry-monkey"][kind], 3, "test")
    named = [move for _, move in summary.moves if move.kind == kind]
    assert any(not move.best.startswith(move.action) for move in named)
    for move in named:
        assert any(len(option.split()) > len(move.action.split()) for option, _ in move.options)
