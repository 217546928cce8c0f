"""A fault on a game's first action, and a forfeit, which both leave every move to the referee."""

import pytest
from msgspec.structs import replace

from engine.records import FaultMark, RecordError, check_record, decode_record, encode_records
from engine.replay import replay_of

from .cast import bot, play

HUNGRY = "hungry-monkey"  # its first action is a choice


@pytest.fixture(scope="module")
def records():
    played = play(bot("exit(1)"), bot(), game=HUNGRY, deals=4).records
    return list(map(decode_record, encode_records(played).splitlines()))


def notices(record):
    return {frame.index: frame.notice for frame in replay_of(record).frames if frame.notice}


def test_a_fault_on_the_first_action_is_told_as_a_fault(records):
    assert records[0].faults[0].at == 0
    assert notices(records[0]) == {1: "Seat 0 crashes, so the referee moves for it."}
    assert notices(records[3]) == {0: "Seat 0 forfeits (crash), so the referee moves for it."}


def test_an_older_record_that_does_not_say_which_is_told_as_neither(records):
    older = replace(records[0], faults=[FaultMark(0, "crash", 0)])
    assert notices(older) == {0: "After a fault (crash), the referee makes all moves for seat 0."}


def test_a_forfeit_cannot_begin_in_the_middle_of_a_game(records):
    with pytest.raises(RecordError, match="forfeit"):
        check_record(replace(records[0], faults=[FaultMark(0, "crash", 2, forfeit=True)]))
