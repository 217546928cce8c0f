"""Whether a Python entry is a script, or a module that must be run inside its package."""

import re
import sys
from collections.abc import Collection, Mapping

from .project_files import python_scripts

# Signs that the code is written to run outside a package too.
GUARDED_IMPORT = re.compile(
    rb"except *:|\b(Exception|ImportError|ModuleNotFoundError)( +as +\w+)? *[:,)]"
    rb"|__package__|TYPE_CHECKING"
)
LONG_STRING = re.compile(rb"""("{3}|'{3}).*?(\1|\Z)""", re.DOTALL)
UNNAMED_PACKAGE = "bot"


def module_of(files: Mapping[str, bytes], entry: str) -> str:
    """Its dotted name, or "module:function" if it is to be called. For a script, nothing."""
    if not entry.endswith(".py"):
        return ""
    source, script = files[entry], python_scripts(files).get(entry)
    if script and b"__main__" not in source:
        return script
    *folders, name = entry.removesuffix(".py").split("/")
    home = entry.removesuffix(f"{name}.py")
    beside = [path.removeprefix(home) for path in files if path.startswith(home)]
    for depth, folder in enumerate(folders):
        if _imports(source, folder, beside):
            return ".".join([*folders[depth:], name])
    if folders and _has_line(source, r"from +\."):
        is_src_layout = folders[0] == "src" and len(folders) > 1
        return ".".join([*folders[is_src_layout:], name])
    return ""


def package_around(files: Mapping[str, bytes], entry: str, wrapper: str) -> str:
    """The name of the package that these files are the inside of, if the entry needs one.

    `wrapper` is the name of the folder that they came in, if they came in one.
    """
    if "/" in entry or not entry.endswith(".py") or entry not in files:
        return ""
    if _imports(files[entry], wrapper, files):
        return wrapper
    if _has_line(files[entry], r"from +\."):
        return wrapper if _can_name_a_package(wrapper) else UNNAMED_PACKAGE
    return ""


def _can_name_a_package(folder: str) -> bool:
    taken = {*sys.stdlib_module_names, "arena_game", "arena_games", "arena_kit", "numpy"}
    return folder.isidentifier() and folder not in taken


def _imports(source: bytes, folder: str, beside: Collection[str]) -> bool:
    """Whether it imports a folder that it lies in, and not a namesake that lies beside it."""
    if not _can_name_a_package(folder) or any(path.startswith(f"{folder}/") for path in beside):
        return False
    end = r"\." if f"{folder}.py" in beside else r"(?![\w\x80-\xff])"
    return _has_line(source, f"(?:from|import) +{folder}{end}")


def _has_line(source: bytes, start: str) -> bool:
    """A line of a docstring does not count, nor an indented import that the code can do without."""
    if not re.search(start.encode(), source):  # spares a large file the slower patterns
        return False
    source = LONG_STRING.sub(b"''", source)
    indent = "" if GUARDED_IMPORT.search(source) else r"[ \t]*"
    return bool(re.search(f"(?m)^{indent}{start}".encode(), source))
