"""What a game is, and which games there are.

The server, the tools and the sandbox all import it by this name. Bots load it as they start, so
it uses only the standard library, and imports the slow parts of that when they are needed. Only
`encoding`, which is imported by name, needs numpy.
"""

from .catalogue import GAMES
from .contract import (
    HIDDEN,
    Game,
    GameError,
    GameFolderError,
    IllegalActionError,
    RulesError,
    State,
)
from .rules import Rules

__all__ = [
    "GAMES",
    "HIDDEN",
    "Game",
    "GameError",
    "GameFolderError",
    "IllegalActionError",
    "Rules",
    "RulesError",
    "State",
]
