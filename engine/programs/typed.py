"""A bot as an author names it on their own machine: a path or a house bot, with any parameters."""

from dataclasses import replace
from pathlib import Path

from .house import house_program
from .limits import MOST_UPLOAD_MB
from .manifest import params_of
from .params import read_params, split_bot
from .program import Program, ProgramError
from .reading import read_path

HOUSE_PREFIX = "house:"


def typed_program(game_slug: str, typed: str) -> tuple[str, Program]:
    """The name without its parameters, and the program. A ProgramError starts with that name."""
    path, params = split_bot(typed)
    try:
        if path.startswith(HOUSE_PREFIX):
            program = house_program(game_slug, path.removeprefix(HOUSE_PREFIX))
        else:
            program = read_path(Path(path), MOST_UPLOAD_MB)
        program = replace(program, overrides=read_params(params))
        params_of(program)  # together with those of bot.toml, they may be too long
    except ProgramError as error:
        raise ProgramError(f"{path}: {error}") from error
    return path, program
