"""From source to something that this machine can run: its toolchains, builds and their cache."""

from .builder import Builder, BuildError
from .stores import FolderStore, Store
from .toolchains import NotInstalledError, Toolchain, install_line

__all__ = [
    "BuildError",
    "Builder",
    "FolderStore",
    "NotInstalledError",
    "Store",
    "Toolchain",
    "install_line",
]
