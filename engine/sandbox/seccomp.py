"""The system calls open to a bot. All others answer ENOSYS, which runtimes know how to take.

Whatever is left out could reach outside, start a process, wake the bot off its turn, or hold memory
where it is not measured. Every rule names what it allows, so stray high bits in an argument can
only lose a permission. A build may also start processes, since its whole family is measured.
"""

import errno
import tempfile
from collections.abc import Iterable, Iterator
from functools import cache
from typing import NamedTuple

from engine.sandbox.errors import SandboxError

# x86-64 has older calls that ARM lacks; a name that the machine does not know is passed over.
ALLOWED = """
    read readv pread64 preadv preadv2 write writev pwrite64 pwritev pwritev2 lseek
    open openat creat close dup dup2 dup3 pipe pipe2 eventfd eventfd2
    stat lstat fstat newfstatat statx statfs fstatfs access faccessat faccessat2
    readlink readlinkat getdents getdents64 getcwd chdir fchdir umask
    mkdir mkdirat rmdir unlink unlinkat rename renameat renameat2 symlink symlinkat
    truncate ftruncate chmod fchmod fchmodat utimensat
    poll ppoll select pselect6 epoll_create epoll_create1 epoll_ctl epoll_wait epoll_pwait
    sendto recvfrom shutdown getsockname getpeername getsockopt
    brk munmap mremap mprotect msync
    rt_sigaction rt_sigprocmask rt_sigreturn rt_sigpending rt_sigsuspend rt_sigtimedwait
    sigaltstack restart_syscall pause alarm getitimer setitimer
    clock_gettime clock_getres clock_nanosleep nanosleep gettimeofday time times getrusage
    getpid getppid gettid getpgrp getpgid getsid
    getuid geteuid getgid getegid getresuid getresgid getgroups
    uname sysinfo getrandom getrlimit getpriority getcpu sched_getaffinity sched_getparam
    sched_getscheduler sched_get_priority_min sched_get_priority_max
    arch_prctl set_tid_address set_robust_list rseq execve wait4 exit exit_group
"""
# These succeed and do nothing. A yielding loop must use up its clock, or it could stall a match.
IGNORED = "sched_yield fsync fdatasync"
# "Not permitted" tells an author more than "not implemented" would.
REFUSED = "socket"
FORKS = "fork vfork"
# What compilers and the tools around them need as well.
ALLOWED_IN_BUILDS = "waitid flock link linkat fallocate setpgid sendmsg recvmsg"

# Linux's numbers, which are the same on x86-64 and ARM.
CLONE_THREAD = 0x10000
THREAD = CLONE_THREAD | 0x100 | 0x200 | 0x400 | 0x800  # and CLONE_VM, FS, FILES, SIGHAND
THREAD_OPTIONS = 0x7C0000 | 0x1000000  # SYSVSEM, SETTLS, DETACHED and the three TID flags
NEW_NAMESPACES = 0x7E020000
CLONE_PARENT = 0x8000
MAP_SHARED, MAP_PRIVATE, MAP_TYPE, MAP_ANONYMOUS, MAP_HUGETLB = 0x1, 0x2, 0xF, 0x20, 0x40000
MAP_GROWSDOWN, MAP_LOCKED, MAP_POPULATE = 0x100, 0x2000, 0x8000
FCNTLS = (0, 1, 2, 3, 4, 1030)  # F_DUPFD, F_GETFD, F_SETFD, F_GETFL, F_SETFL, F_DUPFD_CLOEXEC
IOCTLS = (0x541B, 0x5421, 0x5450, 0x5451)  # FIONREAD, FIONBIO, FIONCLEX, FIOCLEX
TERMINAL_IOCTLS = (0x5401, 0x5413)  # TCGETS, TIOCGWINSZ
PRCTLS = (15, 16)  # PR_SET_NAME, PR_GET_NAME
ADVICE = (0, 1, 2, 3, 4, 8, 14, 15, 16, 17)  # access patterns, freeing, huge pages, dumps
FUTEX_COMMAND = 0x7F
FUTEXES = (0, 1, 3, 4, 5, 9, 10)  # waiting, waking and requeueing; no priority inheritance
AF_UNIX, SOCK_STREAM, SOCK_SEQPACKET, SOCK_TYPE = 1, 1, 5, 0xF
# SIGCONT would end a pause. SIGKILL is the host's alone, so that it never counts as a crash;
# a bot could also bring it on by lowering RLIMIT_CPU (0) or RLIMIT_RTTIME (15).
SIGKILL, SIGCONT = 9, 18
SIGNALS = [number for number in range(65) if number not in (SIGKILL, SIGCONT)]
RLIMIT_CORE = 4  # lowered, it would let a crash reach the host's core dump handler
RLIMITS = [limit for limit in range(1, 15) if limit != RLIMIT_CORE]

INT = 2**32 - 1
LONG = 2**64 - 1


class Bits(NamedTuple):
    """The condition that `argument & mask == value`."""

    argument: int
    value: int
    mask: int = INT


class Rule(NamedTuple):
    call: str
    conditions: tuple[Bits, ...] = ()
    answer: int | None = None  # an errno to return in place of making the call


def _allow(call: str, argument: int, values: Iterable[int], mask: int = INT) -> list[Rule]:
    return [Rule(call, (Bits(argument, value, mask),)) for value in values]


def _process_rules(for_build: bool) -> Iterator[Rule]:
    """clone3 hides its flags in memory; on ENOSYS the C library falls back to clone."""
    if for_build:
        yield from (Rule(call) for call in f"{FORKS} {ALLOWED_IN_BUILDS}".split())
        yield from _allow("clone", 0, [0], NEW_NAMESPACES | CLONE_PARENT)
        # Rust's way to hear from a process that it starts.
        yield Rule("socketpair", (Bits(0, AF_UNIX), Bits(1, SOCK_SEQPACKET, SOCK_TYPE)))
    else:
        yield from (Rule(call, answer=errno.EPERM) for call in FORKS.split())
        yield from _allow("clone", 0, [THREAD], INT & ~THREAD_OPTIONS)
        yield Rule("clone", (Bits(0, 0, CLONE_THREAD),), errno.EPERM)


def rules(for_build: bool) -> Iterator[Rule]:
    yield from (Rule(call) for call in ALLOWED.split())
    yield from (Rule(call, answer=0) for call in IGNORED.split())
    yield from (Rule(call, answer=errno.EPERM) for call in REFUSED.split())
    yield from _process_rules(for_build)

    # A pause does not interrupt the filling of a map, and RLIMIT_DATA passes over one that grows
    # down. Shared anonymous memory can be kept while it is out of the process's resident set.
    unbounded = (MAP_POPULATE, MAP_LOCKED, MAP_GROWSDOWN)
    yield from (Rule("mmap", (Bits(3, flag, flag),), errno.ENOMEM) for flag in unbounded)
    yield from _allow("mmap", 3, [MAP_PRIVATE], MAP_TYPE | MAP_HUGETLB | sum(unbounded))
    yield from _allow("mmap", 3, [MAP_SHARED], MAP_TYPE | MAP_ANONYMOUS | sum(unbounded))
    shared_memory = Bits(3, MAP_SHARED | MAP_ANONYMOUS, MAP_TYPE | MAP_ANONYMOUS)
    yield Rule("mmap", (shared_memory,), errno.ENOMEM)

    yield from _allow("madvise", 2, ADVICE)
    yield from _allow("futex", 1, FUTEXES, FUTEX_COMMAND)
    yield from _allow("fcntl", 1, FCNTLS)
    yield from _allow("ioctl", 1, IOCTLS)
    yield from (Rule("ioctl", (Bits(1, code),), errno.ENOTTY) for code in TERMINAL_IOCTLS)
    yield from _allow("prctl", 0, PRCTLS)
    yield Rule("socketpair", (Bits(0, AF_UNIX), Bits(1, SOCK_STREAM, SOCK_TYPE)))

    yield from _allow("kill", 1, SIGNALS)
    yield from _allow("tkill", 1, SIGNALS)
    yield from _allow("tgkill", 2, SIGNALS)

    yield from _allow("setrlimit", 0, RLIMITS)
    yield Rule("prlimit64", (Bits(0, 0), Bits(2, 0, LONG)))  # only reads a limit
    yield from (Rule("prlimit64", (Bits(0, 0), Bits(1, limit))) for limit in RLIMITS)


@cache
def compile_filter(for_build: bool = False) -> bytes:
    """The filter as a BPF program for this machine."""
    try:
        import pyseccomp  # it loads the C library, whose absence needs a cure
    except (ImportError, RuntimeError) as error:
        raise SandboxError(
            "The sandbox needs libseccomp, which is missing.",
            "Install it with: sudo apt-get install libseccomp2",
        ) from error

    program = pyseccomp.SyscallFilter(pyseccomp.ERRNO(errno.ENOSYS))
    program.set_attr(pyseccomp.Attr.ACT_BADARCH, pyseccomp.KILL_PROCESS)
    for call, conditions, answer in rules(for_build):
        if pyseccomp.resolve_syscall(pyseccomp.Arch.NATIVE, call) >= 0:
            action = pyseccomp.ALLOW if answer is None else pyseccomp.ERRNO(answer)
            tests = [
                pyseccomp.Arg(bits.argument, pyseccomp.MASKED_EQ, bits.mask, bits.value)
                for bits in conditions
            ]
            program.add_rule(action, call, *tests)
    with tempfile.TemporaryFile() as file:
        program.export_bpf(file)
        file.seek(0)
        return file.read()
