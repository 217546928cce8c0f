"""Reading a bot's folder on its author's machine, as Git would."""

import io
import re
import stat
import zipfile
from collections.abc import Iterator, Mapping
from pathlib import Path

from pathspec import GitIgnoreSpec

from .manifest import MANIFEST
from .members import Member, is_litter, read_members
from .program import ProgramError, quoted
from .project_files import npm_paths, read_settings
from .tool_folders import is_tool_folder, output_folders

Ignores = list[tuple[Path, GitIgnoreSpec]]  # by the folder of each .gitignore, the nearest first


def read_folder(root: Path, upload_mb: int) -> dict[str, bytes]:
    """Read a folder's files, by path.

    The paths start with the folder's name if Python may import it by that name.
    """
    files = read_members(_list_folder(root), upload_mb)
    name = root.resolve().name
    has_python = any(path.endswith(".py") and "/" not in path for path in files)
    if has_python and name.isidentifier() and not is_litter(name):
        return {f"{name}/{path}": data for path, data in files.items()}
    return files


def zip_of(files: Mapping[str, bytes]) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for path, data in files.items():
            archive.writestr(path, data)
    return buffer.getvalue()


def _list_folder(root: Path) -> Iterator[Member]:
    needed = _ignored_but_needed(root)
    outputs: set[Path] = set()
    folders: list[tuple[Path, Ignores]] = [(root, [])]
    while folders:
        folder, ignores = folders.pop()
        paths = {path.name: path for path in folder.iterdir()}
        if folder != root and is_tool_folder(paths):
            continue
        outputs |= {folder / name for name in output_folders(paths)}
        ignores = [*_ignores_in(folder), *ignores]
        for path in paths.values():
            status = path.lstat()
            is_folder = stat.S_ISDIR(status.st_mode)
            if is_litter(path.name) or (is_folder and path in outputs):
                continue
            if _is_ignored(path, is_folder, ignores) and not any(map(path.is_relative_to, needed)):
                continue
            if is_folder:
                folders.append((path, ignores))
            else:
                name = path.relative_to(root).as_posix()
                yield Member(name, status.st_size, stat.S_ISREG(status.st_mode), path.read_bytes)


def _ignored_but_needed(root: Path) -> list[Path]:
    """The paths that the project names as its entry but Git ignores, such as a built `dist`."""
    paths = filter(Path.is_file, [root / MANIFEST, root / "package.json"])
    files = {path.name: path.read_bytes() for path in paths}
    entry = read_settings(files, MANIFEST).get("entry")
    named = [Path(name) for name in ([entry] if isinstance(entry, str) else npm_paths(files))]
    ignores = _ignores_in(root)
    inside = [path for path in named if path.parts and not path.is_absolute()]
    return [root / path.parts[0] for path in inside if _is_ignored(root / path, False, ignores)]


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
    """Whether Git ignores the path. The nearest .gitignore that matches it decides."""
    for folder, patterns in ignores:
        name = path.relative_to(folder).as_posix() + "/" * is_folder
        if (verdict := patterns.check_file(name).include) is not None:
            return verdict
    return False
