"""From an upload or a local path to a Program."""

import stat
from collections.abc import Iterator
from pathlib import Path

from .archives import is_archive, read_archive
from .entry import program_of_files, program_of_source
from .limits import MAX_UPLOAD_BYTES, MB
from .members import VENV_MARKER, Member, is_litter, read_members
from .program import Program, ProgramError, quoted


def read_upload(filename: str, data: bytes) -> Program:
    """Read one Python file of any name, a zip or a tar.gz, or raise ProgramError."""
    if len(data) > MAX_UPLOAD_BYTES:
        raise ProgramError(f"{quoted(filename)} is over the limit of {MAX_UPLOAD_BYTES // MB} MB.")
    if not data:
        raise ProgramError(f"{quoted(filename)} is empty.")
    if is_archive(filename, data):
        return _uploadable(program_of_files(read_archive(data)))
    return program_of_source(filename, data)


def read_path(path: Path) -> Program:
    """Read a file, archive or folder under the same limits as an upload."""
    try:
        if path.is_dir():
            return _uploadable(program_of_files(read_members(_list_folder(path))))
        with path.open("rb") as file:
            return read_upload(path.name, file.read(MAX_UPLOAD_BYTES + 1))
    except OSError as error:
        culprit = str(error.filename or path)
        raise ProgramError(f"Cannot read {culprit!r}: {error.strerror}.") from error


def _list_folder(root: Path) -> Iterator[Member]:
    folders = [root]
    while folders:
        for path in folders.pop().iterdir():
            if is_litter(path.name) or (path / VENV_MARKER).exists():
                continue
            status = path.lstat()
            if stat.S_ISDIR(status.st_mode):
                folders.append(path)
            else:
                name = path.relative_to(root).as_posix()
                yield Member(name, status.st_size, stat.S_ISREG(status.st_mode), path.read_bytes)


def _uploadable(program: Program) -> Program:
    """The stored form must itself pass as an upload. Only a big program needs packing to tell."""
    size = sum(map(len, program.files.values()))
    if size > MAX_UPLOAD_BYTES // 2 and len(program.pack()) > MAX_UPLOAD_BYTES:
        raise ProgramError(f"The bot is over the limit of {MAX_UPLOAD_BYTES // MB} MB as a zip.")
    return program
