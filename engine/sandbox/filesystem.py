"""The bubblewrap options that build all that a bot can see of the host."""

import os
import stat
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path

BOT_FOLDER = "/bot"
BUILD_FOLDER = "/build"  # in play, what the bot's build made
OUT_FOLDER = "/out"  # in a build, where it goes
PREPARED_FOLDER = "/prepared"
PACKAGES_FOLDER = "/packages"
KIT_PATH = "/kit.zip"
TMP_MB = 16
LIBRARIES = [Path(folder) for folder in ("/usr/lib", "/usr/lib64", "/lib", "/lib64")]
BUILD_TOOLS = ["/usr/bin", "/bin", "/usr/include", "/usr/libexec"]
# Debian reaches some libraries, such as numpy's BLAS, through these.
LIBRARY_INDEXES = ["/etc/alternatives", "/etc/ld.so.cache"]
DEVICES = ["/dev/null", "/dev/random", "/dev/urandom"]


def system_mounts(
    tools: Iterable[Path], hidden: Iterable[Path], binds: Iterable[str] = ()
) -> Iterator[str]:
    """The system's libraries, these tools and all that `binds` match, read-only; a few devices."""
    bound = []
    for path in dict.fromkeys([*LIBRARIES, *matching(binds)]):
        if path.is_symlink():
            yield from ("--symlink", str(path.readlink()), str(path))
        elif path.exists():
            yield from ("--ro-bind", str(path), str(path))
            bound.append(path)
    for cover in _covers(hidden, bound):
        yield from ("--tmpfs", str(cover), "--remount-ro", str(cover))
    for file in [*tools, *map(Path, LIBRARY_INDEXES)]:
        if not any(map(file.is_relative_to, bound)):
            yield from ("--ro-bind-try", str(file), str(file))
    for device in DEVICES:
        yield from ("--dev-bind", device, device)


def scratch(folder: str, megabytes: int) -> list[str]:
    """An empty, private, writable folder."""
    return ["--size", str(megabytes << 20), "--tmpfs", folder]


def own_path(executable: str) -> list[str]:
    """The link by which runtimes and compilers find their own files."""
    return ["--symlink", executable, "/proc/self/exe"]


@cache
def one_core() -> dict[str, bytes]:
    """Files that describe a machine with only this one's first core.

    Without them, libraries for neural networks fill the log with errors and take their slow paths.
    """
    first, *_ = Path("/proc/cpuinfo").read_bytes().partition(b"\n\n")
    lists = {f"/sys/devices/system/cpu/{name}": b"0\n" for name in ("possible", "present")}
    return lists | {"/proc/cpuinfo": first + b"\n\n"}


def bubblewrap_can_read(path: Path) -> bool:
    """Started by root, it runs as nobody."""
    return os.geteuid() != 0 or bool(
        path.stat().st_mode & stat.S_IROTH
        and all(folder.stat().st_mode & stat.S_IXOTH for folder in path.resolve().parents)
    )


def matching(patterns: Iterable[str]) -> list[Path]:
    return [path for each in patterns for path in sorted(Path("/").glob(each.lstrip("/")))]


def _covers(hidden: Iterable[Path], bound: list[Path]) -> list[Path]:
    """The folders to lay an empty one over, so that nothing hidden shows through a bound folder."""
    covers = set()
    for folder in map(Path.resolve, hidden):
        way = [up for up in reversed(folder.parents) if any(map(up.is_relative_to, bound))]
        if way and folder.is_dir():
            # Bubblewrap may be unable to enter a private folder, so that is covered whole.
            covers.add(next((up for up in way if not up.stat().st_mode & stat.S_IXOTH), folder))
    return sorted(cover for cover in covers if covers.isdisjoint(cover.parents))
