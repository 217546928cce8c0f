"""Games with no scene, or with a drawing in Python."""

import gzip

import msgspec
import pytest

from arena_game import GameError
from engine.margins import margin_of
from engine.records import FaultMark
from engine.replay import replay_of
from engine.replay.changes import changes
from engine.replay.frame_maker import DRAWING_FAILED, checked_frames
from engine.replay.packing import pack
from tests.engine.replay.games import played_frames, positions, record_of
from tests.support.examples import EXAMPLES
from tests.support.games import COUNTING
from tests.support.openspiel import folder_files


@pytest.fixture
def example(add_game):
    return lambda slug, files=None: add_game(slug, files, copy_of=EXAMPLES[slug])


def test_a_seat_is_drawn_its_own_view_and_the_whole_game_has_every_view(example):
    record = record_of(example("small-poker", {"scene.py": "def draw(view): return view"}), 3)
    whole, own = replay_of(record).frames, replay_of(record, 1).frames
    for state, everything, seats in zip(positions(record), whole, own, strict=True):
        assert seats.board == {"$views": [state.view(1)]}
        assert everything.board == {"$views": [state.view(seat) for seat in range(3)]}


def test_simultaneous_moves_are_hidden_until_they_are_announced(example):
    record = record_of(example("sealed-bids"), 2)
    (first, second, *_), prize = record.actions, record.chance[1]
    opened = f"Bids: {first}, {second}. Then by chance: {prize}."
    assert [(frame.action, frame.text) for frame in replay_of(record, 1).frames[1:3]] == [
        ("?", "Seat 0 makes a hidden move."),
        (second, f"Seat 1 chooses “{second}”. {opened}"),
    ]
    assert replay_of(record, 0).frames[2].text == f"Seat 1 makes a move. {opened}"
    assert replay_of(record).frames[1].text == f"Seat 0 chooses “{first}”."


def test_a_faulted_seat_does_not_keep_its_points(example):
    record = record_of(example("small-poker"), 2, faults=[FaultMark(1, "crash", 1)])
    result = replay_of(record).frames[-1].result
    assert result.by_points
    assert result.text.endswith("Seat 1 faulted, so it loses by the gap in points.")


def test_returns_that_only_say_who_won_are_not_told_as_points(add_game):
    record = record_of(add_game("hex", folder_files("hex(board_size=5)")), 2)
    assert replay_of(record).frames[-1].result.text == f"Seat {record.ranks.index(1)} wins."
    assert margin_of(record) is None


def test_a_seeded_opening_is_explained(example):
    record = record_of(example("connect-four"), 2)
    text = replay_of(record).frames[0].text
    assert "drawn by lot" in text
    assert text.endswith(f" and {record.chance[-1]}.")


def test_thousands_of_actions_are_offered_to_a_person_but_only_counted_in_a_replay(example):
    record = record_of(example("rectangles"), 2)
    first = replay_of(record).frames[0]
    assert first.legal_count > 1000
    assert len(msgspec.json.encode(first)) < 1000
    assert len(played_frames(record, first.to_move)[0].choices) == first.legal_count


def test_a_move_costs_only_the_cells_that_it_changed(example):
    frames = replay_of(record_of(example("connect-four"), 2)).frames
    sent = msgspec.json.encode(changes(frames[3].board, frames[4].board))
    assert len(sent) < 100 < len(gzip.compress(msgspec.json.encode(frames[4].board)))


def test_clicks_can_be_several_for_one_action(add_game):
    game = add_game("counting", COUNTING | {"scene.py": "def clicks(action): return [0, action]"})
    choices = played_frames(record_of(game, 2), 0)[0].choices
    assert [choice.picks for choice in choices] == [["0", "1"], ["0", "2"]]


@pytest.mark.parametrize(
    ("scene", "cause"),
    [
        ("def draw(view): return 1 / (view['count'] < 3)", "ZeroDivisionError"),
        ("def draw(view): return {view['count']} if view['count'] > 2 else 0", "cannot hold a set"),
        ("def tell(event): return event['colour']", "KeyError"),
    ],
)
def test_a_drawing_that_fails_gives_way_to_the_plain_one(add_game, caplog, scene, cause):
    record = record_of(add_game("counting", COUNTING | {"scene.py": scene}), 2)
    frames = played_frames(record, 0)
    assert [frame.notice for frame in frames if frame.notice] == [DRAWING_FAILED]
    assert frames[-1].board == {"$views": [{"count": sum(map(int, record.actions))}]}
    assert all(frame.choices for frame in frames if frame.to_move == 0)
    assert cause in caplog.text
    assert pack(record)
    with pytest.raises(GameError, match=cause):
        list(checked_frames(record, [0]))


def test_a_margin_needs_no_scene(add_game, example):
    assert margin_of(record_of(add_game("counting", COUNTING), 2)) is None
    record = record_of(example("small-poker", {"scene.py": "raise SystemError"}), 2)
    assert margin_of(record) == abs(record.scores[0] - record.scores[1])
