"""The bubblewrap options that build all that a bot can see of the host."""

import stat
from collections.abc import Iterable, Iterator
from pathlib import Path

BOT_FOLDER = "/bot"
TMP_MB = 16
LIBRARIES = [Path(folder) for folder in ("/usr/lib", "/usr/lib64", "/lib", "/lib64")]
# Debian reaches some libraries, such as numpy's BLAS, through these.
LIBRARY_INDEXES = ["/etc/alternatives", "/etc/ld.so.cache"]
DEVICES = ["/dev/null", "/dev/random", "/dev/urandom"]


def system_mounts(tools: Iterable[Path], hidden: Iterable[Path]) -> Iterator[str]:
    """The system's libraries and these tools, read-only, with a few devices and a private /tmp."""
    bound = []
    for folder in LIBRARIES:
        if folder.is_symlink():
            yield from ("--symlink", str(folder.readlink()), str(folder))
        elif folder.exists():
            yield from ("--ro-bind", str(folder), str(folder))
            bound.append(folder)
    for cover in _covers(hidden, bound):
        yield from ("--tmpfs", str(cover), "--remount-ro", str(cover))
    for path in [*map(str, tools), *LIBRARY_INDEXES]:
        yield from ("--ro-bind-try", path, path)
    for device in DEVICES:
        yield from ("--dev-bind", device, device)
    yield from ("--size", str(TMP_MB << 20), "--tmpfs", "/tmp")


def _covers(hidden: Iterable[Path], bound: list[Path]) -> list[Path]:
    """The folders to lay an empty one over, so that nothing hidden shows through a bound folder."""
    covers = set()
    for folder in map(Path.resolve, hidden):
        way = [up for up in reversed(folder.parents) if any(map(up.is_relative_to, bound))]
        if way and folder.is_dir():
            # Bubblewrap may be unable to enter a private folder, so that is covered whole.
            covers.add(next((up for up in way if not up.stat().st_mode & stat.S_IXOTH), folder))
    return sorted(cover for cover in covers if covers.isdisjoint(cover.parents))
