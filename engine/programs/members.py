"""Picking a bot's own files out of an archive's or folder's listing, each under a safe path."""

import fnmatch
import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cache
from itertools import islice
from pathlib import PurePosixPath
from typing import NamedTuple

from engine.languages import languages

from .limits import MAX_ARCHIVE_MEMBERS, MAX_FILES, MAX_PATH_BYTES, MB, UNPACKED_TIMES
from .program import ProgramError, quoted
from .tool_folders import is_tool_folder, output_folders

LITTER = ["__macosx", "desktop.ini", "icon\r", "thumbs.db", ".*"]
UNPRINTABLE_CATEGORIES = {"Cc", "Cf", "Cs", "Zl", "Zp"}
OUTSIDE_PATH = re.compile(r"^/|^[A-Za-z]:|(^|/)\.\.(/|$)")


class Member(NamedTuple):
    """An item of a listing, other than a folder. It is read only once the whole list is checked."""

    path: str
    size: int
    is_plain_file: bool
    read: Callable[[], bytes]


def is_litter(name: str) -> bool:
    """Whether a file or folder is hidden, or was left by a tool rather than by the author."""
    patterns = (*LITTER, *(each for language in languages().values() for each in language.litter))
    return bool(_any_of(patterns).match(name))


@cache
def _any_of(patterns: tuple[str, ...]) -> re.Pattern[str]:
    return re.compile("|".join(map(fnmatch.translate, patterns)), re.IGNORECASE)


def clean_path(path: str) -> str:
    """One spelling for a path, whichever system wrote it."""
    if len(path) > 2 * MAX_PATH_BYTES:  # litter has some leeway; the rest is measured later
        raise _overlong(path)
    slashed = path.replace("\\", "/")
    if OUTSIDE_PATH.search(slashed):
        raise ProgramError(f"The path {quoted(path)} leads outside the bot's folder.")
    names = [name for name in slashed.split("/") if name not in ("", ".")]
    return unicodedata.normalize("NFC", "/".join(names))


def read_members(listing: Iterable[Member], upload_mb: int) -> dict[str, bytes]:
    """Read the files by path, without those that are hidden or were left by a tool."""
    members = _without_litter(listing)
    if not members:
        raise ProgramError(
            "It has no files, apart from hidden, ignored or compiled ones. Send the source."
        )
    if len(members) > MAX_FILES:
        raise ProgramError(f"The bot has {len(members)} files; the limit is {MAX_FILES}.")
    if sum(member.size for member in members) > (most := UNPACKED_TIMES * upload_mb) * MB:
        raise ProgramError(f"The bot is over the limit of {most} MB unpacked.")
    for member in members:
        _check_member(member)
    check_clashes([member.path for member in members])
    return {member.path: member.read() for member in members}


def check_clashes(paths: list[str]) -> None:
    folders = {str(folder) for path in paths for folder in PurePosixPath(path).parents}
    for path in paths:
        if paths.count(path) > 1:
            raise ProgramError(f"There is more than one file called {quoted(path)}.")
        if path in folders:
            raise ProgramError(f"{quoted(path)} is the name of both a file and a folder.")


def _without_litter(listing: Iterable[Member]) -> list[Member]:
    listed = list(islice(listing, MAX_ARCHIVE_MEMBERS + 1))
    if len(listed) > MAX_ARCHIVE_MEMBERS:
        raise ProgramError(f"There are thousands of files in it; the limit is {MAX_FILES}.")
    members = [member._replace(path=clean_path(member.path)) for member in listed]
    tool_folders = tuple(_tool_folders(member.path for member in members))
    litter = set(filter(is_litter, {name for each in members for name in each.path.split("/")}))
    return [
        member
        for member in members
        if not member.path.startswith(tool_folders) and litter.isdisjoint(member.path.split("/"))
    ]


def _tool_folders(paths: Iterable[str]) -> Iterator[str]:
    """The paths of the folders that tools fill, each with a slash at its end."""
    contents = defaultdict(set)
    for path in paths:
        folder, slash, name = path.rpartition("/")
        contents[folder + slash].add(name)
    for folder, names in contents.items():
        if folder and is_tool_folder(names):
            yield folder
        yield from (f"{folder}{output}/" for output in output_folders(names))


def _check_member(member: Member) -> None:
    path = member.path
    if len(path.encode(errors="replace")) > MAX_PATH_BYTES:
        raise _overlong(path)
    if not path or any(unicodedata.category(letter) in UNPRINTABLE_CATEGORIES for letter in path):
        raise ProgramError(f"The path {quoted(path)} cannot be printed as it is. Rename the file.")
    if not member.is_plain_file:
        raise ProgramError(f"{quoted(path)} is a link or special file. Put a copy in its place.")


def _overlong(path: str) -> ProgramError:
    return ProgramError(f"The path {quoted(path)} is over the limit of {MAX_PATH_BYTES} bytes.")


def unwrapped(files: Mapping[str, bytes]) -> tuple[str, Mapping[str, bytes]]:
    """The name of the innermost folder that holds all the files, if any, and its contents."""
    wrapper = ""
    while all("/" in path for path in files) and len({path.split("/")[0] for path in files}) == 1:
        wrapper = min(files).partition("/")[0]
        files = {clean_path(path.partition("/")[2]): data for path, data in files.items()}
    return wrapper, files
