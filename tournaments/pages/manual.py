"""The pages of docs/, which the site serves too. They link to each other by file name."""

import re
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import pairwise
from pathlib import Path

from django.conf import settings
from django.http import Http404
from django.utils.safestring import SafeString, mark_safe
from django.utils.text import slugify
from markdown_it import MarkdownIt
from markdown_it.token import Token
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import TextLexer, get_lexer_by_name
from pygments.util import ClassNotFound

from engine.games import GAMES

FOLDER = settings.TEMPLATES_FOLDER / "docs"
SECTIONS = {
    "Write a bot": [
        "tutorial.md",
        "writing-a-bot.md",
        *(f"games/{slug}.md" for slug in GAMES),
        "python-kit.md",
        "languages.md",
        "uploading.md",
        "comparing.md",
    ],
    "Compete": ["matches.md", "replays.md", "playing.md", "ladders.md", "ratings.md"],
    "Reference": ["command-line.md", "api.md", "records.md"],
    "Organise": ["tournaments.md", "formats.md", "class-lists.md", "accounts.md"],
    "Operate": ["operating.md", "deploying.md", "settings.md", "backups.md", "sandbox.md"],
    "Develop": [
        "architecture.md",
        "viewer.md",
        "benchmarks.md",
        "rating-benchmarks.md",
        "fault-drill.md",
    ],
}

# These pages are about the reader's arena, wherever it is. An operator's pages mean this address.
DEFAULT_ADDRESS = "http://127.0.0.1:8000"
SHOWING_THE_ADDRESS = {"tutorial.md", "command-line.md", "api.md"}
STATIC_FOLDER = re.compile(r"\A(\.\./)+templates/static/")


@dataclass(frozen=True)
class Page:
    title: str
    html: SafeString
    headings: dict[str, str]  # of the second level, by id


@cache
def contents() -> dict[str, dict[str, str]]:
    """The title of every page, by section and file name."""
    return {
        section: {name: _title(_files()[name]) for name in names}
        for section, names in SECTIONS.items()
    }


@lru_cache(maxsize=200)
def page(name: str, address: str = DEFAULT_ADDRESS) -> Page:
    if name not in _files():
        raise Http404("The manual has no such page.")
    text = _files()[name].read_text(encoding="utf-8")
    if name in SHOWING_THE_ADDRESS:
        text = text.replace(DEFAULT_ADDRESS, address)
    return Page(_title(_files()[name]), *render(text))


def render(text: str) -> tuple[SafeString, dict[str, str]]:
    markdown = MarkdownIt("commonmark", {"html": False, "highlight": _highlight}).enable("table")
    tokens, headings = markdown.parse(text), {}
    for token, following in pairwise(tokens):
        if token.type == "heading_open":
            token.attrSet("id", anchor := slugify(following.content))
            if token.tag == "h2":
                headings[anchor] = following.content.replace("`", "")
        if alignment := token.attrs.pop("style", None):  # the security policy forbids styles
            token.attrSet("class", "number" if "right" in str(alignment) else "")
        for child in token.children or ():
            _point_at_static_files(child)
    return mark_safe(markdown.renderer.render(tokens, markdown.options, {})), headings


@cache
def _files() -> dict[str, Path]:
    return {path.relative_to(FOLDER).as_posix(): path for path in FOLDER.rglob("*.md")}


def _title(path: Path) -> str:
    return path.read_text(encoding="utf-8").partition("\n")[0].removeprefix("# ")


def _point_at_static_files(token: Token) -> None:
    for attribute in token.attrs.keys() & {"src", "href"}:
        token.attrSet(attribute, STATIC_FOLDER.sub("/static/", str(token.attrs[attribute])))


def _highlight(code: str, language: str, _attributes: str) -> str:
    try:
        lexer = get_lexer_by_name(language)
    except ClassNotFound:
        lexer = TextLexer()
    return highlight(code, lexer, HtmlFormatter(nowrap=True))
