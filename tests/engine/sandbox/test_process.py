"""Pausing and measuring a process, and ending it."""

import signal
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import psutil
import pytest

from engine.sandbox import Activity, Sandbox
from engine.sandbox.unsandboxed import Unsandboxed

from .running import PATIENCE, program, read, run

ROOT = Path(__file__).parents[3]
launchers = pytest.mark.parametrize("launcher", [Sandbox(), Unsandboxed()], ids=["in", "out"])


def eventually(condition):
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def is_gone(process):
    with suppress(psutil.NoSuchProcess):
        return not process.is_running() or process.status() == psutil.STATUS_ZOMBIE
    return True


def python(source, **options):
    return subprocess.Popen([sys.executable, "-c", source], cwd=ROOT, text=True, **options)


def test_a_paused_process_uses_no_time_until_it_is_resumed():
    spinner = program("import time\nprint(flush=True)\nwhile time.process_time() < 20: pass")
    with Sandbox().launch(spinner, memory_mb=128) as process:
        read(process.stdout)
        process.pause()
        eventually(lambda: process.activity() is Activity.ASLEEP)
        time.sleep(0.05)
        before = process.cpu_ns()
        time.sleep(0.05)
        assert process.cpu_ns() - before < 1_000_000
        process.resume()
        eventually(lambda: process.cpu_ns() - before > 10_000_000)


@launchers
@pytest.mark.parametrize(
    ("source", "code"), [("exit(137)", 137), ("ctypes.string_at(0)", -signal.SIGSEGV)]
)
def test_an_exit_status_is_told_apart_from_a_signal(launcher, source, code):
    with launcher.launch(program(source), memory_mb=128) as process:
        assert process.wait_for_exit(PATIENCE * 1000)
        assert process.exit_code() == code


def test_memory_is_measured_after_the_first_thread_has_ended():
    source = """
        import threading, time
        def hold():
            held = b"x" * (40 << 20)
            print(flush=True)
            time.sleep(120)
        threading.Thread(target=hold).start()
        libc.pthread_exit(0)
    """
    with Sandbox().launch(program(source), memory_mb=128) as process:
        read(process.stdout)
        eventually(lambda: psutil.Process(process.pid).status() == psutil.STATUS_ZOMBIE)
        assert process.memory_bytes() > 40 << 20


def test_leaving_ends_every_process_and_closes_every_file():
    Sandbox().check()
    files = psutil.Process().num_fds()
    with Sandbox().launch(program("import time; time.sleep(120)"), memory_mb=128) as process:
        bot = psutil.Process(process.pid)
        family = [bot, *bot.parents()[:2]]
    assert not any(member.is_running() for member in family)
    assert psutil.Process().num_fds() <= files


@pytest.mark.parametrize("paused", [False, True])
def test_nothing_outlives_a_referee_that_is_killed(paused):
    # Starting afresh from a thread clears a process's own death signal.
    bot = """
        import threading
        sleep = ["python3", "-c", "import time; print(flush=True); time.sleep(300)"]
        threading.Thread(target=os.execv, args=("/usr/bin/python3", sleep)).start()
    """
    source = f"""if True:
        from engine.sandbox import Sandbox
        from tests.engine.sandbox.running import program, read
        with Sandbox().launch(program({bot!r}), 128) as process:
            read(process.stdout)
            if {paused}:
                process.pause()
            print(flush=True)
            input()
    """
    with python(source, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as referee:
        referee.stdout.readline()
        family = psutil.Process(referee.pid).children(recursive=True)
        referee.kill()
    assert len(family) == 3
    eventually(lambda: all(map(is_gone, family)))


def test_the_sandbox_works_for_an_ordinary_user():
    source = """if True:
        import os
        from engine.sandbox import Sandbox
        from tests.engine.sandbox.running import run
        Sandbox().check()  # loads all that is needed, from wherever this Python lies
        if os.geteuid() == 0:
            os.setgroups([])
            os.setgid(65534)
            os.setuid(65534)
        Sandbox().check()
        print(*run("attempt(lambda: open('main.py', 'a'))"))
    """
    with python(source, stdout=subprocess.PIPE) as user:
        assert user.stdout.read() == "EROFS\n"


def test_an_unsandboxed_bot_runs_in_a_copy_that_is_then_removed():
    source = "print(open('data/x').read(), os.getcwd())"
    data, folder = run(source, {"data/x": b"banana"}, Unsandboxed())
    assert data == "banana"
    assert not Path(folder).exists()
