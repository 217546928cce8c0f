import random
from types import SimpleNamespace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from arena_game import GAMES
from engine.records import FaultMark
from engine.referee import final_ranks
from engine.replay import FrameMaker, replay_of
from tests.engine.games.playing import seed
from tests.engine.replay.games import CHEEKY, HUNGRY, positions, record_of

tables = given(players=st.integers(2, 6), number=st.integers(0, 10**6), seat=st.integers(0, 5))
quickly = settings(max_examples=10, derandomize=True, deadline=None)


def as_told_to(seat, state):
    """A state with only what the protocol tells this seat. Anything else raises an error."""
    told = SimpleNamespace(
        over=state.over,
        seat=state.seat,
        opening=state.opening,
        capped=state.capped,
        actions=[None] * len(state.actions),
        view={seat: state.view(seat)}.__getitem__,
        events=lambda asked, since: {seat: state.events(seat, since)}[asked],
    )
    if state.over:
        told.ranks, told.scores = state.ranks, state.scores
    elif state.seat == seat:
        told.legal_actions = state.legal_actions
    return told


@pytest.mark.parametrize("game", GAMES.values(), ids=GAMES)
@quickly
@tables
def test_a_seats_frames_need_only_its_own_views_and_events(game, players, number, seat):
    record, seat = record_of(game, players, number), seat % players
    maker = FrameMaker(game, seat)
    live = [maker.frame(as_told_to(seat, state)) for state in positions(record)]
    assert live == replay_of(record, seat).frames


@quickly
@tables
def test_cards_that_a_seat_has_not_seen_make_no_difference_to_its_frames(players, number, seat):
    seat %= players
    deck = HUNGRY.deal(players, seed(number)).chance
    unseen = [place for place in range(72) if place not in range(7 * seat, 7 * seat + 3)]
    other = deck.copy()
    for place, source in zip(
        unseen, random.Random(number).sample(unseen, len(unseen)), strict=True
    ):
        other[place] = deck[source]
    states = [HUNGRY.replay(players, each) for each in (deck, other)]
    assert len({repr(FrameMaker(HUNGRY, seat).frame(state)) for state in states}) == 1
    assert len({repr(FrameMaker(HUNGRY).frame(state)) for state in states}) == 2


@pytest.mark.parametrize("game", GAMES.values(), ids=GAMES)
@quickly
@tables
def test_the_seat_to_move_is_offered_exactly_its_legal_actions(game, players, number, seat):
    record, seat = record_of(game, players, number), seat % players
    maker = FrameMaker(game, seat, playing=True)
    for state in positions(record):
        frame = maker.frame(state)
        legal = state.legal_actions() if state.seat == seat else ()
        assert frame.legal_count == len(legal)
        assert {choice.action for choice in frame.choices} == set(legal)
        assert bool(frame.prompt) == bool(legal)


@pytest.mark.parametrize("players", [2, 6])
def test_the_points_on_the_board_are_the_games_scores(players):
    record = record_of(CHEEKY, players)
    for frame, state in zip(replay_of(record).frames, positions(record), strict=True):
        assert [frame.board[f"points {seat}"] for seat in range(players)] == state.scores()


def test_a_fault_is_told_once_and_decides_the_result():
    winner = record_of(CHEEKY, 3).ranks.index(1)
    record = record_of(CHEEKY, 3, faults=[FaultMark(winner, "timeout", 7)])
    frames = replay_of(record).frames
    assert {frame.index: frame.notice for frame in frames if frame.notice} == {
        8: f"Seat {winner} runs out of time, so the referee moves for it."
    }
    assert [len(frame.faults) for frame in frames[7:10]] == [0, 1, 1]
    assert [frame.index for frame in frames if frame.result] == [len(record.actions)]
    assert frames[-1].result.ranks == final_ranks(record)
    assert frames[-1].result.text.endswith(f"points. Seat {winner} faulted and ranks last.")


def test_forfeits_are_told_from_the_start():
    faults = [FaultMark(0, "crash", 0, forfeit=True), FaultMark(1, "memory", 0)]
    frames = replay_of(record_of(HUNGRY, 2, faults=faults), 1).frames
    assert frames[0].notice.startswith(
        "Seat 0 forfeits (crash), so the referee moves for it. Seat 1"
    )
    assert frames[-1].result.text == "Every seat faulted, so all tie."


def test_a_frame_maker_refuses_to_skip_a_move():
    state, maker = CHEEKY.deal(2, seed(0)), FrameMaker(CHEEKY, 0)
    maker.frame(state)
    state.apply("draw")
    state.apply("stop")
    with pytest.raises(ValueError, match="after 1 actions, not 2"):
        maker.frame(state)


@pytest.mark.parametrize("seat", [-1, 2])
def test_a_seat_that_the_game_lacks_is_refused(seat):
    with pytest.raises(ValueError, match="no seat"):
        replay_of(record_of(HUNGRY, 2), seat)


@pytest.mark.parametrize("game", GAMES.values(), ids=GAMES)
def test_every_action_that_moves_a_piece_has_a_flight(game):
    for frame in replay_of(record_of(game, 3), 0).frames[1:]:
        if frame.action not in ("stop", "skip"):
            assert any(flight.pieces for flight in frame.flights), frame.text
