"""The languages that bots are written in. Each is declared by a TOML file, with no code."""

from .catalogue import LanguageError, find_language, languages
from .language import Language, Library

__all__ = ["Language", "LanguageError", "Library", "find_language", "languages"]
