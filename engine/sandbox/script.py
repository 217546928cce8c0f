"""A shell script that may start processes, such as a build, and what comes of it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Protocol

from engine.sandbox.packages import Packages

KEPT_BYTES = 16 * 1024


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
class ScriptResult:
    words: str  # the start of all that it printed
    products: dict[str, bytes]


class ScriptError(Exception):
    """The script failed or broke a limit. `problem` ends a sentence that begins with the script."""

    def __init__(self, problem: str, words: str = "") -> None:
        super().__init__(problem, words)
        self.problem = problem
        self.words = words

    @property
    def broke_a_limit(self) -> bool:
        return self.problem != "failed"


class ScriptRunner(Protocol):
    packages: Packages  # those that it adds to the system's own

    def run(self, script: Script) -> ScriptResult:
        """Run a script to its end, or raise ScriptError or HostError."""


class Words:
    """Keeps the start of what a script prints, as a compiler's first error is the one to mend."""

    def __init__(self) -> None:
        self.size = 0
        self._kept = b""

    def add(self, data: bytes) -> None:
        self.size += len(data)
        self._kept += data[: KEPT_BYTES - len(self._kept)]

    def text(self) -> str:
        # PostgreSQL cannot store a NUL in text.
        text = self._kept.decode(errors="replace").replace("\0", "\N{REPLACEMENT CHARACTER}")
        return f"{text}\n[the rest is left out]\n" if self.size > KEPT_BYTES else text
