"""Storing and showing the matches of a game that has no scene."""

import json

import pytest

from engine.replay import replay_of
from tests.engine.replay.games import record_of
from tests.support.examples import EXAMPLES
from tests.support.games import COUNTING
from tournaments.matches import grid
from tournaments.matches.packing import PackedRecords
from tournaments.matches.watching import frames_response


@pytest.mark.parametrize("files", [{}, {"scene.py": "raise SystemError"}])
def test_storing_calls_no_drawing_and_a_game_with_no_points_has_no_closest(add_game, files):
    record = record_of(add_game("counting", COUNTING | files), 2, deal=0, leg=0)
    packed = PackedRecords.decode(PackedRecords.of([record]).encode())
    assert list(packed) == [record]
    assert grid.closest(grid.deals_of(packed.outcomes(), []), 5) == []


def test_a_drawn_board_is_sent_once_and_then_only_its_changes(add_game, rf):
    record = record_of(add_game("connect-four", copy_of=EXAMPLES["connect-four"]), 2)
    first, *others = json.loads(frames_response(rf.get("/"), record, own=[]).content)["frames"]
    assert first["board"] == [replay_of(record).frames[0].board]
    assert max(len(json.dumps(frame)) for frame in others) < 500
