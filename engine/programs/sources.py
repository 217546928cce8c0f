"""Checking a bot's files, and making a Program that is the same whichever editor wrote them."""

import re
from collections.abc import Mapping
from pathlib import PurePosixPath

from engine.languages import Language

from .entry import find_entry, language_of
from .manifest import MANIFEST, read_manifest
from .members import check_clashes, unwrapped
from .program import Program, ProgramError, quoted
from .project_files import declared_entries, note_on_unread_files, npm_entry
from .python_packages import package_around

BYTE_ORDER_MARKS = re.compile(rb"\A(\xef\xbb\xbf)+")
PACKAGE_ENTRY = "__main__.py"


def program_of_source(filename: str, source: bytes) -> Program:
    """A Program of one file. Its suffix gives the language, and Python is the default."""
    language = language_of(filename)
    source = _tidied(source)
    _check_entry(filename, source)
    entry = _lone_name(language, source)
    return Program({entry: source}, entry, language.slug)


def program_of_files(files: Mapping[str, bytes]) -> Program:
    wrapper, files = unwrapped(files)
    named, language = read_manifest(files)
    if named:
        entry, language = named, language or language_of(named)
    else:
        try:
            entry, language = find_entry(files, language)
        except ProgramError as error:
            raise ProgramError(f"{note_on_unread_files(files)} {error}".strip()) from None
    files = {
        path: _tidied(data) if language.is_code(path) or path in (MANIFEST, entry) else data
        for path, data in files.items()
    }
    if not named and language.is_source(PACKAGE_ENTRY):
        entry = PACKAGE_ENTRY if package_around(files, PACKAGE_ENTRY, wrapper) else entry
    _check_entry(entry, files[entry])
    for path in filter(language.is_code, files):
        if not language.is_test(path):
            _check_text(path, files[path])

    if package := package_around(files, entry, wrapper):
        files = {f"{package}/{path}": data for path, data in files.items()}
        return Program(files, f"{package}/{entry}", language.slug)
    is_lone = sum(map(language.is_source, files)) == 1
    if is_lone and entry not in (named, npm_entry(files), *declared_entries(files)):
        source = files.pop(entry)
        entry = str(PurePosixPath(entry).with_name(_lone_name(language, source)))
        check_clashes([*files, entry])
        files[entry] = source
        read_manifest(files)  # a match reads it beside the new name
    return Program(files, entry, language.slug)


def _lone_name(language: Language, source: bytes) -> str:
    """The name under which a single file is stored.

    Its own may not do: random.py would import itself.
    """
    for rule in language.lone_names:
        if match := re.search(rule.when, source.decode()):
            return match.expand(rule.name)
    return language.entries[0]


def _tidied(text: bytes) -> bytes:
    """The text with plain line ends and no byte order mark.

    The same code then gets one digest from any editor, and javac accepts it.
    """
    return BYTE_ORDER_MARKS.sub(b"", text).replace(b"\r\n", b"\n").replace(b"\r", b"\n")


def _check_text(path: str, source: bytes) -> None:
    if b"\0" in source:
        raise ProgramError(
            f"{quoted(path)} is binary or UTF-16. Send source code saved as UTF-8, "
            "alone or in a zip or tar.gz."
        )


def _check_entry(path: str, source: bytes) -> None:
    if not source.strip():
        raise ProgramError(f"{quoted(path)} is empty.")
    _check_text(path, source)
    try:
        source.decode()
    except UnicodeDecodeError as error:
        line = source.count(b"\n", 0, error.start) + 1
        raise ProgramError(
            f"Line {line} of {quoted(path)} is not UTF-8 text. Save the file as UTF-8."
        ) from error
