"""The Python kit, as the files that are put on every Python bot's import path."""

import os
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from types import MappingProxyType

import bots

# Found without importing it, since the kit takes over standard output in a process with pipes.
KIT = Path(bots.__file__).parent.parent / "arena_kit"


@cache
def kit_files() -> Mapping[str, bytes]:
    """The kit's source by path, such as "arena_kit/__init__.py", with the rules inside it."""
    # In a checkout, the rules are a link to engine/games.
    paths = [
        Path(folder, name)
        for folder, _, names in os.walk(KIT, followlinks=True)
        for name in names
        if name.endswith(".py")
    ]
    return MappingProxyType(
        {path.relative_to(KIT.parent).as_posix(): path.read_bytes() for path in sorted(paths)}
    )
