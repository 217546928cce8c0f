"""OpenSpiel's games as arena games. docs/openspiel.md describes them.

Importing this file does not import OpenSpiel, which only an arena with such a game needs.
"""

import sys
from importlib.util import find_spec
from pathlib import Path

PACKAGE = "open-spiel"
SANDBOX_PYTHON = Path("/usr/bin/python3")


class UnsuitableGameError(Exception):
    """An OpenSpiel game cannot be an arena game. The message follows the game's string."""


def library() -> Path | None:
    """The one compiled file that has all of OpenSpiel's games, if it is installed."""
    spec = find_spec("pyspiel")
    return Path(spec.origin) if spec and spec.origin else None


def version() -> str | None:
    from importlib import metadata

    try:
        return metadata.version(PACKAGE)
    except metadata.PackageNotFoundError:
        return None


def bots_can_import() -> bool:
    """Whether bots can import OpenSpiel. Not if the sandbox has another version of Python."""
    if sys.platform != "linux" or not SANDBOX_PYTHON.exists():
        return True  # there is no sandbox, so bots run on this Python
    return SANDBOX_PYTHON.resolve().name in ("python3", f"python3.{sys.version_info.minor}")


def how_to_install() -> str:
    return (
        "it needs OpenSpiel, which is not installed. Install Monkey Arena with its extra "
        f'`openspiel`, or run: {sys.executable} -m pip install "{PACKAGE}>=2.0.2"'
    )
