"""Without the sandbox, a bot has the same protocol, clock and faults."""

import psutil
import pytest

from engine.referee import Limits
from engine.sandbox.unsandboxed import Unsandboxed

from .cast import bot, faults, first_fault, house, play

BRIEF = Limits(move_ms=20, reserve_ms=200, startup_ms=500, idle_ms=1000, memory_mb=64)
IN_A_CHILD = """
    import subprocess
    if len(sys.argv) == 1: sys.exit(subprocess.call([sys.executable, sys.argv[0], "child"]))
    log(os.getpid())
"""


def test_the_games_are_the_same_and_each_move_has_its_own_log():
    talker = bot("log(turns)", on_exit="log('bye')")
    inside, outside = play(talker, house()), play(talker, house(), launcher=Unsandboxed())
    assert faults(outside) == []
    assert outside.records == inside.records
    assert outside.bots[0].log == inside.bots[0].log
    assert [m.log for m in outside.bots[0].moves] == [m.log for m in inside.bots[0].moves]


@pytest.mark.parametrize(
    ("on_turn", "kind", "words"),
    [
        ("spin(20_000)", "timeout", "CPU time"),
        ("print(reply.decode(), end=''); continue", "timeout", "flush"),
        ("import no_such_module", "crash", "'no_such_module'"),
        ("reply *= 2", "bad-reply", "no turn had asked"),
        ("send(b'x' * 3_000_000)", "bad-reply", "more than 16,384 bytes"),
        ("held = b'x' * (80 << 20); spin(30)", "memory", "64 MB"),
    ],
)
def test_a_fault_has_the_same_explanation(on_turn, kind, words):
    fault = first_fault(bot(on_turn), limits=BRIEF, launcher=Unsandboxed())
    assert fault.kind == kind
    assert words in fault.explanation


def test_a_launchers_child_is_timed_and_ended():
    looper = bot("spin(20_000)", setup=IN_A_CHILD)
    fault = first_fault(looper, limits=BRIEF, launcher=Unsandboxed())
    assert "CPU time" in fault.explanation
    pid = int(fault.log_end)
    running = {each.pid: each.info["status"] for each in psutil.process_iter(["status"])}
    assert running.get(pid) in (None, psutil.STATUS_ZOMBIE, psutil.STATUS_DEAD)
