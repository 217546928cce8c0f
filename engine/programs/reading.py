"""From an upload or a local path to a Program."""

import re
import stat
from collections.abc import Iterator
from pathlib import Path

from pathspec import GitIgnoreSpec

from .archives import is_archive, read_archive
from .entry import program_of_files, program_of_source
from .limits import MAX_UPLOAD_BYTES, MB
from .members import TOOL_FOLDER_MARKERS, Member, is_litter, read_members
from .program import Program, ProgramError, quoted

Ignores = list[tuple[Path, GitIgnoreSpec]]  # by the folder of each .gitignore, the nearest first


def read_upload(filename: str, data: bytes) -> Program:
    """Read one source file of any name, a zip or a tar.gz, or raise ProgramError."""
    if len(data) > MAX_UPLOAD_BYTES:
        raise ProgramError(f"{quoted(filename)} is over the limit of {MAX_UPLOAD_BYTES // MB} MB.")
    if not data:
        raise ProgramError(f"{quoted(filename)} is empty.")
    if is_archive(filename, data):
        return _uploadable(program_of_files(read_archive(data)))
    return program_of_source(filename, data)


def read_path(path: Path) -> Program:
    """Read a file, archive or folder under the same limits as an upload, and as Git would."""
    try:
        if path.is_dir():
            return _uploadable(program_of_files(read_members(list_folder(path))))
        with path.open("rb") as file:
            return read_upload(path.name, file.read(MAX_UPLOAD_BYTES + 1))
    except OSError as error:
        culprit = str(error.filename or path)
        raise ProgramError(f"Cannot read {culprit!r}: {error.strerror}.") from error


def list_folder(root: Path) -> Iterator[Member]:
    folders: list[tuple[Path, Ignores]] = [(root, [])]
    while folders:
        folder, ignores = folders.pop()
        ignores = [*_ignores_in(folder), *ignores]
        for path in folder.iterdir():
            status = path.lstat()
            is_folder = stat.S_ISDIR(status.st_mode)
            if is_litter(path.name) or _is_ignored(path, is_folder, ignores):
                continue
            if any((path / marker).exists() for marker in TOOL_FOLDER_MARKERS):
                continue
            if is_folder:
                folders.append((path, ignores))
            else:
                name = path.relative_to(root).as_posix()
                yield Member(name, status.st_size, stat.S_ISREG(status.st_mode), path.read_bytes)


def _ignores_in(folder: Path) -> Ignores:
    file = folder / ".gitignore"
    if not file.is_file():
        return []
    lines = file.read_text(encoding="utf-8-sig", errors="replace").splitlines()
    try:
        return [(folder, GitIgnoreSpec.from_lines(lines))]
    except (ValueError, re.error) as error:
        raise ProgramError(f"{quoted(str(file))} has a broken line: {error}.") from error


def _is_ignored(path: Path, is_folder: bool, ignores: Ignores) -> bool:
    """The nearest .gitignore that speaks of a path decides."""
    for folder, patterns in ignores:
        name = path.relative_to(folder).as_posix() + "/" * is_folder
        if (verdict := patterns.check_file(name).include) is not None:
            return verdict
    return False


def _uploadable(program: Program) -> Program:
    """The stored form must itself pass as an upload. Only a big program needs packing to tell."""
    size = sum(map(len, program.files.values()))
    if size > MAX_UPLOAD_BYTES // 2 and len(program.pack()) > MAX_UPLOAD_BYTES:
        raise ProgramError(f"The bot is over the limit of {MAX_UPLOAD_BYTES // MB} MB as a zip.")
    return program
