"""The note, log and time of each move."""

import json
from dataclasses import replace

from engine.referee.clock import NS_PER_MS
from engine.referee.log import Log
from engine.referee.notes import LOG_BYTES, LONG_LOG, LONG_NOTE, NOTE_LENGTH, Notebook

from .cast import AMPLE, bot, faults, play

NOTED = "reply = json.dumps(dict(action=message['legal'][-1], note={})).encode() + b'\\n'"


def test_each_move_keeps_its_own_note_and_log():
    noter = bot("log(turns)\n" + NOTED.format("message['legal'][-1]"), on_exit="log('bye')")
    match = play(noter, deals=2)
    records = {(record.deal, record.leg): record for record in match.records}
    for leg in range(2):
        moves = [move for move in match.bots[0].moves if move.leg == leg]
        assert [move.log for move in moves] == [f"{n + 1}\n" for n in range(len(moves))]
        assert all(records[move.deal, leg].actions[move.at] == move.note for move in moves)
    assert {(move.deal, move.leg) for move in match.bots[0].moves} == records.keys()


def test_a_slow_move_is_kept_with_its_time():
    moves = play(bot("if turns == 9: spin(30)")).bots[0].moves
    assert len([move for move in moves if move.ms >= 30 and move.at >= 8]) == 2
    assert all(move.ms >= 1 for move in moves)


def test_any_note_becomes_text_that_a_database_can_keep():
    notes = "[7, {'é': [True]}, float('nan'), 'a\\0b\\ud83d', 'x' * 5000, None][min(turns, 6) - 1]"
    match = play(bot(NOTED.format(notes)))
    assert faults(match) == []
    kept = [move.note for move in match.bots[0].moves if move.note and move.leg == 0]
    assert kept == ["7", '{"é": [true]}', "NaN", "a\ufffdb?", "x" * NOTE_LENGTH]


def test_the_move_that_fails_keeps_its_log_once():
    for failure in ("exit(1)", 'reply = b\'{"action": "dance"}\\n\''):
        result = play(bot(f"if turns == 2: log('uh-oh'); {failure}")).bots[0]
        failed = [(move.leg, move.at) for move in result.moves if move.log == "uh-oh\n"]
        assert failed == [(fault.leg, fault.at) for fault in result.faults] != []
        assert len({(move.leg, move.at) for move in result.moves}) == len(result.moves)


def test_a_quick_silent_move_is_left_out_and_a_long_log_is_cut():
    log = Log()
    notebook = Notebook(log, AMPLE)
    notebook.add(0, NS_PER_MS - 1)
    log.write(b"x" * 100_000 + b"end")
    notebook.add(1, 0)
    [move] = notebook.moves
    assert move.log == "…" + "x" * (LOG_BYTES - 3) + "end"


def test_a_match_keeps_only_so_much():
    match = play(bot(NOTED.format("'x' * 900")), limits=replace(AMPLE, notes_length=3000))
    assert 3000 < len(json.dumps([move.note for move in match.bots[0].moves])) < 4000


def test_logs_leave_the_room_for_notes_and_each_game_says_once_what_it_lacks():
    talker = bot("log('x' * 900)\n" + NOTED.format("'why'"))
    limits = replace(AMPLE, notes_length=10_000, logs_length=100)
    match = play(talker, deals=2, limits=limits)
    moves = match.bots[0].moves
    assert {move.note for move in moves} == {"why"}
    assert [bool(move.log) for move in moves[:3]] == [True, False, False]
    told = [move for move in moves if move.cut]
    assert [(move.deal, move.leg) for move in told] == [(0, 0), (1, 0), (0, 1), (1, 1)]
    [why] = {why for move in told for why in move.cut}
    assert "logs of this game are cut: a match keeps 100 characters" in why


def test_times_leave_the_room_for_notes_too():
    notebook = Notebook(Log(), replace(AMPLE, notes_length=1))
    for at, note in enumerate(["", "", "", "kept", "lost", "lost"]):
        notebook.add(at, NS_PER_MS, note)
    assert [(move.at, move.note) for move in notebook.moves] == [
        (0, ""),
        (1, ""),
        (3, "kept"),
        (4, ""),
    ]
    assert "The move times of this game are cut" in notebook.moves[1].cut[0]
    assert "The notes of this game are cut" in notebook.moves[3].cut[0]


def test_a_move_says_that_its_long_note_and_log_were_cut():
    notebook = Notebook(log := Log(), AMPLE)
    for extra in 0, 1:
        log.write(b"x" * (LOG_BYTES + extra))
        notebook.add(extra, 0, "x" * (NOTE_LENGTH + extra))
    assert [move.cut for move in notebook.moves] == [(), (LONG_NOTE, LONG_LOG)]
