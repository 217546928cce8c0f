"""Runs a bot with all the rights of its user. For an author's own bots, never for the service."""

import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from pathlib import Path

from engine.programs import Program
from engine.sandbox.errors import HostError
from engine.sandbox.kit_archive import kit_archive
from engine.sandbox.packages import NO_PACKAGES
from engine.sandbox.portable_process import PortableProcess
from engine.sandbox.process import Process, run_command
from engine.sandbox.script import Script, ScriptError, ScriptResult, Words

# This Python has these too, and would prefer them to a bot's folder that has no __init__.py.
ARENA_PACKAGES = ("bots", "engine", "tournaments")
NO_SHELL = (
    "Building a bot needs the shell sh, which is not on the PATH. On Windows, run this from "
    "Git Bash, MSYS2 or WSL 2. `arena submit` needs none of them, since the arena builds the bot."
)


class Unsandboxed:
    """Uses this Python and the tools on the PATH, on any system. Bots are still timed."""

    packages = NO_PACKAGES  # this Python has its own

    @contextmanager
    def launch(self, program: Program, memory_mb: int) -> Iterator[Process]:
        with laid_out(program, memory_mb) as place, ExitStack() as cleanup:
            yield _start(*place, cleanup)

    def run(self, script: Script) -> ScriptResult:
        """With no limits, since its author is watching."""
        if not shutil.which("sh"):
            raise HostError(NO_SHELL)
        with ExitStack() as cleanup:
            root = _temporary_folder(cleanup)
            folders = {"OUT": {}, "TMPDIR": {}, "PREPARED": script.prepared}
            places = {name: _write(root / name, each).as_posix() for name, each in folders.items()}
            folder = _write(root / "bot", script.files)
            # As a file, since Windows would take the quotes in an argument apart.
            _write(root, {"script": f"exec >&2 </dev/null\n{script.text}".encode()})
            command = ["sh", "-e", "../script", *script.arguments]
            process = _start(command, {**places, **script.environment}, folder, cleanup)
            while not process.wait_for_exit(100):
                pass
            words = Words()
            words.add(process.read_log())
            if process.exit_code():
                raise ScriptError("failed", words.text())
            made = sorted(filter(Path.is_file, (root / "OUT").iterdir()))
            return ScriptResult(words.text(), {path.name: path.read_bytes() for path in made})


@contextmanager
def laid_out(program: Program, memory_mb: int) -> Iterator[tuple[list[str], dict[str, str], Path]]:
    """Write a program to a temporary folder. Gives its command, its environment and that folder."""
    with ExitStack() as cleanup:
        root = _temporary_folder(cleanup)
        folder = _write(root / "bot", program.files)
        build = _write(root / "build", program.products)
        kit = _write(root, {"kit.zip": kit_archive()}) / "kit.zip"
        for name in ARENA_PACKAGES:
            if any(folder.glob(f"{name}/**/*.py")) and f"{name}.py" not in program.files:
                (folder / name / "__init__.py").touch()
        command, environment = run_command(program, memory_mb, *map(str, (folder, build, kit)))
        yield command, environment, folder


def _temporary_folder(cleanup: ExitStack) -> Path:
    folder = tempfile.TemporaryDirectory(prefix="arena-bot-", ignore_cleanup_errors=True)
    return Path(cleanup.enter_context(folder))


def _write(folder: Path, files: Mapping[str, bytes]) -> Path:
    try:
        folder.mkdir(exist_ok=True)
        for name, data in files.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(data)
            (folder / name).chmod(0o700)
    except OSError as error:
        raise HostError(f"Cannot write {error.filename!r}: {error.strerror}.") from error
    return folder


def _find_tool(name: str) -> str:
    found = sys.executable if name == "python3" else shutil.which(name)
    if not (found := found or shutil.which(f"{name}.exe")):
        raise HostError(f"The bot needs {name}, which is not on the PATH. Install it.")
    return found


def _start(
    command: list[str], environment: Mapping[str, str], folder: Path, cleanup: ExitStack
) -> PortableProcess:
    log = folder.with_name("log")
    try:
        with log.open("wb") as written:
            read = cleanup.enter_context(log.open("rb", buffering=0))
            child = subprocess.Popen(
                [_find_tool(command[0]), *command[1:]],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=written,
                bufsize=0,
                cwd=folder,
                # In the sandbox a reply needs a flush, so it must need one here.
                env={**os.environ, "PYTHONUNBUFFERED": "", **environment},
            )
    except OSError as error:
        raise HostError(f"Cannot start {command[0]}: {error.strerror}.") from error
    process = PortableProcess(child, read)
    cleanup.callback(process.kill)
    return process
