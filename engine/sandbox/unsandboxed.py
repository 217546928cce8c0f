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
from engine.sandbox.kit_archive import kit_archive
from engine.sandbox.process import PYTHON_OPTIONS, Process

# This Python has these too, and would prefer them to a bot's folder that has no __init__.py.
ARENA_PACKAGES = ("bots", "engine", "tournaments")


class Unsandboxed:
    """Launches a copy of the bot in this Python. The referee still times and measures it."""

    @contextmanager
    def launch(self, program: Program, memory_mb: int) -> Iterator[Process]:
        host.require_linux()
        with ExitStack() as cleanup:
            root = Path(cleanup.enter_context(tempfile.TemporaryDirectory(prefix="arena-bot-")))
            folder, kit = root / "bot", root / "kit.zip"
            kit.write_bytes(kit_archive())
            for name, data in program.files.items():
                (folder / name).parent.mkdir(parents=True, exist_ok=True)
                (folder / name).write_bytes(data)
            for name in ARENA_PACKAGES:
                if any(folder.glob(f"{name}/**/*.py")) and f"{name}.py" not in program.files:
                    (folder / name / "__init__.py").touch()
            child = Popen(
                [sys.executable, *PYTHON_OPTIONS, folder / program.entry],
                stdin=PIPE,
                stdout=PIPE,
                stderr=PIPE,
                bufsize=0,
                cwd=folder,
                env={**os.environ, "PYTHONPATH": str(kit)},
                process_group=0,
            )
            cleanup.enter_context(child)
            cleanup.callback(os.killpg, child.pid, signal.SIGKILL)
            yield Process(child.pid, child, cleanup)
