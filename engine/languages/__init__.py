"""The languages that bots are written in. Each is declared by a TOML file, with no code."""

from .catalogue import languages
from .language import Language

__all__ = ["Language", "languages"]
