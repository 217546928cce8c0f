"""Runs a bot with all the rights of its user. For an author's own bots, never for the service."""

import os
import signal
import sys
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from pathlib import Path
from subprocess import PIPE, Popen

from engine.programs import Program
from engine.sandbox import host
from engine.sandbox.errors import HostError
from engine.sandbox.kit_archive import kit_archive
from engine.sandbox.process import Process, run_command
from engine.sandbox.script import Outcome, Script, read_products
from engine.sandbox.watching import watch

# This Python has these too, and would prefer them to a bot's folder that has no __init__.py.
ARENA_PACKAGES = ("bots", "engine", "tournaments")


class Unsandboxed:
    """Uses this Python and the tools on the PATH. Bots and builds are still timed and measured."""

    @contextmanager
    def launch(self, program: Program, memory_mb: int) -> Iterator[Process]:
        with ExitStack() as cleanup:
            root = _temporary_folder(cleanup)
            folder = _write(root / "bot", program.files)
            build = _write(root / "build", program.products)
            kit = _write(root, {"kit.zip": kit_archive()}) / "kit.zip"
            for name in ARENA_PACKAGES:
                if any(folder.glob(f"{name}/**/*.py")) and f"{name}.py" not in program.files:
                    (folder / name / "__init__.py").touch()
            command, environment = run_command(program, memory_mb, *map(str, (folder, build, kit)))
            yield _start(command, environment, folder, cleanup)

    def run(self, script: Script) -> Outcome:
        with ExitStack() as cleanup:
            root = _temporary_folder(cleanup)
            folders = {"OUT": {}, "TMPDIR": {}, "PREPARED": script.prepared}
            places = {name: str(_write(root / name, files)) for name, files in folders.items()}
            folder = _write(root / "bot", script.files)
            process = _start(script.command(), {**places, **script.environment}, folder, cleanup)
            words = watch(process, process.pid, [], script.limits)
            out = os.open(places["OUT"], os.O_RDONLY)
            cleanup.callback(os.close, out)
            return Outcome(words, read_products(out, script.limits))


def _temporary_folder(cleanup: ExitStack) -> Path:
    host.require_linux()
    return Path(cleanup.enter_context(tempfile.TemporaryDirectory(prefix="arena-bot-")))


def _write(folder: Path, files: Mapping[str, bytes]) -> Path:
    folder.mkdir(exist_ok=True)
    for name, data in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(data)
        (folder / name).chmod(0o700)
    return folder


def _start(
    command: list[str], environment: Mapping[str, str], folder: Path, cleanup: ExitStack
) -> Process:
    path = os.pathsep.join([str(Path(sys.executable).parent), *os.get_exec_path()])
    try:
        child = Popen(
            command,
            stdin=PIPE,
            stdout=PIPE,
            stderr=PIPE,
            bufsize=0,
            cwd=folder,
            env={**os.environ, "PATH": path, **environment},
            process_group=0,
        )
    except OSError as error:
        raise HostError(f"Cannot start {command[0]}: {error.strerror}.") from error
    cleanup.enter_context(child)
    cleanup.callback(os.killpg, child.pid, signal.SIGKILL)
    return Process(child.pid, child, cleanup)
