"""A Python that lacks three of Linux's calls, as conda's does."""

import os
import subprocess
import sys

import pytest

from engine.sandbox import syscalls

A_MATCH_WITHOUT_THEM = """
import os, signal
for module, name in (os, "memfd_create"), (os, "pidfd_open"), (signal, "pidfd_send_signal"):
    vars(module).pop(name, None)

from arena_game import GAMES
from engine.programs import house_program
from engine.referee import Contender, Limits, play_match
from engine.sandbox import Sandbox

bots = [Contender("bot", house_program("cheeky-monkey", "random"))] * 2
result = play_match(
    GAMES["cheeky-monkey"], bots, deals=1, seed=bytes(32), limits=Limits(), launcher=Sandbox()
)
print(len(result.records), [bot.faults for bot in result.bots])
"""


def test_a_match_is_played_in_the_sandbox():
    done = subprocess.run(
        [sys.executable, "-c", A_MATCH_WITHOUT_THEM], capture_output=True, text=True
    )
    assert done.stdout == "2 [[], []]\n", done.stderr


def test_the_stand_ins_fail_and_close_as_pythons_own_do():
    with subprocess.Popen(["true"]) as process:
        pidfd = syscalls._pidfd_open(process.pid)
    with os.fdopen(pidfd), os.fdopen(syscalls._memfd_create("test")) as file:
        assert not os.get_inheritable(pidfd)
        assert not os.get_inheritable(file.fileno())
        with pytest.raises(ProcessLookupError):
            syscalls._pidfd_send_signal(pidfd, 0)
