"""The small working bots that authors begin with."""

from pathlib import Path

import bots
from engine.languages import Language
from engine.languages.catalogue import own_folder

from .program import Program, ProgramError
from .reading import read_path

STARTERS = Path(bots.__file__).parent / "starters"


def starter(language: Language) -> Program:
    """A language's starter: the one beside an operator's definitions, or else the built-in one."""
    for home in (own_folder(), STARTERS):
        if home and (home / language.slug).is_dir():
            return read_path(home / language.slug)
    raise ProgramError(f"{language.title} has no starter.")
