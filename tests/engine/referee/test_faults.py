"""Crashes, memory, and what a fault costs."""

from dataclasses import replace

import pytest

from engine.records import FaultMark, encode_records, verify_lines
from engine.referee import FaultKind

from .cast import AMPLE, bot, faults, first_fault, play

SMALL = replace(AMPLE, memory_mb=32)


@pytest.mark.parametrize(
    ("setup", "words", "log"),
    [
        ("sys.exit('no weights')", "status 1", "no weights"),
        ("import no_such_module", "status 1", "ModuleNotFoundError"),
        ("sys.exit(137)", "status 137", ""),
        ("sys.exit()", "many games. With the kit, end the file with run(choose).", ""),
        ("os.abort()", "signal 6", ""),
        ("log('MemoryError, handled'); 1 / 0", "status 1", "ZeroDivisionError"),
    ],
)
def test_a_crash_is_explained_with_the_end_of_the_log(setup, words, log):
    fault = first_fault(bot(setup=setup))
    assert fault.kind == FaultKind.CRASH
    assert words in fault.explanation
    assert log in fault.log_end


def test_a_fault_costs_one_game_and_the_next_has_a_new_process():
    match = play(bot("if games == 2: exit(1)", setup="log('born')"), deals=3)
    tested = match.bots[0]

    assert [(fault.leg, fault.deal) for fault in tested.faults] == [(0, 1), (1, 1)]
    assert tested.log.split() == ["born"] * 4
    assert match.finishes[1] == [[2, 1], [2, 1]]
    assert match.records[1].faults == [FaultMark(0, "crash", tested.faults[0].at)]
    assert match.records[2].faults == []
    assert verify_lines(encode_records(match.records).splitlines()).ok == 6


def test_three_faults_forfeit_the_rest_of_the_leg():
    match = play(bot(setup="exit(1)"), deals=5)
    tested, rival = match.bots

    assert [(fault.leg, fault.deal) for fault in tested.faults] == [
        (leg, deal) for leg in (0, 1) for deal in (0, 1, 2)
    ]
    assert (tested.forfeits, tested.score, rival.score) == (4, 0, 1)
    assert match.records[4].faults == [FaultMark(0, "crash", 0, forfeit=True)]


def test_there_is_a_result_even_if_all_bots_crash():
    match = play(*[bot(setup="exit(1)")] * 3, game="hungry-monkey")
    assert [result.score for result in match.bots] == [0.5] * 3
    assert verify_lines(encode_records(match.records).splitlines()).ok == 3


def test_a_check_can_stop_at_the_first_fault():
    match = play(bot("if games == 2: exit(1)"), deals=5, stop_after=lambda record: record.faults)
    assert len(match.records) == len(match.finishes) == 2


HOGS = {
    "heap": "held = [b'x' * (1 << 20) for _ in range(100)]",
    "one huge request": "held = bytes(2 << 30)",
    "shared map": """
        import mmap
        held = mmap.mmap(-1, 100 << 20)
        for _ in range(100): held.write(b'x' * (1 << 20))
    """,
    "map that grows down": """
        import mmap
        held = mmap.mmap(-1, 100 << 20, flags=mmap.MAP_PRIVATE | 0x100)
        for _ in range(100): held.write(b'x' * (1 << 20))
    """,
    "page tables": """
        import mmap
        held = mmap.mmap(-1, 40 << 30, flags=mmap.MAP_PRIVATE, prot=mmap.PROT_READ)
        held.madvise(mmap.MADV_NOHUGEPAGE)
        held[:: 2 << 20]
    """,
    "one file in /tmp": "open('/tmp/big', 'wb').writelines([bytes(1 << 20)] * 100)",
    "heap and /tmp together": "open('/tmp/f', 'wb').writelines([bytes(1 << 20)] * 15)\n"
    "held = b'x' * (16 << 20)",
    "empty files in /tmp": "for name in range(40_000): open(f'/tmp/{name}', 'wb').close()",
}


@pytest.mark.parametrize("source", HOGS.values(), ids=HOGS)
def test_too_much_memory_is_a_fault_however_it_is_held(source):
    assert first_fault(bot("spin(1)", setup=source), limits=SMALL).kind == FaultKind.MEMORY


def test_thread_stacks_do_not_use_up_the_memory():
    source = """
        for _ in range(32):
            threading.Thread(target=time.sleep, args=(60,), daemon=True).start()
        held = b'x' * (12 << 20)
    """
    assert faults(play(bot(setup=source), limits=SMALL)) == []
