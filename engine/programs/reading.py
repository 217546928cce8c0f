"""Reading an upload or a local path as a Program."""

from pathlib import Path

from .archives import is_archive, read_archive
from .folders import read_folder, zip_of
from .limits import MB, UPLOAD_MB
from .program import Program, ProgramError, quoted
from .sources import program_of_files, program_of_source


def read_upload(filename: str, data: bytes, upload_mb: int = UPLOAD_MB) -> Program:
    """Read one source file of any name, a zip or a tar.gz, or raise ProgramError."""
    if len(data) > upload_mb * MB:
        raise ProgramError(f"{quoted(filename)} is over the limit of {upload_mb} MB.")
    if not data:
        raise ProgramError(f"{quoted(filename)} is empty.")
    if is_archive(filename, data):
        return program_of_files(read_archive(data, upload_mb))
    return program_of_source(filename, data)


def read_path(path: Path, upload_mb: int = UPLOAD_MB) -> Program:
    """Read a file, archive or folder under the same limits as an upload, and as Git would."""
    try:
        if path.is_dir():
            return program_of_files(_uploadable(read_folder(path, upload_mb), upload_mb))
        with path.open("rb") as file:
            # Reading sets aside all that is asked for. A pipe has no size.
            most = min(upload_mb * MB, path.stat().st_size or upload_mb * MB)
            return read_upload(path.name, file.read(most + 1), upload_mb)
    except OSError as error:
        culprit = str(error.filename or path)
        raise ProgramError(f"Cannot read {culprit!r}: {error.strerror}.") from error


def _uploadable(files: dict[str, bytes], upload_mb: int) -> dict[str, bytes]:
    """Refuse files that are too big to upload. Only a big folder is zipped to find out."""
    size = sum(map(len, files.values()))
    if size > upload_mb * MB // 2 and len(zip_of(files)) > upload_mb * MB:
        raise ProgramError(f"The bot is over the limit of {upload_mb} MB as a zip.")
    return files
