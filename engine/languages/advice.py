"""What a compiler's or a dying bot's words say about the author's mistake."""

import re
from collections.abc import Sequence

from .language import Language

LONGEST_NAME = 80


def advise(language: Language, words: str, libraries: Sequence[str] | None) -> str:
    """A sentence on the mistake, or nothing. `libraries` are those installed, if that is known."""
    for hint in language.mistakes.hints:
        if re.search(hint.when, words):
            return hint.say
    pattern = language.mistakes.missing_import
    if not pattern or not (missing := re.search(pattern, words)):
        return ""
    name = next(filter(None, missing.groups()), missing[0])[:LONGEST_NAME]
    advice = f"It needs {name!r}, which is neither among its own files nor installed."
    if libraries is None:
        return advice
    if not libraries:
        return f"{advice} {language.title} has only its standard library here."
    return f"{advice} Besides its standard library, {language.title} has: {', '.join(libraries)}."
