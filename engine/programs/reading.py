"""Reading an upload or a local path as a Program."""

from pathlib import Path

from .archives import is_archive, read_archive
from .folders import read_folder, zip_of
from .limits import MAX_UPLOAD_BYTES, MB
from .program import Program, ProgramError, quoted
from .sources import program_of_files, program_of_source


def read_upload(filename: str, data: bytes) -> Program:
    """Read one source file of any name, a zip or a tar.gz, or raise ProgramError."""
    if len(data) > MAX_UPLOAD_BYTES:
        raise ProgramError(f"{quoted(filename)} is over the limit of {MAX_UPLOAD_BYTES // MB} MB.")
    if not data:
        raise ProgramError(f"{quoted(filename)} is empty.")
    if is_archive(filename, data):
        return program_of_files(read_archive(data))
    return program_of_source(filename, data)


def read_path(path: Path) -> Program:
    """Read a file, archive or folder under the same limits as an upload, and as Git would."""
    try:
        if path.is_dir():
            return program_of_files(_uploadable(read_folder(path)))
        with path.open("rb") as file:
            return read_upload(path.name, file.read(MAX_UPLOAD_BYTES + 1))
    except OSError as error:
        culprit = str(error.filename or path)
        raise ProgramError(f"Cannot read {culprit!r}: {error.strerror}.") from error


def _uploadable(files: dict[str, bytes]) -> dict[str, bytes]:
    """Refuse files that are too big to upload. Only a big folder is zipped to find out."""
    size = sum(map(len, files.values()))
    if size > MAX_UPLOAD_BYTES // 2 and len(zip_of(files)) > MAX_UPLOAD_BYTES:
        raise ProgramError(f"The bot is over the limit of {MAX_UPLOAD_BYTES // MB} MB as a zip.")
    return files
