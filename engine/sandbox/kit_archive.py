"""The Python kit as one file for a bot's import path."""

import io
import marshal
import zipfile
from functools import cache
from importlib.util import MAGIC_NUMBER, source_hash

from engine.programs.kit import kit_files
from engine.sandbox.filesystem import KIT_PATH

UNCHECKED_HASH = (1).to_bytes(4, "little")  # the flags of bytecode that is trusted as it is


@cache
def kit_archive() -> bytes:
    """The source, and this Python's bytecode, which any other version of Python passes over."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for path, source in kit_files().items():
            code = compile(source, f"{KIT_PATH}/{path}", "exec", dont_inherit=True)
            header = MAGIC_NUMBER + UNCHECKED_HASH + source_hash(source)
            archive.writestr(path, source)
            archive.writestr(f"{path}c", header + marshal.dumps(code))
    return buffer.getvalue()
