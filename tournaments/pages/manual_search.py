"""Finds the passages of the manual that best match some words, with SQLite's full-text search."""

import re
import sqlite3
from collections.abc import Collection, Iterator
from contextlib import closing
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice, pairwise

from django.utils.html import escape
from django.utils.safestring import SafeString, mark_safe
from markdown_it.token import Token

from arena_game import GAMES
from tournaments.pages import manual

MOST_WORDS = 12
MOST_RESULTS = 15
# Words of questions. The manual has few of them, so they would count as telling.
FILLER = {"am", "can", "did", "do", "does", "how", "i", "me", "my", "our", "should", "we", "what"}
WORD = re.compile(r"[\w+]+")  # with +, here and in the index, so that C++ is not C
CREATE = """CREATE VIRTUAL TABLE passages USING fts5(
    name UNINDEXED, anchor UNINDEXED, title, heading, text,
    tokenize = "porter unicode61 tokenchars '+'")"""
# A word counts for most in a heading, and for more in the page's title than in the text.
SEARCH = """SELECT name, anchor, title, heading, snippet(passages, 4, char(2), char(3), '…', 28)
    FROM passages(?) ORDER BY bm25(passages, 0, 0, 3, 6, 1)"""


@dataclass(frozen=True)
class Result:
    name: str
    anchor: str  # empty for a page's opening, as is the heading
    title: str
    heading: str
    excerpt: SafeString


def search(query: str, names: Collection[str]) -> list[Result]:
    """The best passages of these pages that have any of the query's words."""
    words = [word for word in WORD.findall(query.lower()) if word not in FILLER][:MOST_WORDS]
    if not words:
        return []
    with closing(sqlite3.connect(":memory:")) as index:
        index.deserialize(_index(GAMES.revision))  # a copy, as threads cannot share a connection
        rows = index.execute(SEARCH, [" OR ".join(f'"{word}"' for word in words)])
        found = (
            Result(name, anchor, title, heading, _marked(excerpt))
            for name, anchor, title, heading, excerpt in rows
            if name in names
        )
        return list(islice(found, MOST_RESULTS))


@lru_cache(1)
def _index(_revision: int) -> bytes:
    with closing(sqlite3.connect(":memory:", isolation_level=None)) as index:
        index.execute(CREATE)
        index.executemany(
            "INSERT INTO passages VALUES (?, ?, ?, ?, ?)",
            (
                (name, manual.anchor_of(heading), title, heading.replace("`", ""), text)
                for titles in manual.contents().values()
                for name, title in titles.items()
                for heading, text in _passages(manual.source(name))
            ),
        )
        return index.serialize()


def _passages(source: str) -> Iterator[tuple[str, str]]:
    """Each heading below the title, with the plain text that follows it. The first is empty."""
    heading, parts = "", list[str]()
    for before, token in pairwise(manual.markdown().parse(source)):
        if before.type != "heading_open":
            parts += _plain(token).split()
        elif before.tag != "h1":
            yield heading, " ".join(parts)
            heading, parts = token.content, []
    yield heading, " ".join(parts)


def _plain(token: Token) -> str:
    if token.children:
        return "".join(map(_plain, token.children))
    return " " if token.type == "softbreak" else token.content


def _marked(excerpt: str) -> SafeString:
    return mark_safe(escape(excerpt).replace("\2", "<mark>").replace("\3", "</mark>"))
