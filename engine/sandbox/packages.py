"""The Python packages that were added to the sandbox, and which bots get them."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from engine.programs import Program

LANGUAGE = "python"
SETTING = "ARENA_PACKAGES"


@dataclass(frozen=True)
class Package:
    version: str
    modules: Sequence[str]  # the names by which it is imported


@dataclass(frozen=True)
class Packages:
    """Those that were asked for, by name. The folder also has all that they depend on."""

    folder: Path = Path()
    named: Mapping[str, Package] = field(default_factory=dict)

    def versions(self, language: str) -> dict[str, str]:
        named = self.named if language == LANGUAGE else {}
        return {name: package.version for name, package in named.items()}

    def used_by(self, program: Program) -> set[str]:
        """Those that its source imports.

        No other bot gets the folder, so a newer numpy in it cannot break one that played before.
        """
        code = [data for path, data in program.files.items() if program.definition.is_code(path)]
        return {
            name
            for name in self.versions(program.language)
            if any(map(_import_of(self.named[name].modules).search, code))
        }


NO_PACKAGES = Packages()


def _import_of(modules: Sequence[str]) -> re.Pattern[bytes]:
    """Matches `import a, b`, `from a.b import c` and `import_module("a")`, in bounded time."""
    names = "|".join(map(re.escape, modules))
    return re.compile(rf"(?:import|from)[^\n#]{{0,120}}?(?<![\w.])(?:{names})\b".encode())
