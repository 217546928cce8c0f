"""Turning source into tokens that stay the same when names, comments or layout change.

copydetect has such a filter too, but it keeps JavaScript's names and Python's docstrings.
"""

import re
import signal
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from typing import Any

from pygments.lexer import Lexer
from pygments.lexers import get_lexer_by_name, get_lexer_for_filename
from pygments.token import Comment, Keyword, Name, Number, Punctuation, String
from pygments.util import ClassNotFound

from engine.languages import languages

Kind = Any  # of a token; Pygments' stubs do not know `kind in String`
Lexeme = tuple[Kind, str]

PLAIN = re.compile(r"(\w+)|\W")
OPTIONAL = "(){};\\"  # marks that can often be added or left out, with no effect
QUOTES = "\"'`"


class OutOfTimeError(Exception):
    pass


def tokens_of(text: str, language: str, seconds: float) -> Iterator[tuple[int, int]]:
    """Each token's code, with its line. Call it in the main thread.

    Some text takes a lexer hours. What is left after `seconds` of CPU time is split plainly.
    """
    line, in_string = 1, False
    for kind, value in _lexemes(text, _lexer(language), seconds):
        if kind in String and kind not in String.Doc:
            # One word is likely a key or an action, which a copy cannot change.
            if (word := value.strip(QUOTES)) and kind not in String.Affix and not in_string:
                in_string = True
                yield _code(f'"{word}' if word.strip().isidentifier() else '"'), line
        elif value.strip() and kind not in Comment and kind not in String:
            in_string = False
            yield from ((_code(each), line) for each in _normalised(kind, value))
        line += value.count("\n")


def _normalised(kind: Kind, value: str) -> list[str]:
    if kind in Name:
        return ["a name"]
    if kind in Number:
        return ["a number"]
    if kind in Keyword.Declaration:
        return ["a declaration"]
    if value.strip().isidentifier():
        return [value.strip()]
    return [mark for mark in value if not mark.isspace() and mark not in OPTIONAL]


def _code(token: str) -> int:
    return zlib.crc32(token.encode())


def _lexemes(text: str, lexer: Lexer | None, seconds: float) -> Iterator[Lexeme]:
    lexed: list[Lexeme] = []
    if lexer and seconds > 0:
        with suppress(OutOfTimeError, RecursionError), _cpu_limit(seconds):
            for _, kind, value in lexer.get_tokens_unprocessed(text):
                lexed.append((kind, value))
    yield from lexed
    for found in PLAIN.finditer(text, sum(len(value) for _, value in lexed)):
        yield Name if found[1] else Punctuation, found[0]


@cache
def _lexer(slug: str) -> Lexer | None:
    with suppress(ClassNotFound):
        return get_lexer_by_name(slug)
    with suppress(ClassNotFound, KeyError):
        return get_lexer_for_filename(f"main{languages()[slug].suffixes[0]}")
    return None


@contextmanager
def _cpu_limit(seconds: float) -> Iterator[None]:
    def stop(*_: object) -> None:
        raise OutOfTimeError

    signal.signal(signal.SIGVTALRM, stop)
    signal.setitimer(signal.ITIMER_VIRTUAL, seconds)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
