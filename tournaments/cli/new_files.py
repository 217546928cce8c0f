"""What `arena new` and `arena new-game` share: writing files, and naming them in a command."""

import os
import shlex
import subprocess
import sys
from collections.abc import Mapping
from pathlib import Path

from tournaments.cli.terminal import refuse


def write_new_files(folder: Path, files: Mapping[str, bytes]) -> None:
    """Write them by their paths in the folder, unless any of them is already there."""
    paths = {folder / path: data for path, data in files.items()}
    for path in filter(os.path.lexists, paths):
        refuse(f"{str(path)!r} is already there, so nothing was written. Choose another folder.")
    for path, data in paths.items():
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(data)
        except OSError as error:
            refuse(f"Cannot write {str(path)!r}: {error.strerror}.")


def as_argument(path: Path) -> str:
    """The path, quoted for the shell that the author is likely to have."""
    word = f"./{path}" if str(path).startswith("-") else str(path)
    return subprocess.list2cmdline([word]) if sys.platform == "win32" else shlex.quote(word)
