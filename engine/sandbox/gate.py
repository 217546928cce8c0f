"""Starts a bot or a build in bubblewrap, and makes sure that it ends.

    referee ── bwrap ── bwrap, as pid 1 of the sandbox ── prlimit, then sh, then the bot

Each dies with its parent, and pid 1 takes the whole sandbox with it. The shell is a gate: it says
that it is ready and waits for a line before it becomes the bot. So whatever fails before the gate
is the host's doing, and whatever fails after it is the bot's.
"""

import os
import resource
import select
import signal
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, suppress
from dataclasses import dataclass, replace
from pathlib import Path
from subprocess import PIPE, Popen, TimeoutExpired
from typing import NamedTuple, Self

from engine.sandbox import host, syscalls
from engine.sandbox.errors import HostError, SandboxError
from engine.sandbox.filesystem import BOT_FOLDER
from engine.sandbox.linux_process import LinuxProcess, stat_fields
from engine.sandbox.meter import Report

NOBODY = 65534
STACK_MB = 8
START_SECONDS = 60
READY = b"ready\n"
GATE = 'echo ready && read -r go && unset PWD && exec "$@"'
ISOLATION = [
    *("--unshare-all", "--unshare-user", "--die-with-parent", "--new-session"),
    *("--uid", str(NOBODY), "--gid", str(NOBODY), "--hostname", "sandbox"),
]


@dataclass(frozen=True)
class Cell:
    """All that one sandbox holds and allows."""

    command: Sequence[str]
    environment: Mapping[str, str]
    mounts: Sequence[str]  # as options for bubblewrap
    files: Mapping[str, bytes]  # by their paths inside
    seccomp: bytes
    memory_mb: int
    threads: int
    open_files: int
    scratch: Sequence[str] = ("/tmp",)  # the writable folders among the mounts

    def importing_from(self, folder: str) -> Self:
        """The cell with this folder at the end of Python's import path."""
        path = ":".join(filter(None, [self.environment.get("PYTHONPATH"), folder]))
        return replace(self, environment={**self.environment, "PYTHONPATH": path})


class Started(NamedTuple):
    process: LinuxProcess
    init_pid: int
    scratch: list[int]  # those folders, open


def start(cell: Cell, cleanup: ExitStack, report: Report) -> Started:
    """Start the command, or raise HostError. `cleanup` ends it and all that it made."""
    files_bytes = sum(map(len, cell.files.values()))  # they are in memory too

    def note_memory(used: int) -> None:
        if used <= cell.memory_mb << 20:  # more is the program's own fault, and ends it
            report(files_bytes + used)

    note_memory(0)
    try:
        bwrap = _spawn(cell)
        cleanup.callback(_reap, bwrap)
        return _pass_gate(bwrap, cell, cleanup, note_memory)
    except OSError as error:
        raise host.diagnose(str(error)) from error


def _spawn(cell: Cell) -> Popen[bytes]:
    bwrap, prlimit, sh = (str(host.find_tool(name)) for name in ("bwrap", "prlimit", "sh"))
    # A limit of 1, unlike 0, also keeps a crash from the host's core dump handler. It is set
    # outside, since the filter lets nothing inside change it.
    command = [prlimit, _limit("core", 1), bwrap, *ISOLATION, *cell.mounts, "--dir", BOT_FOLDER]
    with ExitStack() as stack:
        # Memory files leave nothing on disk, even if this process is killed.
        rules = _memory_file(cell.seccomp, stack)
        files = {path: _memory_file(data, stack) for path, data in cell.files.items()}
        for path, file in files.items():
            command += ["--perms", "0755", "--file", str(file), path]
        for name, value in cell.environment.items():
            command += ["--setenv", name, value]
        command += ["--remount-ro", "/", "--chdir", BOT_FOLDER, "--seccomp", str(rules), "--"]
        command += [prlimit, *_resource_limits(cell), sh, "-c", GATE, "gate", *cell.command]
        return Popen(
            [*_unprivileged(), *command],
            stdin=PIPE,
            stdout=PIPE,
            stderr=PIPE,
            bufsize=0,
            pass_fds=[rules, *files.values()],
            env={},
            cwd="/",
            start_new_session=True,  # a Ctrl-C is for the referee to act on
        )


def _unprivileged() -> list[str]:
    """Started by root, a sandbox would be exempt from the limit on threads.

    To change the user itself, Popen would fork this whole process, which is slow for a large one.
    """
    if os.geteuid() != 0:
        return []
    setpriv = str(host.find_tool("setpriv"))
    return [setpriv, f"--reuid={NOBODY}", f"--regid={NOBODY}", "--clear-groups", "--"]


def _memory_file(data: bytes, stack: ExitStack) -> int:
    file = stack.enter_context(os.fdopen(syscalls.memfd_create("arena"), "w+b"))
    file.write(data)
    file.seek(0)
    return file.fileno()


def _resource_limits(cell: Cell) -> Iterator[str]:
    """Options for prlimit. Set outside, the limit on threads would be shared with other bots."""
    limits = {
        # Only a backstop, since it counts stacks that are never touched. Real use is measured.
        "data": (cell.memory_mb + cell.threads * STACK_MB) << 20,
        "stack": STACK_MB << 20,
        "nproc": cell.threads + 1,  # pid 1 counts too
        "nofile": cell.open_files,
        "sigpending": cell.threads,
    }
    return (_limit(name, limit) for name, limit in limits.items())


def _limit(name: str, limit: int) -> str:
    _, ceiling = resource.getrlimit(getattr(resource, f"RLIMIT_{name.upper()}"))
    return f"--{name}={limit if ceiling == resource.RLIM_INFINITY else min(limit, ceiling)}"


def _pass_gate(bwrap: Popen[bytes], cell: Cell, cleanup: ExitStack, note_memory: Report) -> Started:
    """Take hold of the sandbox while it waits at the gate, then let the bot start."""
    assert bwrap.stdout
    assert bwrap.stderr
    if not readable(bwrap.stdout.fileno()) or bwrap.stdout.read(len(READY)) != READY:
        raise host.diagnose(complaint(bwrap.stderr.fileno()))
    init_pid = _only_child(bwrap.pid)
    init = syscalls.pidfd_open(init_pid)
    cleanup.callback(_kill, init)
    _freeze(init_pid, init)

    pid = _only_child(init_pid)
    scratch = []
    try:
        for folder in cell.scratch:
            scratch.append(os.open(f"/proc/{pid}/root{folder}", os.O_RDONLY | os.O_DIRECTORY))
            cleanup.callback(os.close, scratch[-1])
    except PermissionError as error:
        raise SandboxError(
            "The referee may not measure the processes in the sandbox.",
            "Run it as an ordinary user, or give its container --cap-add SYS_PTRACE.",
        ) from error
    Path(f"/proc/{pid}/oom_score_adj").write_text("1000")  # short of memory, the host kills bots
    process = LinuxProcess(pid, bwrap, cleanup, scratch[0], note_memory)
    os.write(process.stdin, b"\n")
    return Started(process, init_pid, scratch)


def _freeze(init_pid: int, init: int) -> None:
    """Stop pid 1, so that it leaves a dead bot to be examined and is not woken by each pause."""
    _await_state(init_pid, b"S")  # only once it sleeps has it arranged to die with its parent
    syscalls.pidfd_send_signal(init, signal.SIGSTOP)
    _await_state(init_pid, b"T")  # on its way there, it would still reap a program that ends


def _await_state(pid: int, state: bytes) -> None:
    deadline = time.monotonic() + START_SECONDS
    while stat_fields(Path(f"/proc/{pid}/stat").read_bytes())[0] != state:
        if time.monotonic() > deadline:
            raise HostError("The host is too busy to start a sandbox.")
        time.sleep(0.0002)


def _only_child(pid: int) -> int:
    children = Path(f"/proc/{pid}/task/{pid}/children").read_text().split()
    if not children:
        raise HostError("The sandbox was killed as it started.")
    return int(children[0])


def readable(descriptor: int) -> bool:
    poller = select.poll()
    poller.register(descriptor, select.POLLIN)
    return bool(poller.poll(START_SECONDS * 1000))


def complaint(stderr: int) -> str:
    os.set_blocking(stderr, False)
    try:
        return os.read(stderr, 4096).decode(errors="replace").strip()
    except BlockingIOError:
        return "it hangs"


def _kill(init: int) -> None:
    with suppress(ProcessLookupError):
        syscalls.pidfd_send_signal(init, signal.SIGKILL)
    os.close(init)


def _reap(bwrap: Popen[bytes]) -> None:
    """Wait for bubblewrap to end, which is safer than killing it while it is still setting up."""
    assert bwrap.stdin
    with bwrap:
        bwrap.stdin.close()  # the gate gives up at the end of its input
        try:
            bwrap.wait(START_SECONDS)
        except TimeoutExpired:
            bwrap.kill()
