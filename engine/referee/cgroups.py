"""The limits that Linux control groups put on this process."""

from contextlib import suppress
from pathlib import Path

MEMBERSHIP = Path("/proc/self/cgroup")
MOUNT = Path("/sys/fs/cgroup")


def own_folders(controller: str) -> list[Path]:
    """The folders of this process's group and of each group above it, in cgroup v2 and v1.

    Some may not exist: a container can have its own group mounted as the root.
    """
    folders = []
    with suppress(OSError):
        for line in MEMBERSHIP.read_text(errors="surrogateescape").splitlines():
            _, controllers, path = line.split(":", 2)
            if not controllers or controller in controllers.split(","):
                group = Path(path.lstrip("/"))
                folders += [MOUNT / controllers / each for each in (group, *group.parents)]
    return folders


def cpu_quota() -> float | None:
    """How many CPUs' worth of time this process's groups allow, or None for no limit."""
    return min(filter(None, map(_cpu_quota_in, own_folders("cpu"))), default=None)


def _cpu_quota_in(folder: Path) -> float | None:
    for names in ["cpu.max"], ["cpu.cfs_quota_us", "cpu.cfs_period_us"]:
        with suppress(OSError):
            quota, period = " ".join((folder / name).read_text() for name in names).split()
            return int(quota) / int(period) if quota.isdecimal() else None  # else "max" or -1
    return None
