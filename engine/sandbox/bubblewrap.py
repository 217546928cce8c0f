"""Starts a bot in bubblewrap, and makes sure that it ends.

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
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from subprocess import PIPE, Popen, TimeoutExpired
from typing import Any

from engine.languages import languages
from engine.programs import Program
from engine.sandbox import host
from engine.sandbox.errors import HostError, SandboxError
from engine.sandbox.filesystem import BOT_FOLDER, system_mounts
from engine.sandbox.kit_archive import KIT_PATH, kit_archive
from engine.sandbox.process import PYTHON_OPTIONS, Process, stat_fields
from engine.sandbox.seccomp import compile_filter

NOBODY = 65534
THREADS = 64
STACK_MB = 8
OPEN_FILES = 64
START_SECONDS = 60
READY = b"ready\n"
GATE = 'echo ready && read -r go && unset PWD && exec "$@"'
ISOLATION = [
    *("--unshare-all", "--unshare-user", "--die-with-parent", "--new-session"),
    *("--uid", str(NOBODY), "--gid", str(NOBODY), "--hostname", "sandbox"),
]


class Sandbox:
    """Launches bots in isolation. `hidden` folders stay unseen even inside a system folder."""

    def __init__(self, hidden: Sequence[Path] = ()) -> None:
        self._hidden = tuple(hidden)

    def check(self) -> None:
        """Run Python in the sandbox, or raise a SandboxError that names the cure."""
        probe = Program({"main.py": b"import json, random, threading\n"}, "main.py")
        with self.launch(probe, memory_mb=64) as process:
            if not _readable(process.exited) or process.exit_code() != 0:
                raise SandboxError(
                    f"Python does not run in the sandbox: {_complaint(process.stderr)}",
                    "Install the system's own with: sudo apt-get install --reinstall python3",
                )

    @contextmanager
    def launch(self, program: Program, memory_mb: int) -> Iterator[Process]:
        host.require_linux()
        with ExitStack() as cleanup:
            try:
                bwrap = self._spawn(program, memory_mb)
                cleanup.callback(_reap, bwrap)
                process = _pass_gate(bwrap, cleanup)
            except OSError as error:
                raise host.diagnose(str(error)) from error
            yield process

    def _spawn(self, program: Program, memory_mb: int) -> Popen[bytes]:
        tools = [host.find_tool(name) for name in ("prlimit", "sh", "python3")]
        prlimit, sh, python = map(str, tools)
        command = [str(host.find_tool("bwrap")), *ISOLATION, *system_mounts(tools, self._hidden)]
        with ExitStack() as stack:
            # Memory files leave nothing on disk, even if this process is killed.
            rules = _memory_file(compile_filter(), stack)
            kit = _memory_file(kit_archive(), stack)
            files = {name: _memory_file(data, stack) for name, data in program.files.items()}
            for name, file in files.items():
                command += ["--file", str(file), f"{BOT_FOLDER}/{name}"]
            command += ["--file", str(kit), KIT_PATH]
            for name, value in languages()[program.language].run.environment.items():
                command += ["--setenv", name, value]
            command += ["--remount-ro", "/", "--chdir", BOT_FOLDER, "--seccomp", str(rules), "--"]
            command += [prlimit, *_resource_limits(memory_mb), sh, "-c", GATE, "gate"]
            command += [python, *PYTHON_OPTIONS, f"{BOT_FOLDER}/{program.entry}"]
            return Popen(
                command,
                stdin=PIPE,
                stdout=PIPE,
                stderr=PIPE,
                bufsize=0,
                pass_fds=[rules, kit, *files.values()],
                env={},
                cwd="/",
                start_new_session=True,  # a Ctrl-C is for the referee to act on
                **_unprivileged(),
            )


def _unprivileged() -> dict[str, Any]:
    """Started by root, a sandbox would be exempt from the limit on threads."""
    return {"user": NOBODY, "group": NOBODY, "extra_groups": []} if os.geteuid() == 0 else {}


def _memory_file(data: bytes, stack: ExitStack) -> int:
    file = stack.enter_context(os.fdopen(os.memfd_create("arena"), "w+b"))
    file.write(data)
    file.seek(0)
    return file.fileno()


def _resource_limits(memory_mb: int) -> Iterator[str]:
    """Options for prlimit. Set outside, the limit on threads would be shared with other bots."""
    limits = {
        # Only a backstop, since it counts stacks that are never touched. Real use is measured.
        "data": (memory_mb + THREADS * STACK_MB) << 20,
        "stack": STACK_MB << 20,
        "nproc": THREADS + 1,  # pid 1 counts too
        "nofile": OPEN_FILES,
        "sigpending": THREADS,
        "core": 1,  # unlike 0, this also keeps a crash from the host's core dump handler
    }
    for name, limit in limits.items():
        _, ceiling = resource.getrlimit(getattr(resource, f"RLIMIT_{name.upper()}"))
        yield f"--{name}={limit if ceiling == resource.RLIM_INFINITY else min(limit, ceiling)}"


def _pass_gate(bwrap: Popen[bytes], cleanup: ExitStack) -> Process:
    """Take hold of the sandbox while it waits at the gate, then let the bot start."""
    assert bwrap.stdout
    assert bwrap.stderr
    if not _readable(bwrap.stdout.fileno()) or bwrap.stdout.read(len(READY)) != READY:
        raise host.diagnose(_complaint(bwrap.stderr.fileno()))
    init_pid = _only_child(bwrap.pid)
    init = os.pidfd_open(init_pid)
    cleanup.callback(_kill, init)
    _freeze(init_pid, init)

    pid = _only_child(init_pid)
    try:
        tmp = os.open(f"/proc/{pid}/root/tmp", os.O_PATH)
    except PermissionError as error:
        raise SandboxError(
            "The referee may not measure the processes in the sandbox.",
            "Run it as an ordinary user, or give its container --cap-add SYS_PTRACE.",
        ) from error
    cleanup.callback(os.close, tmp)
    Path(f"/proc/{pid}/oom_score_adj").write_text("1000")  # short of memory, the host kills bots
    process = Process(pid, bwrap, cleanup, tmp)
    os.write(process.stdin, b"\n")
    return process


def _freeze(init_pid: int, init: int) -> None:
    """Stop pid 1, so that it leaves a dead bot to be examined and is not woken by each pause."""
    # Only once it sleeps has it arranged to die with its parent.
    deadline = time.monotonic() + START_SECONDS
    while stat_fields(Path(f"/proc/{init_pid}/stat").read_bytes())[0] != b"S":
        if time.monotonic() > deadline:
            raise HostError("The host is too busy to start a sandbox.")
        time.sleep(0.001)
    signal.pidfd_send_signal(init, signal.SIGSTOP)


def _only_child(pid: int) -> int:
    children = Path(f"/proc/{pid}/task/{pid}/children").read_text().split()
    if not children:
        raise HostError("The sandbox was killed as it started.")
    return int(children[0])


def _readable(descriptor: int) -> bool:
    poller = select.poll()
    poller.register(descriptor, select.POLLIN)
    return bool(poller.poll(START_SECONDS * 1000))


def _complaint(stderr: int) -> str:
    os.set_blocking(stderr, False)
    try:
        return os.read(stderr, 4096).decode(errors="replace").strip()
    except BlockingIOError:
        return "it hangs"


def _kill(init: int) -> None:
    with suppress(ProcessLookupError):
        signal.pidfd_send_signal(init, signal.SIGKILL)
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
