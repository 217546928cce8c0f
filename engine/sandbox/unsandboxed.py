"""Runs a bot with all the rights of its user. For an author's own bots, never for the service."""

import os
import signal
import sys
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from subprocess import PIPE, Popen

from engine.programs import Program
from engine.sandbox import host
from engine.sandbox.process import PYTHON_OPTIONS, Process


class Unsandboxed:
    """Launches a copy of the bot in this Python. The referee still times and measures it."""

    @contextmanager
    def launch(self, program: Program, memory_mb: int) -> Iterator[Process]:
        host.require_linux()
        with ExitStack() as cleanup:
            folder = Path(cleanup.enter_context(tempfile.TemporaryDirectory(prefix="arena-bot-")))
            for name, data in program.files.items():
                (folder / name).parent.mkdir(parents=True, exist_ok=True)
                (folder / name).write_bytes(data)
            child = Popen(
                [sys.executable, *PYTHON_OPTIONS, folder / program.entry],
                stdin=PIPE,
                stdout=PIPE,
                stderr=PIPE,
                bufsize=0,
                cwd=folder,
                process_group=0,
            )
            cleanup.enter_context(child)
            cleanup.callback(os.killpg, child.pid, signal.SIGKILL)
            yield Process(child.pid, child, cleanup)
