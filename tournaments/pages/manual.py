"""The pages of docs/, which the site serves too. They link to each other by file name."""

from dataclasses import dataclass
from functools import cache
from itertools import pairwise

from django.conf import settings
from django.http import Http404
from django.utils.safestring import SafeString, mark_safe
from django.utils.text import slugify
from markdown_it import MarkdownIt
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import get_lexer_by_name

from engine.games import GAMES

FOLDER = settings.TEMPLATES_FOLDER / "docs"
FOR_AUTHORS = {
    "writing-a-bot.md": "Write a bot",
    **{f"games/{slug}.md": game.title for slug, game in GAMES.items()},
    "matches.md": "Matches",
    "ratings.md": "Ratings",
    "api.md": "API",
}


@dataclass(frozen=True)
class Page:
    title: str
    html: SafeString


@cache
def page(name: str) -> Page:
    files = {path.relative_to(FOLDER).as_posix(): path for path in FOLDER.rglob("*.md")}
    if name not in files:
        raise Http404("The manual has no such page.")
    markdown = MarkdownIt("commonmark", {"html": False, "highlight": _highlight}).enable("table")
    tokens = markdown.parse(files[name].read_text(encoding="utf-8"))
    for token, following in pairwise(tokens):
        if token.type == "heading_open":
            token.attrSet("id", slugify(following.content))
        if alignment := token.attrs.pop("style", None):  # the security policy forbids styles
            token.attrSet("class", "number" if "right" in str(alignment) else "")
    html = markdown.renderer.render(tokens, markdown.options, {})
    return Page(title=tokens[1].content, html=mark_safe(html))


def _highlight(code: str, language: str, _attributes: str) -> str:
    return highlight(code, get_lexer_by_name(language or "text"), HtmlFormatter(nowrap=True))
