"""Reading the languages' files: those built in, and those in the folder ARENA_LANGUAGES."""

import os
import tomllib
from collections.abc import Mapping
from functools import cache
from pathlib import Path

import msgspec

from .language import Language

BUILT_IN = Path(__file__).parent / "definitions"
SETTING = "ARENA_LANGUAGES"
FIRST = "python"


class LanguageError(Exception):
    """An operator's definition cannot be used. The message names the file and the cause."""


def languages() -> Mapping[str, Language]:
    """Every language by slug: Python first, and the rest in alphabetical order."""
    return _catalogue(os.environ.get(SETTING, ""))


def find_language(name: str) -> Language | None:
    """Find a language by its slug or its title, as in "cpp" or "C++"."""
    known = languages().values()
    return next((each for each in known if name.lower() in (each.slug, each.title.lower())), None)


def own_folder() -> Path | None:
    return Path(os.environ[SETTING]) if os.environ.get(SETTING) else None


@cache
def _catalogue(own: str) -> Mapping[str, Language]:
    paths = {path.stem: path for path in BUILT_IN.glob("*.toml")}
    if own:
        if not Path(own).is_dir():
            raise LanguageError(f"{SETTING} names {own!r}, which is not a folder.")
        paths |= {path.stem: path for path in Path(own).glob("[!.]*.toml")}
    order = sorted(paths, key=lambda slug: (slug != FIRST, slug))
    return {slug: _read(paths[slug]) for slug in order}


def _read(path: Path) -> Language:
    try:
        settings = tomllib.loads(path.read_text(encoding="utf-8-sig"))
        return msgspec.convert({**settings, "slug": path.stem}, Language)
    except (OSError, ValueError, msgspec.ValidationError) as error:
        raise LanguageError(f"{path} does not define a language: {error}.") from error
