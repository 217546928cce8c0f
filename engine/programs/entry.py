"""Which language a bot is in, and which of its files to run."""

import re
from collections.abc import Iterable, Mapping
from pathlib import PurePosixPath

from engine.languages import Language, languages

from .manifest import MANIFEST, read_manifest
from .members import check_clashes
from .program import Program, ProgramError, listed, quoted

BYTE_ORDER_MARKS = re.compile(rb"\A(\xef\xbb\xbf)+")
# Only for naming what was sent, where no definition knows the suffix.
OTHER_LANGUAGES = {
    ".class": "compiled Java",
    ".cs": "C#",
    ".go": "Go",
    ".ipynb": "a Jupyter notebook",
    ".jar": "compiled Java",
    ".kt": "Kotlin",
    ".php": "PHP",
    ".rb": "Ruby",
    ".sh": "a shell script",
    ".swift": "Swift",
    ".ts": "TypeScript",
}


def program_of_source(filename: str, source: bytes) -> Program:
    """A lone file is in the language of its suffix, and Python if that says nothing."""
    language = _language_of(filename)
    source = _tidied(source)
    _check_source(filename, source)
    entry = _lone_name(language, source)
    return Program({entry: source}, entry, language.slug)


def program_of_files(files: Mapping[str, bytes]) -> Program:
    named, language = read_manifest(files)
    if named:
        entry, language = named, language or _language_of(named)
    else:
        entry, language = _evident_entry(files, [language] if language else languages().values())
    files = {
        path: _tidied(data) if language.is_code(path) or path in (MANIFEST, entry) else data
        for path, data in files.items()
    }
    _check_source(entry, files[entry])
    if not named and sum(map(language.is_source, files)) == 1:  # as for a lone file
        source = files.pop(entry)
        entry = str(PurePosixPath(entry).with_name(_lone_name(language, source)))
        check_clashes([*files, entry])
        files[entry] = source
    return Program(files, entry, language.slug)


def _language_of(path: str) -> Language:
    for language in languages().values():
        if language.is_source(path):
            return language
    _refuse_other_languages([path])
    return languages()["python"]


def _lone_name(language: Language, source: bytes) -> str:
    """An author's own name may not do: random.py would import itself."""
    for rule in language.lone_names:
        if match := re.search(rule.when, source.decode()):
            return match.expand(rule.name)
    return language.entries[0]


def _tidied(text: bytes) -> bytes:
    """So that the same code gets one digest from any editor, and javac meets no byte order mark."""
    return BYTE_ORDER_MARKS.sub(b"", text).replace(b"\r\n", b"\n").replace(b"\r", b"\n")


def _evident_entry(files: Mapping[str, bytes], choices: Iterable[Language]) -> tuple[str, Language]:
    """The one file with a usual name, or else the one that looks like a start."""
    usual: dict[str, Language] = {}
    likely: dict[str, Language] = {}
    sources: dict[str, Language] = {}
    for language in reversed(list(choices)):  # of two that share a suffix, the first has it
        own = dict.fromkeys(filter(language.is_source, files), language)
        sources |= own
        likely |= {path: language for path in own if _may_start(language, path, files[path])}
        if first := next((path for path in language.entries if path in files), None):
            usual[first] = language
    if not sources:
        _refuse_other_languages(files)
        raise ProgramError(f"There is no source file to run, only {listed(files)}. {_choices()}")
    at_top = {path: language for path, language in sources.items() if "/" not in path}
    candidates = usual or likely or at_top or sources
    if len(candidates) == 1:
        return candidates.popitem()
    raise ProgramError(
        f"It is not clear which file to run: {listed(candidates)}. Add a {MANIFEST} "
        f'to the top folder, with a line such as entry = "{min(candidates)}".'
    )


def _may_start(language: Language, path: str, source: bytes) -> bool:
    if language.entry_mark:
        return bool(re.search(language.entry_mark.encode(), source))
    return "/" not in path


def _refuse_other_languages(paths: Iterable[str]) -> None:
    for path in paths:
        if language := OTHER_LANGUAGES.get(PurePosixPath(path).suffix.lower()):
            raise ProgramError(f"{quoted(path)} is {language}. {_choices()}")


def _choices() -> str:
    *most, last = (language.title for language in languages().values())
    return f"A bot must be source code in {', '.join(most)} or {last}."


def _check_source(path: str, source: bytes) -> None:
    if not source.strip():
        raise ProgramError(f"{quoted(path)} is empty.")
    if b"\0" in source:
        raise ProgramError(
            f"{quoted(path)} is binary or UTF-16. Send source code saved as UTF-8, "
            "alone or in a zip or tar.gz."
        )
    try:
        source.decode()
    except UnicodeDecodeError as error:
        line = source.count(b"\n", 0, error.start) + 1
        raise ProgramError(
            f"Line {line} of {quoted(path)} is not UTF-8 text. Save the file as UTF-8."
        ) from error
