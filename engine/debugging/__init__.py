"""Runs a Python bot on recorded input, with pdb at the author's terminal."""

import os
import re
import subprocess
import sys
from collections.abc import Sequence
from contextlib import suppress
from importlib.resources import files

from engine.programs import Program
from engine.sandbox.unsandboxed import laid_out

BREAKPOINT = re.compile(rb"(?m)^[^#\n]*\b(breakpoint|set_trace)\(")


def run_under_pdb(
    program: Program, lines: Sequence[bytes], memory_mb: int, *, at_last_line: bool
) -> None:
    """Run the bot with no sandbox and no clock. Raises HostError.

    With `at_last_line`, it stops only once it has read that line: at a breakpoint if it has any.
    """
    sources = (data for path, data in program.files.items() if program.definition.is_source(path))
    stop = "at breakpoints" if any(map(BREAKPOINT.search, sources)) else "at once"
    with laid_out(program, memory_mb) as (command, environment, folder):
        hook = folder.with_name("hook")
        hook.mkdir()
        (hook / "input").write_bytes(b"".join(lines))
        (hook / "sitecustomize.py").write_bytes(files(__name__).joinpath("hook.py").read_bytes())
        environment["PYTHONPATH"] += f"{os.pathsep}{hook}"
        environment |= {"ARENA_STOP": stop if at_last_line else "", "PYTHONBREAKPOINT": ""}
        with subprocess.Popen(
            [sys.executable, *command[1:]], cwd=folder, env=os.environ | environment
        ) as bot:
            while bot.returncode is None:
                with suppress(KeyboardInterrupt):  # Ctrl-C is for the debugger
                    bot.wait()
