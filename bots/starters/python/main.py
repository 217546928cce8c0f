"""A whole bot, for any game. Make it clever by changing `choose`.

For a view that your editor and mypy understand, import View from your game's own module,
if it has one: arena_kit.GAME, with _ for each -. The manual's page "The Python kit" has more.
"""

import random

from arena_kit import View, run


def choose(view: View, legal: list[str]) -> str:
    """Return one of the legal actions. Whatever you print goes to your log: try print(view)."""
    return random.choice(legal)


if __name__ == "__main__":
    run(choose)
