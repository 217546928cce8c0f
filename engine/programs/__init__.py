"""A bot's code: reading it as authors send it, and storing it. Nothing here writes to disk."""

from .house import house_bots, house_program
from .manifest import params_of
from .program import Build, Params, Program, ProgramError
from .reading import read_path, read_upload
from .starters import starter

__all__ = [
    "Build",
    "Params",
    "Program",
    "ProgramError",
    "house_bots",
    "house_program",
    "params_of",
    "read_path",
    "read_upload",
    "starter",
]
