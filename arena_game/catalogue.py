"""The games by slug, and how a folder's settings and Python become a Game."""

import sys
from collections.abc import Iterator, Mapping
from functools import cached_property
from importlib import import_module
from types import ModuleType
from typing import Any

from .contract import Game, GameFolderError, own_traceback
from .rules import Rules

Settings = Mapping[str, Any]  # attributes of a Game, as `folders.read_folder` gives them


class Catalogue(Mapping[str, Game]):
    """Games by slug. A game's rules are imported when it is first used."""

    def __init__(self) -> None:
        self._games: dict[str, Game] = {}
        self.revision = 0  # a key for caches: it changes whenever `replace` is called

    @cached_property
    def settings(self) -> dict[str, Settings]:
        """Every game's settings, by slug. Reading them runs none of a game's code."""
        from .installed import installed_games

        return installed_games()

    def replace(self, slug: str, settings: Settings | None) -> None:
        """Give a slug to another game, or to none, in this process."""
        self._games.pop(slug, None)
        self.revision += 1
        if settings:
            self.settings[slug] = settings
        else:
            del self.settings[slug]

    def __getitem__(self, slug: str) -> Game:
        if slug not in self._games:
            self._games[slug] = _load(self.settings[slug])
        return self._games[slug]

    def __contains__(self, slug: object) -> bool:
        return slug in self.settings

    def __iter__(self) -> Iterator[str]:
        return iter(self.settings)

    def __len__(self) -> int:
        return len(self.settings)


GAMES = Catalogue()


def python_name(slug: str) -> str:
    return slug.replace("-", "_")


def package_of(slug: str) -> str:
    """The name by which a game's folder is imported."""
    return f"arena_games.{python_name(slug)}"


def import_part(slug: str, part: str) -> ModuleType | None:
    """Import a module of a game's folder, such as "rules". None if the folder has none."""
    name = f"{package_of(slug)}.{part}"
    try:
        return import_module(name)
    except Exception as error:
        if isinstance(error, ModuleNotFoundError) and error.name in (name, package_of(slug)):
            return None
        raise _broken(slug, f"its {part} cannot be imported.\n{own_traceback(error)}") from error


def subclass_in(slug: str, module: ModuleType, *bases: type) -> type[Any]:
    """The one class in a game's module that extends one of these, apart from its own bases."""
    found = {
        each
        for each in vars(module).values()
        if isinstance(each, type)
        and issubclass(each, bases)
        and each.__module__.startswith(f"{package_of(slug)}.")
    }
    found -= {base for each in found for base in each.__mro__[1:]}
    part = module.__name__.rpartition(".")[2]
    if len(found) != 1:
        wanted = " or ".join(base.__name__ for base in bases)
        names = " and ".join(sorted(each.__name__ for each in found)) or "none"
        raise _broken(slug, f"its {part} must hold one subclass of {wanted}. Found: {names}.")
    [subclass] = found
    if missing := sorted(getattr(subclass, "__abstractmethods__", ())):
        raise _broken(slug, f"{subclass.__name__} lacks these methods: {', '.join(missing)}.")
    return subclass


def _load(settings: Settings) -> Game:
    slug = settings["slug"]
    try:
        game = _game_from(settings)
    except GameFolderError:
        raise
    except Exception as error:
        raise _broken(slug, f"its rules cannot be set up.\n{own_traceback(error)}") from error
    vars(game).update(settings)
    if wrong := [size for size in game.ladders if size not in game.table_sizes]:
        reason = f"`ladders` has {wrong[0]}, but the game is for {game.sizes_in_words} seats."
        raise _broken(slug, reason)
    return game


def _game_from(settings: Settings) -> Game:
    """Make the Game that a folder describes. Its settings then replace the Game's defaults."""
    if "openspiel" in settings:
        from .openspiel.loading import openspiel_game

        return openspiel_game(settings)
    slug = settings["slug"]
    written = subclass_in(slug, _import_rules(slug), Rules, Game)
    if issubclass(written, Game):
        return written()
    from .rules_game import RulesGame  # slow to load, and a game on the full contract has no need

    game = RulesGame(written)
    if mistake := game.mistake(has_points="points" in settings):
        raise _broken(slug, mistake)
    return game


def _import_rules(slug: str) -> ModuleType:
    before, prefix = set(sys.modules), f"{package_of(slug)}."
    rules = import_part(slug, "rules")
    if rules is None:
        raise _broken(slug, "it has no rules.py.")
    for name in sorted(sys.modules.keys() - before):
        if name.startswith(prefix) and (part := name.split(".")[2]) != "rules":
            raise _broken(
                slug,
                f"its rules import {part}, which bots are not given. Make a folder called rules, "
                f"with the rules in __init__.py, and move {part} into it.",
            )
    return rules


def _broken(slug: str, reason: str) -> GameFolderError:
    return GameFolderError.of(GAMES.settings[slug].get("folder", slug), reason)
