"""Runs a snippet of Python in the real sandbox."""

import os
import select
from textwrap import dedent

from engine.programs import Program
from engine.sandbox import Sandbox

PATIENCE = 120  # seconds; only a broken test waits this long

# `attempt` prints the name of the error that an expression meets, or "done".
PRELUDE = """
import ctypes, errno, os, sys
libc = ctypes.CDLL(None, use_errno=True)
def c(result):
    if result == -1:
        raise OSError(ctypes.get_errno(), "")
def attempt(action):
    try:
        action()
        print("done", flush=True)
    except OSError as error:
        print(errno.errorcode[error.errno], flush=True)
"""


def program(source, files=()):
    return Program({"main.py": (PRELUDE + dedent(source)).encode(), **dict(files)}, "main.py")


def wait_for(descriptor):
    assert select.select([descriptor], [], [], PATIENCE)[0]


def read(pipe):
    wait_for(pipe)
    return os.read(pipe, 65536).decode()


def run(source, files=(), launcher=None):
    """The words that the snippet prints. It must end well."""
    with (launcher or Sandbox()).launch(program(source, files), memory_mb=128) as process:
        assert process.wait_for_exit(PATIENCE * 1000)
        assert process.exit_code() == 0, process.read_log()
        process.wait_for_output(PATIENCE * 1000)
        return process.read_output(65536).decode().split()
