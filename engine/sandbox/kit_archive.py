"""The Python kit as one file for a bot's import path."""

import io
import marshal
import zipfile
from contextlib import suppress
from functools import lru_cache
from importlib.util import MAGIC_NUMBER, source_hash

from arena_game import GAMES
from engine.programs.kit import kit_files
from engine.sandbox.filesystem import KIT_PATH

UNCHECKED_HASH = (1).to_bytes(4, "little")  # the flags of bytecode that is trusted as it is


def kit_archive() -> bytes:
    """The source, and this Python's bytecode, which any other version of Python passes over."""
    return _archive(GAMES.revision)


@lru_cache(1)
def _archive(_revision: int) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for path, source in kit_files().items():
            archive.writestr(path, source)
            if path.endswith(".py"):
                with suppress(SyntaxError, ValueError):  # only that game's bots should suffer
                    archive.writestr(f"{path}c", _bytecode(path, source))
    return buffer.getvalue()


def _bytecode(path: str, source: bytes) -> bytes:
    code = compile(source, f"{KIT_PATH}/{path}", "exec", dont_inherit=True)
    return MAGIC_NUMBER + UNCHECKED_HASH + source_hash(source) + marshal.dumps(code)
