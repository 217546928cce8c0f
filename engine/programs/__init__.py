"""A bot's code: reading it as authors send it, and storing it. Nothing here writes to disk."""

from .house import house_bots, house_program
from .limits import MAX_UPLOAD_BYTES
from .manifest import params_of
from .program import Build, Params, Program, ProgramError
from .reading import read_path, read_upload
from .starters import starter

__all__ = [
    "MAX_UPLOAD_BYTES",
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
