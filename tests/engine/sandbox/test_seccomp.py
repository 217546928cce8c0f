"""The system calls that are closed, and the ordinary programs that must still work."""

import resource

import pyseccomp
import pytest

from engine.sandbox import Sandbox, seccomp
from engine.sandbox.bubblewrap import THREADS

from .running import program, read, run

IMPORTS = "import fcntl, mmap, resource, signal, socket, subprocess\n"


def number(call):
    return pyseccomp.resolve_syscall(pyseccomp.Arch.NATIVE, call)


CLOSED = {
    "fork": "os.fork() or os._exit(0)",
    "spawn": "os.posix_spawn('/usr/bin/sh', ['sh', '-c', ':'], {})",
    "subprocess": "subprocess.run(['/usr/bin/sh', '-c', ':'])",
    "new namespace": "c(libc.unshare(0x10000000))",
    "shared map": "mmap.mmap(-1, 4096)",
    "filled map": "mmap.mmap(-1, 4096, flags=mmap.MAP_PRIVATE | mmap.MAP_POPULATE)",
    "filled map of a file": "mmap.mmap(os.open('main.py', 0), 0, 0x8001, mmap.PROT_READ)",
    "locked map": "mmap.mmap(-1, 4096, flags=mmap.MAP_PRIVATE | 0x2000)",
    "map that grows down": "mmap.mmap(-1, 4096, flags=mmap.MAP_PRIVATE | 0x100)",
    "advice to fill": "mmap.mmap(-1, 4096, flags=mmap.MAP_PRIVATE).madvise(23)",
    "core dumps": "resource.setrlimit(resource.RLIMIT_CORE, (0, 0))",
    "memory file": "os.memfd_create('x')",
    "System V memory": "c(libc.shmget(0, 4096, 0o600))",
    "bigger pipe": "fcntl.fcntl(os.pipe()[0], fcntl.F_SETPIPE_SZ, 1 << 17)",
    "bigger socket": "socket.socketpair()[0].setsockopt(1, socket.SO_SNDBUF, 1 << 17)",
    "extended attribute": "os.setxattr('/tmp', 'user.x', b'x')",
    "file lock": "fcntl.lockf(open('/tmp/x', 'w'), fcntl.LOCK_EX)",
    "io_uring": f"c(libc.syscall({number('io_uring_setup')}, 1, ctypes.create_string_buffer(120)))",
    "timer": f"c(libc.syscall({number('timer_create')}, 1, None, ctypes.create_string_buffer(8)))",
    "signal on input": "fcntl.fcntl(0, fcntl.F_SETSIG, signal.SIGCONT)",
    "signal's owner": "fcntl.fcntl(0, fcntl.F_SETOWN, os.getpid())",
    "SIGCONT": "os.kill(os.getpid(), signal.SIGCONT)",
    "SIGCONT to a thread": "signal.raise_signal(signal.SIGCONT)",
    "SIGCONT in high bits": f"c(libc.syscall({number('kill')}, 0, ctypes.c_long(1 << 32 | 18)))",
    "SIGKILL": "os.kill(os.getpid(), signal.SIGKILL)",
    "death signal": "c(libc.prctl(1, 0, 0, 0, 0))",
    "hiding from /proc": "c(libc.prctl(4, 0, 0, 0, 0))",
    "other cores": "os.sched_setaffinity(0, os.sched_getaffinity(0))",
    "priority": "os.setpriority(os.PRIO_PROCESS, 0, 19)",
    "scheduler": "os.sched_setscheduler(0, os.SCHED_IDLE, os.sched_param(0))",
    "new session": "os.setsid()",
    "CPU limit": "resource.prlimit(0, resource.RLIMIT_CPU, (1000, 1000))",
    "limits of pid 1": "resource.prlimit(1, resource.RLIMIT_NOFILE, (32, 32))",
}


@pytest.mark.parametrize("expression", CLOSED.values(), ids=CLOSED)
def test_a_way_around_the_guards_is_closed(expression):
    [outcome] = run(f"{IMPORTS}attempt(lambda: {expression})")
    assert outcome in ("ENOSYS", "EPERM", "ENOMEM")


def test_a_crash_is_kept_from_the_hosts_core_dump_handler():
    limit = "0" if resource.getrlimit(resource.RLIMIT_CORE)[1] == 0 else "1"
    assert run(f"{IMPORTS}print(*resource.getrlimit(resource.RLIMIT_CORE))") == [limit, limit]


def test_ordinary_python_works():
    source = """
        import asyncio, concurrent.futures, logging, mmap, resource, secrets, shutil, signal
        import tempfile, time

        async def think():
            await asyncio.sleep(0.001)
            return await asyncio.to_thread(secrets.token_bytes, 4)
        assert len(asyncio.run(think())) == 4

        with concurrent.futures.ThreadPoolExecutor(4) as pool:
            assert sum(pool.map(abs, range(10))) == 45

        with tempfile.TemporaryDirectory() as folder:
            with open(shutil.copy("main.py", folder), "r+b") as file:
                assert mmap.mmap(file.fileno(), 0).find(b"asyncio") > 0

        signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGALRM])
        signal.setitimer(signal.ITIMER_REAL, 0.001)
        signal.sigwait([signal.SIGALRM])
        resource.setrlimit(resource.RLIMIT_STACK, (1 << 22, 1 << 22))
        os.sched_yield()
        print(time.process_time() > 0, sys.stdin.isatty())
    """
    assert run(source) == ["True", "False"]


def test_threads_are_limited_for_each_bot_alone():
    source = f"""
        import threading
        try:
            for _ in range({2 * THREADS}):
                threading.Thread(target=threading.Event().wait, daemon=True).start()
        except RuntimeError:
            pass
        print(threading.active_count(), flush=True)
    """
    with Sandbox().launch(program(source + "    input()"), memory_mb=128) as rival:
        assert int(read(rival.stdout)) == THREADS
        assert run(source) == [str(THREADS)]


def test_every_call_that_the_filter_names_is_real():
    names = {rule.call for rule in seccomp.rules(for_build=False)}
    assert [
        name for name in names if pyseccomp.resolve_syscall(pyseccomp.Arch.X86_64, name) < 0
    ] == []
