"""Advice on an author's mistake, from a compiler's output or a crashed bot's log."""

import re
from collections.abc import Collection, Sequence
from pathlib import PurePosixPath

from .language import Language

LONGEST_NAME = 80
MOST_NAMED = 3
FROM_THE_TOP = "Paths start from the bot's top folder"


def advise(
    language: Language, words: str, paths: Collection[str], libraries: Sequence[str] | None
) -> str:
    """A sentence on the mistake, or nothing.

    `paths` are the bot's files, and `libraries` those installed, if that is known.
    """
    for hint in language.mistakes.hints:
        if re.search(hint.when, words):
            return hint.say
    if name := _name_in(words, language.mistakes.missing_file):
        return _on_file(name, paths)
    if name := _name_in(words, language.mistakes.missing_import):
        return _on_import(language, name, paths, libraries)
    return ""


def _name_in(words: str, pattern: str) -> str:
    found = re.search(pattern, words) if pattern else None
    return next(filter(None, found.groups()), found[0]) if found else ""


def _on_file(name: str, paths: Collection[str]) -> str:
    wanted = _last_part(name)
    if found := [path for path in paths if _last_part(path) == wanted]:
        return (
            f"It opened {_quoted(name)}, but that file is at {_listed(found)}. "
            f"{FROM_THE_TOP}, use / between folders, and must have the same capital letters."
        )
    alike = [path for path in paths if PurePosixPath(path).suffix == PurePosixPath(name).suffix]
    return _on_garbling(name, alike) or (
        f"It opened a file that is not there. {FROM_THE_TOP}. Hidden files are left out, "
        "and the arena command also leaves out those that .gitignore names."
    )


def _on_import(
    language: Language, name: str, paths: Collection[str], libraries: Sequence[str] | None
) -> str:
    code = list(filter(language.is_code, paths))
    if found := _namesakes(name, paths, code):
        return (
            f"It needs {_quoted(name)}, and has {_listed(found)}, but the import does not lead "
            f"there. {language.mistakes.own_import}".strip()
        )
    if garbling := _on_garbling(name, code):
        return garbling
    sentences = [f"It needs {_quoted(name)}, which is neither among its own files nor installed."]
    if libraries:
        sentences += [
            f"Besides its standard library, {language.title} has: {', '.join(libraries)}."
        ]
    elif libraries is not None:
        sentences += [f"{language.title} has only its standard library here."]
    return " ".join([*sentences, language.mistakes.other_import]).strip()


def _namesakes(name: str, paths: Collection[str], code: Collection[str]) -> list[str]:
    """The files and folders that an import may mean, be it a path or a dotted name."""
    wanted = _last_part(name)
    if files := [path for path in paths if "." in wanted and _last_part(path) == wanted]:
        return files
    ending = "/" + (wanted if "/" in name else wanted.replace(".", "/"))
    stems = {path: str(PurePosixPath(path).with_suffix("")) for path in code}
    stems |= {f"{up}/": str(up) for path in code for up in PurePosixPath(path).parents}
    return [path for path, stem in stems.items() if f"/{stem}".casefold().endswith(ending)]


def _on_garbling(name: str, paths: Collection[str]) -> str:
    """Advice for a file whose name a zip program stored in an encoding that it did not state."""
    if name.isascii() or not (garbled := [path for path in paths if not path.isascii()]):
        return ""
    return (
        f"It needs {_quoted(name)}, and has {_listed(garbled)}. If the zip program garbled that "
        "name, rename the file with the letters a to z, or send the folder with `arena submit`."
    )


def _last_part(path: str) -> str:
    return re.split(r"[/\\]", path)[-1].casefold()


def _quoted(name: str) -> str:
    return repr(name[:LONGEST_NAME])


def _listed(paths: Collection[str]) -> str:
    return " and ".join(map(repr, sorted(paths)[:MOST_NAMED]))
