"""A shell script that may start processes, such as a build, and what comes of it."""

import os
import stat
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Protocol

MOST_PRODUCTS = 100


@dataclass(frozen=True)
class ScriptLimits:
    """Each is for all of the script's processes together."""

    cpu_seconds: float = 60
    idle_seconds: float = 10
    memory_mb: int = 1024
    processes: int = 64  # threads count too
    tmp_mb: int = 256
    product_mb: int = 64
    output_kb: int = 1024


@dataclass(frozen=True)
class Script:
    """It runs in a folder of `files`, finds `prepared` in $PREPARED, and writes to $OUT."""

    text: str
    arguments: Sequence[str] = ()
    environment: Mapping[str, str] = field(default_factory=dict)
    files: Mapping[str, bytes] = field(default_factory=dict)
    prepared: Mapping[str, bytes] = field(default_factory=dict)
    compiler: str = ""  # the tool that /proc/self/exe names, to all of its processes
    binds: Sequence[str] = ()
    limits: ScriptLimits = ScriptLimits()

    def command(self) -> list[str]:
        return ["sh", "-ec", f"exec 2>&1 </dev/null\n{self.text}", "build", *self.arguments]


@dataclass(frozen=True)
class Outcome:
    words: str  # the start of all that it printed
    products: dict[str, bytes]


class ScriptError(Exception):
    """The script failed or broke a limit. `problem` ends a sentence that begins with the script."""

    def __init__(self, problem: str, words: str = "") -> None:
        super().__init__(problem, words)
        self.problem = problem
        self.words = words


class ScriptRunner(Protocol):
    def run(self, script: Script) -> Outcome:
        """Run a script to its end, or raise ScriptError or HostError."""


def read_products(folder: int, limits: ScriptLimits) -> dict[str, bytes]:
    """The plain files in an open folder. Whatever wrote them must have ended."""
    products = {}
    room = limits.product_mb << 20
    try:
        names = os.listdir(folder)
        if len(names) > MOST_PRODUCTS:
            raise ScriptError(f"made more than {MOST_PRODUCTS} files")
        for name in sorted(names):
            status = os.stat(name, dir_fd=folder, follow_symlinks=False)
            if not stat.S_ISREG(status.st_mode) or not name.isprintable():
                raise ScriptError(f"made {name!r}, which is not a plain file with a plain name")
            room -= status.st_size  # which a sparse file may claim without taking space
            if room < 0:
                raise ScriptError(f"made more than {limits.product_mb} MB")
            with os.fdopen(os.open(name, os.O_RDONLY | os.O_NOFOLLOW, dir_fd=folder), "rb") as file:
                products[name] = file.read(status.st_size)
    except PermissionError as error:
        raise ScriptError("made a file that cannot be read") from error
    return products
