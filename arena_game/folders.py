"""One game's folder: its settings and files, and playing it without installing it."""

import hashlib
import json
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import invalidate_caches
from pathlib import Path
from types import ModuleType

from . import openspiel
from .catalogue import GAMES, Settings, package_of, python_name
from .contract import Game, GameFolderError
from .manifest import read_manifest

MANIFEST = "game.toml"
RULES = ("rules.py", "rules/**/*")
ENCODER = "encoder.py"
FOR_BOTS = (*RULES, "kit.py", ENCODER)
WEIGHTS = "evaluator.npz"
EVALUATOR = ("evaluator.py", "evaluator/**/*.py", WEIGHTS)
REVIEW = ("review.py", "review/**/*.py")
FOR_VIEWING = ("README.md", "scene.py", "viewer/**/*")
FOR_AUTHORS = (*FOR_BOTS, *FOR_VIEWING, *EVALUATOR, *REVIEW, MANIFEST, "house/*.py")
DECIDING_PLAY = ("table_sizes", "move_cap", "points", "openspiel")
SLUG = re.compile(r"[a-z0-9][a-z0-9_-]{0,39}")
SLUG_IN_WORDS = "at most 40 small letters, digits, - and _, and begin with a letter or digit"


def read_folder(folder: Path, slug: str) -> Settings:
    """The attributes that a folder gives its Game. It runs none of the game's code."""
    folder = folder.resolve()
    try:
        if not (folder / MANIFEST).is_file():
            reason = f"it has no {MANIFEST}." if folder.is_dir() else "there is no such folder."
            raise GameFolderError.of(folder, reason)
        settings = read_manifest((folder / MANIFEST).read_bytes())
        rules = files_of(folder, *RULES)
    except ValueError as error:
        raise GameFolderError.of(folder, f"its {MANIFEST} {error}") from error
    except OSError as error:
        reason = f"{error.filename} cannot be read: {error.strerror}."
        raise GameFolderError.of(folder, reason) from error
    if not SLUG.fullmatch(slug):
        raise GameFolderError.of(folder, f"its name, {slug!r}, must be {SLUG_IN_WORDS}.")
    return {**settings, "slug": slug, "folder": folder, "digest": _digest(settings, rules)}


def slug_of(folder: Path) -> str:
    """The folder's name, even if it is given as "." or ".."."""
    return folder.resolve().name if folder.name in ("", "..") else folder.name


def files_of(folder: Path, *patterns: str) -> dict[str, bytes]:
    """The files that match, by their paths in the folder, but none that is hidden or bytecode."""
    paths = {
        path.relative_to(folder).as_posix(): path
        for pattern in patterns
        for path in folder.glob(pattern)
        if path.is_file()
    }
    wanted = (name for name in sorted(paths) if not re.search(r"(^|/)(\.|__pycache__/)", name))
    return {name: paths[name].read_bytes() for name in wanted}


def drawings() -> dict[str, Path]:
    """Each game's viewer folder, by its address among the site's static files."""
    folders = {slug: each["folder"] / "viewer" for slug, each in GAMES.settings.items()}
    return {f"games/{slug}": folder for slug, folder in folders.items() if folder.is_dir()}


@contextmanager
def using_folder(folder: Path) -> Iterator[Game]:
    """Put a folder's game in this process's GAMES for a while, in place of any with its slug."""
    slug = slug_of(folder)
    settings = read_folder(folder, slug)
    twins = [each for each in GAMES if each != slug and python_name(each) == python_name(slug)]
    if twins:
        raise GameFolderError.of(folder, f"its name is too like that of the game {twins[0]}.")
    displaced, modules = GAMES.settings.get(slug), _forget_modules(slug)
    GAMES.replace(slug, settings)
    try:
        yield GAMES[slug]
    finally:
        GAMES.replace(slug, displaced)
        _forget_modules(slug)
        sys.modules.update(modules)


def _forget_modules(slug: str) -> dict[str, ModuleType]:
    """Make Python import a game afresh. Returns the modules that it had."""
    name = python_name(slug)
    own = re.compile(rf"({package_of(slug)}|arena_kit\.{name})(\..+)?")
    modules = {each: sys.modules.pop(each) for each in list(sys.modules) if own.fullmatch(each)}
    for parent, _, child in (each.rpartition(".") for each in modules):
        if parent in sys.modules:
            vars(sys.modules[parent]).pop(child, None)
    invalidate_caches()
    return modules


def _digest(settings: Settings, rules: dict[str, bytes]) -> str:
    deciding = [settings.get(name, getattr(Game, name)) for name in DECIDING_PLAY]
    if "openspiel" in settings:
        # Bots that search fail on a worker whose sandbox cannot import what the server's can.
        deciding += [openspiel.version(), openspiel.bots_can_import()]
    files = {name: hashlib.sha256(content).hexdigest() for name, content in rules.items()}
    return hashlib.sha256(json.dumps([deciding, files]).encode()).hexdigest()
