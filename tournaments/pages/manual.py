"""The pages of docs/ and each game's README.md, which the site serves. They link by file name."""

import re
from dataclasses import dataclass
from functools import lru_cache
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

from arena_game import GAMES, Game

FOLDER = settings.TEMPLATES_FOLDER.parent / "docs"
EACH_GAME = "games/*"
SECTIONS = {
    "Write a bot": [
        "tutorial.md",
        "writing-a-bot.md",
        "python-kit.md",
        "languages.md",
        "uploading.md",
        "debugging.md",
    ],
    "The games": [EACH_GAME],
    "Improve a bot": [
        "reviews.md",
        "comparing.md",
        "parameters.md",
        "leagues.md",
        "training.md",
        "porting.md",
    ],
    "Compete": [
        "matches.md",
        "replays.md",
        "playing.md",
        "ladders.md",
        "ratings.md",
        "scheduling.md",
        "luck.md",
        "points.md",
    ],
    "Reference": ["command-line.md", "api.md", "records.md"],
    "Organise": [
        "spaces.md",
        "roles.md",
        "class-lists.md",
        "teams.md",
        "privacy.md",
        "notices.md",
        "tournaments.md",
        "formats.md",
        "accounts.md",
    ],
    "Mark a class": ["marking.md", "bands.md", "gradebooks.md", "copies.md"],
    "Add a game": [
        "writing-a-game.md",
        "games-with-secrets.md",
        "checking-games.md",
        "evaluators.md",
        "encoders.md",
        "game-folders.md",
        "openspiel.md",
        "viewer.md",
    ],
    "Operate": [
        "operating.md",
        "managing-games.md",
        "deploying.md",
        "settings.md",
        "sign-on.md",
        "backups.md",
        "sandbox.md",
    ],
    "Develop": [
        "architecture.md",
        "benchmarks.md",
        "rating-benchmarks.md",
        "luck-benchmarks.md",
        "fault-drill.md",
    ],
}

# These pages are about the reader's arena, wherever it is. An operator's pages mean this address.
DEFAULT_ADDRESS = "http://127.0.0.1:8000"
SHOWING_THE_ADDRESS = {"tutorial.md", "command-line.md", "api.md"}
# In a space, its path follows each of these.
BEFORE_A_SPACE = r"arena login http://\S+|:8000(?=/tools/\)|/\))|(?:ARENA_URL|:8000)/api/v1"
# Where the site has the files that pages link to, by how the links begin.
ADDRESSES = {
    r"(\.\./)+templates/static/": "/static/",
    r"\.\./engine/games/([^/]+)/README\.md": r"games/\1.md",
    r"\.\./\.\./\.\./docs/": "../",
}


@dataclass(frozen=True)
class Page:
    title: str
    html: SafeString
    headings: dict[str, str]  # of the second level, by id


def contents() -> dict[str, dict[str, str]]:
    """The title of every page, by section and file name."""
    return _contents(GAMES.revision)


def page(name: str, address: str = DEFAULT_ADDRESS, space_path: str = "") -> Page:
    return _page(name, address, space_path, GAMES.revision)


def source(name: str) -> str:
    """A page's Markdown."""
    if game := _games().get(name):
        return _rules_text(game)
    if not any(name in titles for titles in contents().values()):
        raise Http404("The manual has no such page.")
    return (FOLDER / name).read_text(encoding="utf-8")


def markdown() -> MarkdownIt:
    return MarkdownIt("commonmark", {"html": False, "highlight": _highlight}).enable("table")


def anchor_of(heading: str) -> str:
    return slugify(heading)


@lru_cache(1)
def _contents(_revision: int) -> dict[str, dict[str, str]]:
    games = {name: game.title for name, game in _games().items()}
    sections: dict[str, dict[str, str]] = {section: {} for section in SECTIONS}
    for section, names in SECTIONS.items():
        for name in names:
            sections[section] |= games if name == EACH_GAME else {name: _title(FOLDER / name)}
    return sections


@lru_cache(maxsize=200)
def _page(name: str, address: str, space_path: str, _revision: int) -> Page:
    text = source(name)
    if game := _games().get(name):
        pictures = {r"(\./)?viewer/": f"/static/games/{game.slug}/"}
        return Page(game.title, *render(text, pictures))
    if name in SHOWING_THE_ADDRESS:
        text = re.sub(BEFORE_A_SPACE, lambda found: found[0] + space_path, text)
        text = text.replace(DEFAULT_ADDRESS, address)
    return Page(_title(FOLDER / name), *render(text))


def render(text: str, addresses: dict[str, str] | None = None) -> tuple[SafeString, dict[str, str]]:
    """The HTML and the headings of a page, which may have `addresses` of its own."""
    parser = markdown()
    tokens, headings = parser.parse(text), {}
    for token, following in pairwise(tokens):
        if token.type == "heading_open":
            token.attrSet("id", anchor := anchor_of(following.content))
            if token.tag == "h2":
                headings[anchor] = following.content.replace("`", "")
        if alignment := token.attrs.pop("style", None):  # the security policy forbids styles
            token.attrSet("class", "number" if "right" in str(alignment) else "")
        for child in token.children or ():
            _point_at_the_site(child, ADDRESSES | (addresses or {}))
    return mark_safe(parser.renderer.render(tokens, parser.options, {})), headings


def _games() -> dict[str, Game]:
    """The games, by the name of their rules page."""
    return {f"games/{slug}.md": game for slug, game in GAMES.items()}


def _rules_text(game: Game) -> str:
    if (readme := game.folder / "README.md").is_file():
        return readme.read_text(encoding="utf-8-sig", errors="replace")
    return game.rules_text()


def _title(path: Path) -> str:
    return path.read_text(encoding="utf-8").partition("\n")[0].removeprefix("# ")


def _point_at_the_site(token: Token, addresses: dict[str, str]) -> None:
    for attribute in token.attrs.keys() & {"src", "href"}:
        for beginning, address in addresses.items():
            token.attrSet(
                attribute, re.sub(rf"\A{beginning}", address, str(token.attrs[attribute]))
            )


def _highlight(code: str, language: str, _attributes: str) -> str:
    try:
        lexer = get_lexer_by_name(language)
    except ClassNotFound:
        lexer = TextLexer()
    return highlight(code, lexer, HtmlFormatter(nowrap=True))
