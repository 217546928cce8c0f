"""The authors' tools as a wheel, made from the files that this arena itself runs."""

import base64
import csv
import hashlib
import io
import re
import stat
import zipfile
from collections.abc import Iterator
from functools import cache
from importlib import metadata
from pathlib import Path

from arena_game import GAMES, openspiel
from arena_game.catalogue import package_of, python_name
from arena_game.folders import FOR_AUTHORS, files_of
from engine.languages import languages
from engine.languages.catalogue import BUILT_IN, own_folder
from engine.programs import starter
from engine.programs.kit import game_packages

ROOT = Path(__file__).resolve().parents[2]  # the checkout, or site-packages
SERVER = metadata.distribution("monkey-arena")
NAME = "monkey_arena_tools"
TAG = "py3-none-any"
FILENAME = f"{NAME}-{SERVER.version}-{TAG}.whl"  # one that never changes, so pip never updates it

CONTENTS = [
    "arena_game/**/*",
    "arena_games/*",
    "arena_kit/**/*",
    "bots/__init__.py",
    "bots/house/**/*",
    "bots/starters/**/*",
    "engine/**/*",
    "templates/static/monkey.svg",
    "templates/static/site.css",
    "templates/static/viewer/**/*",
    "tournaments/__init__.py",
    "tournaments/cli/*.py",
]
SERVER_ONLY = {f"tournaments/cli/{name}.py" for name in ("apparmor", "backup", "doctor", "server")}
# numpy and rustworkx pair the rounds of a tournament again, for `arena verify`.
DEPENDENCIES = {"httpx", "msgspec", "numpy", "pathspec", "platformdirs", "psutil", "pyseccomp"}
DEPENDENCIES |= {"filelock", "rich", "rustworkx", "truststore", "typer"}
EXTRA = "rl"  # the libraries for training, which few authors need


@cache
def current_filename() -> str:
    """The wheel's present name.

    Its version follows its contents, since pip compares nothing else.
    """
    digest = hashlib.sha256(wheel(FILENAME)).hexdigest()[:10]
    return f"{NAME}-{SERVER.version}+h{digest}-{TAG}.whl"


@cache
def wheel(filename: str) -> bytes:
    """The wheel, with the version that its name has. The same files give the same bytes."""
    version = filename.split("-")[1]
    info = f"{NAME}-{version}.dist-info"
    files = dict(_own_files()) | dict(_games()) | dict(_added_languages())
    files |= {f"{info}/{name}": text.encode() for name, text in _description(version).items()}
    record = f"{info}/RECORD"
    files[record] = _record(files, record)
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for path, data in files.items():
            member = zipfile.ZipInfo(path)
            member.external_attr = (stat.S_IFREG | 0o644) << 16
            archive.writestr(member, data, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()


def _own_files() -> Iterator[tuple[str, bytes]]:
    for name, data in files_of(ROOT, *CONTENTS).items():
        if name not in SERVER_ONLY and not name.startswith("engine/games/"):
            yield name, data


def _games() -> Iterator[tuple[str, bytes]]:
    """Every game of this arena as a built-in one, and its kit where type checkers look for it."""
    yield from game_packages().items()
    for slug, game in GAMES.items():
        files = files_of(game.folder, *FOR_AUTHORS)
        for path, data in files.items():
            yield f"engine/games/{slug}/{path}", data
        if "kit.py" in files and (name := python_name(slug)).isidentifier():
            yield f"arena_kit/{name}.py", f"from {package_of(slug)}.kit import *\n".encode()


def _added_languages() -> Iterator[tuple[str, bytes]]:
    """The languages that the operator added.

    Changes to a built-in language are left out, as those suit the arena's own machines.
    """
    for slug, language in languages().items():
        if (folder := own_folder()) and not (BUILT_IN / f"{slug}.toml").exists():
            yield (
                f"engine/languages/definitions/{slug}.toml",
                (folder / f"{slug}.toml").read_bytes(),
            )
            if (folder / slug).is_dir():
                for path, data in starter(language).files.items():
                    yield f"bots/starters/{slug}/{path}", data


def _description(version: str) -> dict[str, str]:
    needed = [
        each for each in SERVER.requires or () if re.split(r"[^\w-]", each)[0] in DEPENDENCIES
    ]
    needed += [each for each in SERVER.requires or () if re.search(f"extra == .{EXTRA}.$", each)]
    if any(game.openspiel for game in GAMES.values()):
        needed.append(f"{openspiel.PACKAGE}=={openspiel.version()}")  # so that they play alike
    facts = [
        "Metadata-Version: 2.1",
        "Name: monkey-arena-tools",
        f"Version: {version}",
        "Summary: Write, try and submit bots for a Monkey Arena",
        f"Requires-Python: {SERVER.metadata['Requires-Python']}",
        f"Provides-Extra: {EXTRA}",
        *(f"Requires-Dist: {requirement}" for requirement in needed),
    ]
    return {
        "METADATA": "\n".join(facts) + "\n",
        "WHEEL": f"Wheel-Version: 1.0\nGenerator: arena\nRoot-Is-Purelib: true\nTag: {TAG}\n",
        "entry_points.txt": SERVER.read_text("entry_points.txt") or "",
    }


def _record(files: dict[str, bytes], own_path: str) -> bytes:
    rows = csv.writer(text := io.StringIO())
    for path, data in files.items():
        digest = base64.urlsafe_b64encode(hashlib.sha256(data).digest()).decode().rstrip("=")
        rows.writerow([path, f"sha256={digest}", len(data)])
    rows.writerow([own_path, "", ""])
    return text.getvalue().encode()
