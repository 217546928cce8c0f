"""Reading a stranger's zip or tar archive in bounded time and memory."""

import gzip
import io
import stat
import struct
import tarfile
import time
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import suppress
from functools import partial

from .limits import MB, TAR_TIMES, UNPACKED_TIMES
from .members import Member, read_members
from .program import ProgramError

ARCHIVE_SUFFIXES = (".zip", ".tar", ".gz", ".tgz")
ZIP_SIGNATURES = (b"PK\x03\x04", b"PK\x05\x06")
GZIP_SIGNATURE = b"\x1f\x8b"
ZIP_ENCRYPTED, ZIP_UTF8_NAME = 0x1, 0x800
TAR_EXTENDED_HEADERS = (
    tarfile.GNUTYPE_LONGLINK,
    tarfile.GNUTYPE_LONGNAME,
    tarfile.SOLARIS_XHDTYPE,
    tarfile.XGLTYPE,
    tarfile.XHDTYPE,
)
MAX_TAR_HEADER_BYTES = 16_384
MAX_TAR_LISTING_SECONDS = 3  # of CPU time

# All that zipfile, gzip and tarfile raise on damaged input.
DAMAGE = (
    EOFError,
    IndexError,
    NotImplementedError,
    OSError,
    OverflowError,
    RecursionError,
    ValueError,
    struct.error,
    tarfile.TarError,
    zipfile.BadZipFile,
    zlib.error,
)


def is_archive(filename: str, data: bytes) -> bool:
    signed = data.startswith((*ZIP_SIGNATURES, GZIP_SIGNATURE))
    return signed or filename.lower().endswith(ARCHIVE_SUFFIXES)


def read_archive(data: bytes, upload_mb: int) -> dict[str, bytes]:
    try:
        is_zip = data.startswith(ZIP_SIGNATURES)
        return read_members(_list_zip(data) if is_zip else _list_tar(data, upload_mb), upload_mb)
    except ProgramError:
        raise
    except DAMAGE as error:
        raise ProgramError(
            "The archive is damaged, or is not a zip or tar.gz. Make it again."
        ) from error


def _list_zip(data: bytes) -> Iterator[Member]:
    archive = zipfile.ZipFile(io.BytesIO(data))
    for info in archive.infolist():
        path = _zip_path(info)
        if not path.endswith(("/", "\\")):
            plain = stat.S_IFMT(info.external_attr >> 16) in (0, stat.S_IFREG)
            yield Member(path, info.file_size, plain, partial(_read_zipped, archive, info))


def _zip_path(info: zipfile.ZipInfo) -> str:
    if not info.flag_bits & ZIP_UTF8_NAME:
        # macOS writes UTF-8 without saying so, and a bot must find its files by name.
        with suppress(UnicodeError):
            return info.orig_filename.encode("cp437").decode()
    return info.orig_filename


def _read_zipped(archive: zipfile.ZipFile, info: zipfile.ZipInfo) -> bytes:
    if info.flag_bits & ZIP_ENCRYPTED:
        raise ProgramError("The zip is encrypted. Make it again without a password.")
    # zipfile bounds the output of no other method, and of these only when it is given a size.
    if info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise ProgramError("The zip uses an unusual compression. Make it again with Deflate.")
    with archive.open(info) as file:
        return file.read(info.file_size + 1)


def _list_tar(data: bytes, upload_mb: int) -> Iterator[Member]:
    if data.startswith(GZIP_SIGNATURE):
        most_bytes = TAR_TIMES * upload_mb * MB
        data = gzip.GzipFile(fileobj=io.BytesIO(data)).read(most_bytes + 1)
        if len(data) > most_bytes:
            limit = UNPACKED_TIMES * upload_mb
            raise ProgramError(f"The archive is over the limit of {limit} MB unpacked.")
    header = _guarded_tar_header(data)
    for info in tarfile.TarFile(fileobj=io.BytesIO(data), tarinfo=header, encoding="utf-8"):
        if info.size < 0:
            raise tarfile.ReadError("A size is negative.")
        if not info.isdir():
            yield Member(info.name, info.size, info.isreg(), partial(_read_tarred, data, info))


def _read_tarred(data: bytes, info: tarfile.TarInfo) -> bytes:
    content = data[info.offset_data : info.offset_data + info.size]
    if len(content) != info.size:
        raise tarfile.ReadError("The archive ends inside a file.")
    return content


def _guarded_tar_header(data: bytes) -> type[tarfile.TarInfo]:
    """A tar header class that limits extended headers and sparse maps.

    tarfile can spend hours on crafted ones (CVE-2024-6232).
    """
    deadline = time.thread_time() + MAX_TAR_LISTING_SECONDS

    class GuardedHeader(tarfile.TarInfo):
        def _proc_member(self, archive: tarfile.TarFile) -> object:  # tarfile's hook for subclasses
            start = self.offset + tarfile.BLOCKSIZE
            extended = self.type in TAR_EXTENDED_HEADERS
            if (
                self.size < 0
                or self.type == tarfile.GNUTYPE_SPARSE
                or (extended and self.size > MAX_TAR_HEADER_BYTES)
                or (
                    extended
                    and b"GNU.sparse" in data[start : start + self.size + tarfile.BLOCKSIZE]
                )
                or time.thread_time() > deadline
            ):
                raise ProgramError("The tar archive has unusual headers. Send a zip instead.")
            return super()._proc_member(archive)  # type: ignore[misc]

    return GuardedHeader
