"""A bot's files, and the form in which they are stored."""

import hashlib
import io
import stat
import zipfile
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Self

from engine.languages import Language, languages
from engine.languages.advice import advise

from .project_files import note_on_unread_files
from .python_packages import module_of

UNIX = 3  # the zip format's number for the system that made a member
# Levels of compression. On repetitive data the tight one, zlib's default, is several times slower.
QUICK, TIGHT = 4, 6

Scalar = bool | int | float | str
Value = Scalar | list[Scalar]
Params = Mapping[str, Value]


class ProgramError(ValueError):
    """The code cannot be taken as a bot. The message is a sentence for its author."""


def quoted(text: str) -> str:
    """An author's text, made short and printable for a message."""
    return repr(text if len(text) <= 80 else text[:79] + "…")


def listed(names: Iterable[str], most: int = 10) -> str:
    ordered = sorted(names)
    more = f" and {len(ordered) - most} more" if len(ordered) > most else ""
    return ", ".join(map(quoted, ordered[:most])) + more


@dataclass(frozen=True)
class Build:
    """What one toolchain made of a program. In a language with no compiler, that is no files."""

    products: Mapping[str, bytes] = field(repr=False)
    words: str  # the compiler's warnings
    libraries: Sequence[str]  # all that the toolchain has


@dataclass(frozen=True)
class Program:
    files: Mapping[str, bytes] = field(repr=False)  # by relative path, with forward slashes
    entry: str  # the file to run
    language: str = "python"
    build: Build | None = field(default=None, compare=False)  # no part of digest or stored form
    # Parameters that override those in its bot.toml. They too are no part of either, so that all
    # the variants of a bot share one build.
    overrides: Params = field(default_factory=dict, repr=False)

    @property
    def definition(self) -> Language:
        return languages()[self.language]

    @property
    def products(self) -> Mapping[str, bytes]:
        return self.build.products if self.build else {}

    @property
    def has_several_sources(self) -> bool:
        """Whether it has several source files, so that its author is told which is run."""
        return sum(map(self.definition.is_source, self.files)) > 1

    def command(self, places: Mapping[str, str]) -> tuple[list[str], dict[str, str]]:
        """The command and environment that start it, given the value of each placeholder."""
        language = self.definition
        module = module_of(self.files, self.entry)
        has_folders = any("/" in path and language.is_source(path) for path in self.files)
        places = {**places, "module": module}
        return language.run.filled(places, is_project=has_folders or bool(module))

    def advice(self, words: str, libraries: Sequence[str] | None = None) -> str:
        """Sentences on the mistake that its log or a compiler's words show, or nothing.

        `libraries` are those installed, for a program that has no build to say so.
        """
        libraries = self.build.libraries if self.build else libraries
        advice = advise(self.definition, words, self.files, libraries)
        return f"{advice} {note_on_unread_files(self.files)}".strip()

    @property
    def digest(self) -> str:
        """SHA-256, in hex, of the language, entry, paths and contents, however they were packed."""
        parts = [self.language.encode(), self.entry.encode()]
        for path in sorted(self.files):
            parts += [path.encode(), self.files[path]]
        digest = hashlib.sha256()
        for part in parts:
            digest.update(len(part).to_bytes(8))
            digest.update(part)
        return digest.hexdigest()

    def pack(self, level: int = QUICK) -> bytes:
        """The stored form: a plain zip, with no dates, whose comment names language and entry."""
        buffer = io.BytesIO()
        with zipfile.ZipFile(buffer, "w") as archive:
            archive.comment = f"{self.language} {self.entry}".encode()
            for path in sorted(self.files):
                member = zipfile.ZipInfo(path)
                member.create_system = UNIX
                member.external_attr = (stat.S_IFREG | 0o644) << 16
                archive.writestr(member, self.files[path], zipfile.ZIP_DEFLATED, level)
        return buffer.getvalue()

    @classmethod
    def unpack(cls, packed: bytes) -> Self:
        """Read what `pack` wrote. It checks nothing, so it is not for uploads."""
        with zipfile.ZipFile(io.BytesIO(packed)) as archive:
            files = {path: archive.read(path) for path in archive.namelist()}
            return cls(files, *_entry_and_language(archive))

    @staticmethod
    def entry_of(packed: bytes) -> str:
        """The entry of what `pack` wrote, without unpacking any file."""
        with zipfile.ZipFile(io.BytesIO(packed)) as archive:
            return _entry_and_language(archive)[0]


def _entry_and_language(archive: zipfile.ZipFile) -> tuple[str, str]:
    language, _, entry = archive.comment.decode().partition(" ")
    return entry, language
