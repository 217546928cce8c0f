"""Which language a bot is in, and which of its files to run."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import PurePosixPath

from engine.languages import Language, languages

from .manifest import MANIFEST
from .program import ProgramError, listed, quoted
from .project_files import declared_entries, npm_entry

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
COMPILE_FIRST = {".ts": "Compile it to JavaScript, and send the result with it."}

Sources = Mapping[str, Language]  # by path


def language_of(path: str) -> Language:
    for language in languages().values():
        if language.is_source(path):
            return language
    _refuse_other_languages([path])
    return languages()["python"]


def find_entry(files: Mapping[str, bytes], language: Language | None) -> tuple[str, Language]:
    """The file to run and its language, by the first rule that any file meets."""
    choices = [language] if language else list(languages().values())
    # If two languages share a suffix, the first one gets the file.
    sources = {path: each for each in reversed(choices) for path in filter(each.is_source, files)}
    has_code = any(not each.is_tooling(path) for path, each in sources.items())
    if not has_code and not _declared(files, sources):
        _refuse_other_languages(files)
    if not sources:
        raise ProgramError(f"There is no source file to run, only {listed(files)}. {_choices()}")
    candidates = next(filter(None, _candidates(files, sources, choices)))
    if len(candidates) == 1:
        return candidates[0], sources[candidates[0]]
    raise ProgramError(
        f"It is not clear which file to run: {listed(candidates)}. Add a {MANIFEST} "
        f'to the top folder, with a line such as entry = "{min(candidates)}".'
    )


def _candidates(
    files: Mapping[str, bytes], sources: Sources, choices: Sequence[Language]
) -> Iterator[list[str]]:
    """The files that meet each rule, the surest rule first."""
    firsts = (next(filter(sources.__contains__, each.entries), None) for each in choices)
    usual = list(dict.fromkeys(filter(None, firsts)))
    # Beside a main.js, the `main` of package.json is likely to be the library that it uses.
    started = npm_entry(files, only_start=any("/" not in path for path in usual)) or ""
    if started in sources and all(sources[path] == sources[started] for path in usual):
        yield [started]
    yield usual
    if len(declared := _declared(files, sources)) == 1:
        yield declared

    code = [path for path, language in sources.items() if not language.is_tooling(path)]
    not_tests = [path for path in code if not sources[path].is_test(path)]
    likely = [path for path in code if _may_start(sources[path], path, files[path])]
    yield [path for path in likely if path in not_tests]
    yield _usual_in_folders(not_tests, sources)
    yield likely
    yield [path for path in code if "/" not in path]
    yield from (not_tests, code, list(sources))


def _declared(files: Mapping[str, bytes], sources: Sources) -> list[str]:
    """The entries that a project file names, except tests and files with no main function."""
    named = {path: sources[path] for path in declared_entries(files) & sources.keys()}
    return [
        path
        for path, language in named.items()
        if not language.is_test(path) and re.search(language.entry_mark.encode(), files[path])
    ]


def _usual_in_folders(paths: Iterable[str], sources: Sources) -> list[str]:
    """The files with the most usual entry name, among those nearest to the top folder."""
    ranks = {
        path: (path.count("/"), sources[path].folder_entries.index(name))
        for path in paths
        if (name := PurePosixPath(path).name) in sources[path].folder_entries
    }
    return [path for path, rank in ranks.items() if rank == min(ranks.values())]


def _may_start(language: Language, path: str, source: bytes) -> bool:
    if language.entry_mark:
        return bool(re.search(language.entry_mark.encode(), source))
    return "/" not in path


def _refuse_other_languages(paths: Iterable[str]) -> None:
    for path in paths:
        suffix = PurePosixPath(path).suffix.lower()
        if language := OTHER_LANGUAGES.get(suffix):
            advice = COMPILE_FIRST.get(suffix) or _choices()
            raise ProgramError(f"{quoted(path)} is {language}. {advice}")


def _choices() -> str:
    *most, last = (language.title for language in languages().values())
    return f"A bot must be source code in {', '.join(most)} or {last}."
