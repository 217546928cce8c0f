"""Each game's folder, wherever it lies, as the package `arena_games.SLUG`, with _ for each -.

In a bot's sandbox this file is empty, and the rules lie beside it.
"""

import sys
from importlib.machinery import ModuleSpec

from arena_game.catalogue import GAMES, package_of


class FolderFinder:
    def find_spec(self, name: str, path: object, target: object = None) -> ModuleSpec | None:
        if name.rpartition(".")[0] == __name__:
            for slug, settings in GAMES.settings.items():
                if name == package_of(slug):
                    spec = ModuleSpec(name, None)
                    spec.submodule_search_locations = [str(settings["folder"])]
                    return spec
        return None


# First, since the authors' tools also have copies of the rules here, for type checkers.
sys.meta_path.insert(0, FolderFinder())
