"""What the files of npm, pip, Cargo, CMake, Maven and Gradle say about a project.

They are only read, never run. One that is too big or broken says nothing, as a bot may not need it.
If the bot then fails, `note_on_unread_files` tells its author.
"""

import json
import posixpath
import re
import tomllib
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from .limits import MAX_PROJECT_FILE_BYTES

Files = Mapping[str, bytes]
# tomllib takes quadratic time and memory for the parts of a dotted key.
MOST_DOTS_IN_A_LINE = 100
NODE_COMMAND = re.compile(r"\bnode(?: +-\S+)* +([^\s&|;]+)")
NODE_ENDINGS = ("", ".js", "/index.js")
CMAKE_EXECUTABLE = re.compile(r"\badd_executable\s*\(([^()]*)", re.IGNORECASE)
MAIN_CLASS = re.compile(r"""mainClass(?:Name|\.set)?[\s=(>]*["']?([\w.]+)""")
PARSED_FILES = ("package.json", "pyproject.toml", "Cargo.toml")
LONGEST_REASON = 200
JAVA_PROJECT_FILES = ("pom.xml", "build.gradle", "build.gradle.kts")


def declared_entries(files: Files) -> set[str]:
    """The files that the project's own tools would start, or link into a program."""
    package = read_settings(files, "package.json")
    commands = table_at(package, "bin")
    named = [package.get("main"), package.get("bin"), *commands.values()]
    found = [*_node_files(named, files), *python_scripts(files), *_cargo_binaries(files)]
    return {
        path for path in (*found, *_cmake_sources(files), *_main_classes(files)) if path in files
    }


def npm_paths(files: Files, *, only_start: bool = False) -> list[str]:
    """What `npm start` runs, and then `main`, unless `npm init` may have guessed that."""
    package = read_settings(files, "package.json")
    started = NODE_COMMAND.findall(str(table_at(package, "scripts").get("start", "")))
    main = posixpath.normpath(str(package.get("main", ".")))
    paths = [main if path == "." else path for path in map(posixpath.normpath, started[-1:])]
    return [*paths, main] if "/" in main and not only_start else paths


def npm_entry(files: Files, *, only_start: bool = False) -> str | None:
    return next(_node_files(npm_paths(files, only_start=only_start), files), None)


def python_scripts(files: Files) -> dict[str, str]:
    """The commands of pyproject.toml, each as "module:function", by the path of its file."""
    project = read_settings(files, "pyproject.toml")
    scripts = table_at(project, "project", "scripts") | table_at(
        project, "tool", "poetry", "scripts"
    )
    found: dict[str, str] = {}
    for script in scripts.values():
        if match := re.fullmatch(r"([\w.]+):(\w+)", str(script)):
            stem = match[1].replace(".", "/")
            paths = (f"{up}{stem}{end}" for up in ("", "src/") for end in (".py", "/__init__.py"))
            if path := next((path for path in paths if path in files), None):
                found.setdefault(path, match[0])
    return found


def read_settings(files: Files, path: str) -> dict[str, Any]:
    """What a JSON or TOML file holds. One that is absent or cannot be read holds nothing."""
    try:
        return _parse(files, path)
    except ValueError:
        return {}


def note_on_unread_files(files: Files) -> str:
    """A sentence for each project file that cannot be read, or nothing."""
    sentences = []
    for path in filter(files.__contains__, PARSED_FILES):
        try:
            _parse(files, path)
        except ValueError as error:
            sentences.append(f"Its {path} could not be read: {str(error)[:LONGEST_REASON]}.")
    return " ".join(sentences)


def table_at(settings: Any, *keys: str) -> dict[str, Any]:
    """The TOML or JSON table under these keys, or an empty one."""
    for key in keys:
        settings = settings.get(key) if isinstance(settings, dict) else None
    return settings if isinstance(settings, dict) else {}


def _text(files: Files, path: str) -> str:
    data = files.get(path, b"")
    return data.decode("utf-8-sig", "replace") if len(data) <= MAX_PROJECT_FILE_BYTES else ""


def _parse(files: Files, path: str) -> dict[str, Any]:
    """Parse a JSON or TOML file. Raises ValueError, with the reason."""
    if len(files.get(path, b"")) > MAX_PROJECT_FILE_BYTES:
        raise ValueError(f"it is over the limit of {MAX_PROJECT_FILE_BYTES:,} bytes")
    text, is_json = _text(files, path), path.endswith(".json")
    if "\0" in text:
        raise ValueError("it is binary or UTF-16, so save it as UTF-8")
    if not is_json and any(line.count(".") > MOST_DOTS_IN_A_LINE for line in text.split("\n")):
        raise ValueError(f"a line has more than {MOST_DOTS_IN_A_LINE} dots")
    try:
        return table_at(json.loads(text) if is_json else tomllib.loads(text))
    except RecursionError:
        raise ValueError("it is nested too deeply") from None


def _node_files(names: Iterable[object], files: Files) -> Iterator[str]:
    for name in names:
        paths = (posixpath.normpath(f"{name}{ending}") for ending in NODE_ENDINGS)
        if isinstance(name, str) and (path := next(filter(files.__contains__, paths), None)):
            yield path


def _cargo_binaries(files: Files) -> list[str]:
    manifest = read_settings(files, "Cargo.toml")
    targets = manifest.get("bin")
    tables = map(table_at, targets if isinstance(targets, list) else [])
    paths = {str(each.get("name")): posixpath.normpath(str(each.get("path"))) for each in tables}
    if name := table_at(manifest, "package").get("default-run"):
        return [paths.get(str(name), ""), f"src/bin/{name}.rs", f"src/bin/{name}/main.rs"]
    return list(paths.values())


def _cmake_sources(files: Files) -> Iterator[str]:
    text = re.sub(r"#.*", "", _text(files, "CMakeLists.txt"))
    for arguments in CMAKE_EXECUTABLE.findall(text):
        for word in arguments.split():
            yield posixpath.normpath(word.strip('"').rpartition("_DIR}/")[2])


def _main_classes(files: Files) -> Iterator[str]:
    for path in files:
        folder, _, name = path.rpartition("/")
        if name in JAVA_PROJECT_FILES and (found := MAIN_CLASS.search(_text(files, path))):
            yield posixpath.join(folder, "src/main/java", found[1].replace(".", "/") + ".java")
