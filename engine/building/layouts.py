"""What a build script is told about the way in which a project is laid out."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import PurePosixPath
from urllib.parse import quote

from engine.programs import Program
from engine.programs.project_files import read_settings, table_at

NO_GUESSES = {"INCLUDES": "", "CRATES": ""}  # a wrong one can fail a build
RESOURCE_FOLDERS = ("resources", "res")
MOST_FOLDERS = 50  # since a variable has limited room
INCLUDE = re.compile(r'^[ \t]*#[ \t]*include[ \t]*(["<])([^">\n]+)', re.MULTILINE)
# By the brackets used. A folder's own time.h must not hide the system's without need.
INCLUDE_OPTIONS = {'"': "-iquote", "<": "-idirafter", '"<': "-I"}
CRATE_NAME = re.compile(r"[A-Za-z_]\w{0,63}", re.ASCII)


@dataclass(frozen=True)
class Crate:
    """A folder with a Cargo.toml."""

    name: str  # of its library, as code spells it
    root: str  # its library's first file, which may not exist
    needs: list[str]  # the names of packages


def layout_of(program: Program) -> dict[str, str]:
    """The project's layout, as variables for the build script. docs/languages.md explains each."""
    return {
        "INCLUDES": "\n".join(_include_options(program)),
        "RESOURCES": " ".join(_resource_folders(program)),
        "CRATES": _own_crates(program),
    }


def _include_options(program: Program) -> list[str]:
    """Compiler options for the header folders that the compiler would not find by itself."""
    homes = defaultdict(list)  # by each way to name a file
    for path in sorted(program.files, key=lambda path: (path.count("/"), path)):
        parts = path.split("/")
        for depth in range(1, len(parts)):
            homes["/".join(parts[depth:])].append("/".join(parts[:depth]))
    brackets = defaultdict[str, set[str]](set)  # by folder
    for path in sorted(filter(program.definition.is_code, program.files)):
        searched = {'"': [posixpath.dirname(path), "", "include"], "<": ["", "include"]}
        for bracket, name in INCLUDE.findall(program.files[path].decode(errors="replace")):
            places = (posixpath.join(folder, name) for folder in searched[bracket])
            if name in homes and not any(place in program.files for place in places):
                brackets[homes[name][0]].add(bracket)
    options = [f"{INCLUDE_OPTIONS[''.join(sorted(used))]} ./{up}" for up, used in brackets.items()]
    return options[:MOST_FOLDERS]


def _resource_folders(program: Program) -> list[str]:
    """The folders that may hold resources: Maven's and Gradle's, then those around the entry."""
    language = program.definition
    folders = {folder for path in program.files for folder in PurePosixPath(path).parents}
    named = [
        folder
        for folder in sorted(folders)
        if folder.name in RESOURCE_FOLDERS and not language.is_test(f"{folder}/")
    ]
    found = [*named, *PurePosixPath(program.entry).parents]
    return [quote(f"{folder}/") for folder in found[:MOST_FOLDERS]]


def _own_crates(program: Program) -> str:
    """The libraries among its files that the entry needs, each after those that it needs."""
    manifests = [path for path in program.files if posixpath.basename(path) == "Cargo.toml"]
    crates = {posixpath.dirname(path): _read_crate(program.files, path) for path in manifests}
    by_package = dict(crates.values())
    homes = [f"{folder}/".lstrip("/") for folder in crates]
    home = max(filter(program.entry.startswith, homes), key=len, default=None)
    if home is None:
        return ""
    code = b"\n".join(data for path, data in program.files.items() if path.endswith(".rs"))
    ordered: list[str] = []

    def visit(package: str) -> None:
        if crate := by_package.pop(package, None):
            for needed in crate.needs:
                visit(needed)
            if crate.root in program.files and _is_used(crate.name, code):
                ordered.append(f"{crate.name} ./{crate.root}")

    visit(crates[home.rstrip("/")][0])
    return "\n".join(ordered)


def _read_crate(files: Mapping[str, bytes], path: str) -> tuple[str, Crate]:
    """Read a Cargo.toml, and return its crate and the name of its package."""
    manifest = read_settings(files, path)
    package, library = str(table_at(manifest, "package").get("name")), table_at(manifest, "lib")
    root = posixpath.join(posixpath.dirname(path), str(library.get("path", "src/lib.rs")))
    name = str(library.get("name", package)).replace("-", "_")
    needs = list(table_at(manifest, "dependencies"))
    return package, Crate(name, posixpath.normpath(root), needs)


def _is_used(name: str, code: bytes) -> bool:
    use = rf"\b{name}::|\b(use|crate) +{name}\b"
    return bool(CRATE_NAME.fullmatch(name) and re.search(use.encode(), code))
