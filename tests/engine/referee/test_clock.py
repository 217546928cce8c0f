"""CPU time, sleep, and fairness on a busy host."""

import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from engine.referee import FaultKind, Limits, connection
from engine.referee.clock import NS_PER_MS, Clock
from engine.sandbox import HostError

from .cast import bot, faults, first_fault, logged, play

# For tests that wait for the time to run out.
BRIEF = Limits(move_ms=10, reserve_ms=100, startup_ms=400, idle_ms=0)


def moves(clock, *cpu_ms):
    """The time shown after each move, given the CPU time in all at each reply."""
    return [clock.time_ms if clock.end_move(ms * NS_PER_MS) else "late" for ms in cpu_ms]


def test_only_time_beyond_the_move_comes_from_the_reserve():
    assert moves(Clock(Limits()), 0, 5, 25, 145, 565, 586) == [520, 520, 520, 420, 20, "late"]


def test_the_time_to_start_is_for_the_first_reply_alone():
    assert moves(Clock(Limits()), 10_120) == [420]
    assert moves(Clock(Limits()), 10_521) == ["late"]
    assert moves(Clock(Limits()), 30, 551) == [520, "late"]


def test_each_game_has_a_new_reserve():
    clock = Clock(Limits())
    assert moves(clock, 0, 500) == [520, 40]
    clock.start_game()
    assert moves(clock, 510) == [520]


def test_sleep_adds_up_over_a_game():
    clock = Clock(Limits())
    assert clock.idle(10_000)
    clock.end_move(0)
    for _ in range(20):
        clock.start_game()
    assert clock.idle(2_000 + 2 * (500 + 20))
    assert not clock.idle(5)
    clock.start_game()
    assert clock.idle(5)


def games_survived(cpu_ms, sleep_ms, nap_ms=0):
    """Of 100 games of 30 moves, after two seconds asleep to start, with a nap in each game."""
    clock, spent_ms = Clock(Limits()), 0
    clock.idle(2_000)
    clock.end_move(0)
    for game in range(100):
        for move in range(30):
            spent_ms += cpu_ms
            if not (
                clock.idle(sleep_ms + nap_ms * (not move)) and clock.end_move(spent_ms * 10**6)
            ):
                return game
        clock.start_game()
    return 100


def test_a_process_may_sleep_only_for_the_time_that_it_leaves_unused():
    assert games_survived(cpu_ms=0, sleep_ms=16) == 100
    assert games_survived(cpu_ms=0, sleep_ms=20, nap_ms=500) == 100
    assert games_survived(cpu_ms=36, sleep_ms=0) == 100
    assert games_survived(cpu_ms=0, sleep_ms=0, nap_ms=2_500) == 1
    assert games_survived(cpu_ms=36, sleep_ms=20) == 3


def test_a_bot_that_naps_in_every_game_times_out():
    napper = bot(on_message="if message['type'] == 'start': time.sleep(0.4)")
    fault = first_fault(napper, deals=30, limits=Limits(1, 20, idle_ms=600))
    assert (fault.kind, fault.leg) == (FaultKind.TIMEOUT, 0)


@pytest.mark.parametrize("setup", ["time.sleep(2)", "spin(2000)"])
def test_two_seconds_to_start_is_no_fault(setup):
    slow_starter = bot(f"if turns == 1 and message['view']['seat'] == 0: {setup}")
    assert faults(play(slow_starter, limits=Limits())) == []


@pytest.mark.parametrize(
    "on_turn",
    [
        "spin(60_000)",
        "while True: os.sched_yield()",
        "threading.Thread(target=spin, args=(60_000,)).start(); time.sleep(60)",
    ],
    ids=["loop", "yielding", "in a thread"],
)
def test_an_endless_loop_times_out(on_turn):
    fault = first_fault(bot(on_turn), limits=BRIEF)
    assert fault.kind == FaultKind.TIMEOUT
    assert "CPU time" in fault.explanation


@pytest.mark.parametrize(
    "on_turn",
    [
        "time.sleep(60)",
        "os.close(1); time.sleep(60)",
        "os.kill(os.getpid(), signal.SIGSTOP)",
        "while True: log('soon'); time.sleep(0.004)",
    ],
    ids=["sleep", "output closed", "stopped", "talking in its sleep"],
)
def test_a_sleeper_times_out(on_turn):
    fault = first_fault(bot(on_turn), limits=BRIEF)
    assert fault.kind == FaultKind.TIMEOUT
    assert "flush" in fault.explanation


def test_a_reply_that_is_not_flushed_times_out_with_that_advice():
    fault = first_fault(bot("print(reply.decode(), end=''); continue"), limits=Limits())
    assert fault.kind == FaultKind.TIMEOUT
    assert "waited for more input" in fault.explanation
    assert "flush" in fault.explanation


def test_a_reply_just_too_late_is_never_used():
    late = bot("if (games, turns) == (1, 2) and not message['view']['seat']: spin(111)")
    match = play(late, deals=2, limits=BRIEF)
    assert [(fault.kind, fault.deal) for fault in faults(match)] == [("timeout", 0), ("timeout", 1)]
    # Had the reply been kept, it would have answered the next process's first turn.
    assert all(fault.at > 1 for fault in faults(match))


def test_the_reserve_that_a_bot_is_shown_shrinks_as_it_is_used():
    thinker = bot("log(message['time_ms'])\nif turns == 2: spin(300)")
    shown = logged(play(thinker, limits=Limits(move_ms=100, reserve_ms=1000)).bots[0])
    assert shown[:2] == [1100, 1100]
    assert 700 < shown[2] <= 900


def test_a_bot_using_most_of_its_clock_on_an_overloaded_core_makes_no_fault():
    core = min(os.sched_getaffinity(0))
    load = f"""if True:
        import os, time
        os.sched_setaffinity(0, [{core}])
        while time.process_time() < 20: pass
    """
    hogs = [subprocess.Popen([sys.executable, "-c", load], start_new_session=True) for _ in "abc"]
    try:
        thinker = bot("if turns == 2: spin(0.8 * message['time_ms'])")
        match = play(thinker, limits=Limits(reserve_ms=200, idle_ms=0), core=core)
    finally:
        for hog in hogs:
            hog.kill()
            hog.wait()
    assert faults(match) == []


def test_a_stalled_referee_blames_nobody():
    source = """if True:
        from engine.referee import Limits
        from tests.engine.referee.cast import bot, faults, play
        dozer = bot("if turns == 2 and not message['view']['seat']: time.sleep(0.1)")
        print(flush=True)
        print(faults(play(dozer, deals=1, limits=Limits(5, 100, idle_ms=80))))
    """
    command = [sys.executable, "-c", source]
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, cwd=Path(__file__).parents[3]
    ) as referee:
        referee.stdout.readline()
        for _ in range(4):
            time.sleep(0.06)
            referee.send_signal(signal.SIGSTOP)
            time.sleep(0.4)
            referee.send_signal(signal.SIGCONT)
        assert referee.stdout.read() == b"[]\n"


def test_a_rival_that_spins_off_its_turn_takes_no_time_from_a_bot():
    spinners = """
        ticks = []
        def tick():
            for _ in range(20_000):
                spin(1)
                ticks.append(time.monotonic())
        for _ in range(2): threading.Thread(target=tick, daemon=True).start()
    """
    rival = bot(setup=spinners, on_exit="log(ticks)")
    # The first spin lets the rival's threads come to rest, however busy the host is.
    thinker = """
        if turns == 20:
            spin(100)
            began = time.monotonic()
            spin(100)
            log([began, time.monotonic()])
    """
    match = play(bot(thinker), rival)
    spans, ticks = logged(match.bots[0]), [t for leg in logged(match.bots[1]) for t in leg]
    assert len(spans) == 2
    assert ticks
    assert [tick for tick in ticks for began, ended in spans if began < tick < ended] == []


def test_a_host_that_never_gives_a_bot_its_time_is_to_blame(monkeypatch):
    monkeypatch.setattr(connection, "STARVED_MS", 50)
    monkeypatch.setattr(connection, "STARVED_PER_MS_ALLOWED", 0)
    with pytest.raises(HostError, match="too busy"):
        play(bot("spin(5000)"))
