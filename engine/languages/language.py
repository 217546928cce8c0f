"""What a language's TOML file declares. docs/languages.md explains each key."""

import re
from collections.abc import Mapping
from pathlib import PurePosixPath
from typing import Annotated

from msgspec import Meta, Struct

Words = Annotated[list[str], Meta(min_length=1)]
Paths = list[Annotated[str, Meta(pattern="^/.")]]
PLACEHOLDER = re.compile(r"\{(entry|module|build|kit|heap_mb)\}")
# A bot or a build has one core. Left alone, numerical libraries start a thread for each of the
# host's, and OpenBLAS never stops asking for the memory that the sandbox then refuses it.
ONE_THREAD = {"OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1"}


class TomlSection(Struct, frozen=True, forbid_unknown_fields=True):
    pass


class LoneName(TomlSection, frozen=True):
    name: str
    when: str = ""


class Library(TomlSection, frozen=True):
    name: str
    package: str
    version: str
    used_if: str


class Recipe(TomlSection, frozen=True):
    compiler: str
    script: str
    prepare: str = ""
    binds: Paths = []


class Run(TomlSection, frozen=True):
    command: Words
    project_command: list[str] = []
    environment: dict[str, str] = {}
    binds: Paths = []

    def filled(
        self, places: Mapping[str, str], *, is_project: bool = False
    ) -> tuple[list[str], dict[str, str]]:
        """The command and its environment, with the placeholders filled in."""

        def fill(text: str) -> str:
            return PLACEHOLDER.sub(lambda match: places[match[1]], text)

        environment = {name: fill(value) for name, value in self.environment.items()}
        command = (is_project and self.project_command) or self.command
        return list(map(fill, command)), ONE_THREAD | environment


class Hint(TomlSection, frozen=True):
    when: str
    say: str


class Mistakes(TomlSection, frozen=True):
    flush: str = ""
    log: str = ""
    early_exit: str = ""
    out_of_memory: str = ""
    debugger: Hint | None = None
    missing_file: str = ""
    missing_import: str = ""
    own_import: str = ""
    other_import: str = ""
    hints: list[Hint] = []


class Language(TomlSection, frozen=True):
    slug: Annotated[str, Meta(pattern="^[a-z0-9-]{1,40}$")]  # the name of its file
    title: str
    suffixes: Words
    entries: Words
    packages: list[str]
    version: str
    run: Run
    build: Recipe | None = None
    headers: list[str] = []
    folder_entries: list[str] = []
    entry_mark: str = ""
    tests: str = ""
    tooling: str = ""
    lone_names: list[LoneName] = []
    litter: list[str] = []
    libraries: list[Library] = []
    mistakes: Mistakes = Mistakes()

    def __post_init__(self) -> None:
        patterns = [self.entry_mark, self.tests, self.tooling, self.mistakes.out_of_memory]
        patterns += [self.mistakes.missing_file, self.mistakes.missing_import]
        patterns += [each.when for each in self.lone_names]
        patterns += [each.when for each in self.mistakes.hints]
        patterns += [self.mistakes.debugger.when] if self.mistakes.debugger else []
        patterns += [each.used_if for each in self.libraries]
        for pattern in patterns:
            try:
                re.compile(pattern)
            except re.error as error:
                raise ValueError(f"{pattern!r} is not a regular expression: {error}") from error

    def is_source(self, path: str) -> bool:
        return _suffix(path) in self.suffixes

    def is_code(self, path: str) -> bool:
        return _suffix(path) in (*self.suffixes, *self.headers)

    def is_test(self, path: str) -> bool:
        """Whether the path is named like a test. A bot may still turn out to need the file."""
        return bool(self.tests and re.search(self.tests, path))

    def is_tooling(self, path: str) -> bool:
        return bool(self.tooling and re.search(self.tooling, path))

    def libraries_used(self, files: Mapping[str, bytes]) -> set[str]:
        code = [data for path, data in files.items() if self.is_code(path)]
        return {
            library.name
            for library in self.libraries
            if any(re.search(library.used_if.encode(), data) for data in code)
        }


def _suffix(path: str) -> str:
    return PurePosixPath(path).suffix.lower()
