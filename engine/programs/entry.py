"""Which of a bot's files to run, and whether it is Python source at all."""

import re
import tomllib
from collections.abc import Iterable, Mapping
from pathlib import PurePosixPath

from .limits import MAX_MANIFEST_BYTES
from .members import check_clashes, clean_path
from .program import Program, ProgramError, quoted

MAIN = "main.py"
MANIFEST = "bot.toml"
BYTE_ORDER_MARKS = re.compile(rb"\A(\xef\xbb\xbf)+")
OTHER_LANGUAGES = {
    ".c": "C",
    ".cc": "C++",
    ".cpp": "C++",
    ".cs": "C#",
    ".go": "Go",
    ".ipynb": "a Jupyter notebook",
    ".java": "Java",
    ".js": "JavaScript",
    ".kt": "Kotlin",
    ".mjs": "JavaScript",
    ".php": "PHP",
    ".rb": "Ruby",
    ".rs": "Rust",
    ".sh": "a shell script",
    ".swift": "Swift",
    ".ts": "TypeScript",
}


def program_of_source(filename: str, source: bytes) -> Program:
    """A lone file is stored as main.py: under a name like random.py it would import itself."""
    _refuse_other_languages([filename])
    source = _tidied(source)
    _check_source(filename, source)
    return Program({MAIN: source}, MAIN)


def program_of_files(files: Mapping[str, bytes]) -> Program:
    files = {
        path: _tidied(data) if _is_python(path) or path == MANIFEST else data
        for path, data in files.items()
    }
    named = _entry_in_manifest(files)
    entry = named or _evident_entry(files)
    _check_source(entry, files[entry])
    if not named and sum(map(_is_python, files)) == 1:  # as for a lone file
        files[MAIN] = files.pop(entry)
        check_clashes(list(files))
        entry = MAIN
    return Program(files, entry)


def _is_python(path: str) -> bool:
    return path.lower().endswith(".py")


def _tidied(text: bytes) -> bytes:
    """Python reads past both differences, so the same code gets one digest from any editor."""
    return BYTE_ORDER_MARKS.sub(b"", text).replace(b"\r\n", b"\n").replace(b"\r", b"\n")


def _entry_in_manifest(files: Mapping[str, bytes]) -> str | None:
    manifest = files.get(MANIFEST, b"")
    if len(manifest) > MAX_MANIFEST_BYTES:
        raise ProgramError(f"{MANIFEST} is over the limit of {MAX_MANIFEST_BYTES} bytes.")
    try:
        settings = tomllib.loads(manifest.decode())
    except (ValueError, RecursionError) as error:
        raise ProgramError(f"{MANIFEST} is not valid TOML in UTF-8: {error}.") from error
    entry = settings.pop("entry", None)
    if settings:
        raise ProgramError(f"{MANIFEST} sets {_listed(settings)}, but its only setting is entry.")
    if entry is None:
        return None
    if not isinstance(entry, str):
        raise ProgramError(f'The entry in {MANIFEST} must be a path in quotes: entry = "{MAIN}".')
    path = clean_path(entry)
    if path not in files:
        raise ProgramError(f"{MANIFEST} names the entry {quoted(entry)}, but it is not there.")
    _refuse_other_languages([path])
    return path


def _evident_entry(files: Mapping[str, bytes]) -> str:
    python_files = [path for path in files if _is_python(path)]
    at_top = [path for path in python_files if "/" not in path]
    if MAIN in at_top:
        return MAIN
    if len(at_top) == 1:
        return at_top[0]
    if "bot.py" in at_top:
        return "bot.py"
    if not python_files:
        _refuse_other_languages(files)
        raise ProgramError(f"There is no Python (.py) file, only {_listed(files)}.")
    raise ProgramError(
        f"It is not clear which file to run: {_listed(at_top or python_files)}. Put a {MAIN} "
        f'in the top folder, or a {MANIFEST} with a line such as entry = "mybot.py".'
    )


def _refuse_other_languages(paths: Iterable[str]) -> None:
    for path in paths:
        if language := OTHER_LANGUAGES.get(PurePosixPath(path).suffix.lower()):
            raise ProgramError(f"{quoted(path)} is {language}. A bot must be Python source.")


def _check_source(path: str, source: bytes) -> None:
    if not source.strip():
        raise ProgramError(f"{quoted(path)} is empty.")
    if b"\0" in source:
        raise ProgramError(
            f"{quoted(path)} is binary or UTF-16. Send Python source saved as UTF-8, "
            "alone or in a zip or tar.gz."
        )
    try:
        source.decode()
    except UnicodeDecodeError as error:
        line = source.count(b"\n", 0, error.start) + 1
        raise ProgramError(
            f"Line {line} of {quoted(path)} is not UTF-8 text. Save the file as UTF-8."
        ) from error


def _listed(names: Iterable[str], most: int = 10) -> str:
    ordered = sorted(names)
    more = f" and {len(ordered) - most} more" if len(ordered) > most else ""
    return ", ".join(map(quoted, ordered[:most])) + more
