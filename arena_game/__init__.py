"""The rules of every game. Standard library and relative imports only, so bots can carry them."""

from collections.abc import Iterator, Mapping
from importlib import import_module

from .contract import Game, IllegalActionError, RulesError, State

__all__ = ["GAMES", "Game", "IllegalActionError", "RulesError", "State"]


class Catalogue(Mapping[str, Game]):
    """Games by slug. Each is imported when first used, so a bot loads only the one it plays."""

    def __init__(self, *slugs: str) -> None:
        self._games: dict[str, Game | None] = dict.fromkeys(slugs)

    def __getitem__(self, slug: str) -> Game:
        game = self._games[slug]
        if game is None:
            game = self._games[slug] = import_module(f".{slug.replace('-', '_')}", __name__).GAME
        return game

    def __iter__(self) -> Iterator[str]:
        return iter(self._games)

    def __len__(self) -> int:
        return len(self._games)


GAMES = Catalogue("cheeky-monkey", "hungry-monkey")  # each names a package here that has a GAME
