"""The sandbox in its two forms: one process for a bot, and a process tree for a build."""

import os
import shutil
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from pathlib import Path

from engine.programs import Program
from engine.sandbox import gate, host
from engine.sandbox.errors import SandboxError
from engine.sandbox.filesystem import (
    BOT_FOLDER,
    BUILD_FOLDER,
    BUILD_TOOLS,
    KIT_PATH,
    OUT_FOLDER,
    PACKAGES_FOLDER,
    PREPARED_FOLDER,
    TMP_MB,
    one_core,
    own_path,
    scratch,
    system_mounts,
)
from engine.sandbox.gate import Cell
from engine.sandbox.kit_archive import kit_archive
from engine.sandbox.linux_process import LinuxProcess
from engine.sandbox.meter import Meter, unmetered
from engine.sandbox.openspiel import with_openspiel
from engine.sandbox.packages import NO_PACKAGES, Packages
from engine.sandbox.process import run_command
from engine.sandbox.script import Script, ScriptResult
from engine.sandbox.seccomp import compile_filter
from engine.sandbox.watching import read_products, watch

THREADS = 64
OPEN_FILES = 64
SCRIPT_OPEN_FILES = 512
NO_TELEMETRY = {"ORT_DISABLE_TELEMETRY": "1"}  # or onnxruntime logs that it cannot report home


class Sandbox:
    """Runs bots and builds in isolation. `hidden` folders stay unseen even in a system folder."""

    def __init__(
        self,
        hidden: Sequence[Path] = (),
        meter: Meter = unmetered,
        packages: Packages = NO_PACKAGES,
    ) -> None:
        self.packages = packages
        self._hidden = tuple(hidden)
        self._meter = meter

    def check(self) -> None:
        """Run Python in the sandbox, or raise a SandboxError that names the cure."""
        probe = Program({"main.py": b"import json, random, threading\n"}, "main.py")
        with self.launch(probe, memory_mb=64) as process:
            if not gate.readable(process.exited) or process.exit_code() != 0:
                raise SandboxError(
                    f"Python does not run in the sandbox: {gate.complaint(process.stderr)}",
                    "Install the system's own with: sudo apt-get install --reinstall python3",
                )

    @contextmanager
    def launch(self, program: Program, memory_mb: int) -> Iterator[LinuxProcess]:
        host.require_linux()
        command, environment = run_command(program, memory_mb, BOT_FOLDER, BUILD_FOLDER, KIT_PATH)
        tools = [host.find_tool(name) for name in ("prlimit", "sh")]
        executable = command[0]
        if not executable.startswith(BUILD_FOLDER):
            tool = host.find_tool(executable, program.definition.packages)
            command[0], executable = str(tool), str(tool.resolve())
            tools.append(tool)
        cell = Cell(
            command=command,
            environment=environment,
            mounts=[
                *system_mounts(tools, self._hidden, program.definition.run.binds),
                *scratch("/tmp", TMP_MB),
                *own_path(executable),
            ],
            files={
                **{f"{BOT_FOLDER}/{path}": data for path, data in program.files.items()},
                **{f"{BUILD_FOLDER}/{name}": data for name, data in program.products.items()},
                KIT_PATH: kit_archive(),
            },
            seccomp=compile_filter(),
            memory_mb=memory_mb,
            threads=THREADS,
            open_files=OPEN_FILES,
        )
        cell = with_openspiel(cell)
        if self.packages.used_by(program):
            cell = _with_packages(cell, self.packages.folder)
        with self._meter(program) as report, ExitStack() as cleanup:
            yield gate.start(cell, cleanup, report).process

    def run(self, script: Script) -> ScriptResult:
        host.require_linux()
        limits = script.limits
        compiler = shutil.which(script.compiler, path=host.SYSTEM_PATH)
        places = {"OUT": OUT_FOLDER, "PREPARED": PREPARED_FOLDER, "TMPDIR": "/tmp"}
        cell = Cell(
            command=script.command(),
            environment={"PATH": "/usr/bin:/bin", "LC_ALL": "C.UTF-8"}
            | {**places, **script.environment},
            mounts=[
                *system_mounts([], self._hidden, [*BUILD_TOOLS, *script.binds]),
                *scratch("/tmp", limits.tmp_mb),
                *scratch(OUT_FOLDER, limits.product_mb),
                *(own_path(os.path.realpath(compiler)) if compiler else []),
            ],
            files={
                **{f"{BOT_FOLDER}/{path}": data for path, data in script.files.items()},
                **{f"{PREPARED_FOLDER}/{name}": data for name, data in script.prepared.items()},
            },
            seccomp=compile_filter(for_build=True),
            memory_mb=limits.memory_mb,
            threads=limits.processes,
            open_files=SCRIPT_OPEN_FILES,
            scratch=["/tmp", OUT_FOLDER],
        )
        with self._meter(None) as report, ExitStack() as kept:
            with ExitStack() as cleanup:
                process, init_pid, folders = gate.start(cell, cleanup, report)
                out = os.dup(folders[-1])  # it keeps the folder once all that could change it ends
                kept.callback(os.close, out)
                words = watch(process, init_pid, folders, limits)
            return ScriptResult(words, read_products(out, limits))


def _with_packages(cell: Cell, folder: Path) -> Cell:
    return replace(
        cell,
        mounts=[*cell.mounts, "--ro-bind", str(folder), PACKAGES_FOLDER],
        files={**cell.files, **one_core()},
        environment={**cell.environment, **NO_TELEMETRY},
    ).importing_from(PACKAGES_FOLDER)
