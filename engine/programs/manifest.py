"""bot.toml, in which an author may state the entry and the language."""

import tomllib
from collections.abc import Mapping
from pathlib import PurePosixPath

from engine.languages import Language, find_language, languages

from .limits import MAX_MANIFEST_BYTES
from .members import clean_path
from .program import ProgramError, listed, quoted

MANIFEST = "bot.toml"


def read_manifest(files: Mapping[str, bytes]) -> tuple[str | None, Language | None]:
    """The entry and the language, as far as they are given."""
    manifest = files.get(MANIFEST, b"")
    if len(manifest) > MAX_MANIFEST_BYTES:
        raise ProgramError(f"{MANIFEST} is over the limit of {MAX_MANIFEST_BYTES} bytes.")
    try:
        settings = tomllib.loads(manifest.decode("utf-8-sig"))
    except (ValueError, RecursionError) as error:
        raise ProgramError(f"{MANIFEST} is not valid TOML in UTF-8: {error}.") from error
    entry, language = settings.pop("entry", None), settings.pop("language", None)
    if settings:
        raise ProgramError(
            f"{MANIFEST} sets {listed(settings)}, but its only settings are entry and language."
        )
    return (
        None if entry is None else _entry(entry, files),
        None if language is None else _language(str(language)),
    )


def _entry(entry: object, files: Mapping[str, bytes]) -> str:
    if not isinstance(entry, str):
        raise ProgramError(f'The entry in {MANIFEST} must be a path in quotes: entry = "main.py".')
    path = clean_path(entry)
    if path not in files:
        name = PurePosixPath(path).name.casefold()
        alike = [each for each in files if PurePosixPath(each).name.casefold() == name]
        problem = "it is not there, or is among the hidden and built files that are left out"
        if alike:
            problem = f"that file is at {listed(alike)}"
        raise ProgramError(f"{MANIFEST} names the entry {quoted(entry)}, but {problem}.")
    return path


def _language(name: str) -> Language:
    if language := find_language(name):
        return language
    choices = ", ".join(languages())
    raise ProgramError(f"{MANIFEST} names the language {quoted(name)}. Choose from: {choices}.")
