from types import SimpleNamespace

import pytest

from engine.replay.results import result_of
from tests.engine.replay.games import CHEEKY


@pytest.mark.parametrize(
    ("ranks", "scores", "capped", "text"),
    [
        ([2, 1], None, False, "Seat 1 wins."),
        ([1, 3, 1], [30, 9, 30], False, "Seats 0 and 2 share first place with 30 points."),
        ([1, 2], [1.0, -1.0], False, "Seat 0 wins with 1 point."),
        ([1, 2], [-2 / 3, -4], False, "Seat 0 wins with \N{MINUS SIGN}0.667 points."),
        ([1, 1], None, True, f"The limit of {CHEEKY.move_cap:,} moves is reached. All seats tie."),
    ],
)
def test_a_result_names_every_winner_and_its_points(ranks, scores, capped, text):
    state = SimpleNamespace(ranks=lambda: ranks, scores=lambda: scores, capped=capped)
    assert result_of(CHEEKY, state, []).text == text
