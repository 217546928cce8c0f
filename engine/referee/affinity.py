"""How many matches a host plays at once, and on which CPU each is kept."""

import os
import sys
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import chain, zip_longest
from pathlib import Path

import psutil

from engine.referee.cgroups import cpu_quota
from engine.sandbox import HostError

CPUS = Path("/sys/devices/system/cpu")


def physical_cores() -> list[list[int]]:
    """For each physical core that this process may use, the logical CPUs that it may use there."""
    if sys.platform != "linux" or not hasattr(os, "sched_getaffinity"):
        return [[core] for core in range(psutil.cpu_count(logical=False) or os.cpu_count() or 1)]
    cores = defaultdict(list)
    for cpu in sorted(os.sched_getaffinity(0)):
        try:
            siblings = (CPUS / f"cpu{cpu}/topology/thread_siblings_list").read_text()
        except OSError:  # some containers hide the topology
            siblings = str(cpu)
        cores[siblings].append(cpu)
    return list(cores.values())


def default_matches_at_once() -> int:
    """How many matches to play at once: one for each physical core, within any CPU quota.

    Two matches on the threads of one core slow each other, so the same work costs more CPU time.
    """
    cores = len(physical_cores())
    quota = cpu_quota() if hasattr(os, "sched_getaffinity") else None  # only Linux has either
    return cores if quota is None else max(1, min(cores, int(quota)))


def cpus_for_matches() -> list[int]:
    """Every usable logical CPU, in the order to fill them: each core's first before any second."""
    return _spread(physical_cores())


def cpus_for_a_command(most: int | None) -> list[int]:
    """The CPUs that a local command plays on: `most` of them, or one for each physical core.

    The present CPU comes first, so that commands which run side by side do not all share one.
    """
    present = _present_cpu() if _can_pin() else None
    cores = [sorted(core, key=lambda cpu: cpu != present) for core in physical_cores()]
    first = next((index for index, core in enumerate(cores) if present in core), 0)
    return _spread(cores[first:] + cores[:first])[: most or default_matches_at_once()]


@contextmanager
def pinned(core: int | None) -> Iterator[None]:
    """Pin this thread, and the processes that it starts, to a core: by default the present one.

    Only one of them runs at a time, and handing over within a core is far quicker than waking
    another. It also gives every bot the same one core, however many threads it has.
    Other systems than Linux choose the cores themselves.
    """
    if sys.platform != "linux" or not _can_pin():
        yield
        return
    allowed = os.sched_getaffinity(0)
    if core is None:
        core = _present_cpu()
    try:
        os.sched_setaffinity(0, {core})
    except OSError as error:
        raise HostError(f"Core {core} is not available for a match.") from error
    try:
        yield
    finally:
        os.sched_setaffinity(0, allowed)


def _can_pin() -> bool:
    return sys.platform == "linux" and hasattr(os, "sched_setaffinity")


def _present_cpu() -> int:
    return int(Path("/proc/thread-self/stat").read_bytes().rpartition(b")")[2].split()[36])


def _spread(cores: list[list[int]]) -> list[int]:
    return [cpu for cpu in chain(*zip_longest(*cores)) if cpu is not None]
