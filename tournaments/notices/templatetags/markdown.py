"""Markdown that a user wrote. It can run no script, and makes the browser fetch nothing."""

from functools import cache, lru_cache
from typing import Any

from django import template
from django.utils.safestring import SafeString, mark_safe
from markdown_it import MarkdownIt
from markdown_it.token import Token

register = template.Library()

SCHEMES = ("http", "https", "mailto")
HEADINGS_ABOVE = 2  # the page's own


class _UsersMarkdown(MarkdownIt):
    def validateLink(self, url: str) -> bool:
        scheme, colon, _ = url.partition(":")
        is_relative = not colon or any(mark in scheme for mark in "/?#")
        return is_relative or scheme.lower() in SCHEMES


@cache
def _parser() -> MarkdownIt:
    options = {"html": False, "breaks": True}
    return _UsersMarkdown("commonmark", options).enable(["table", "strikethrough"])


@register.filter
@lru_cache(maxsize=200)
def markdown(text: str) -> SafeString:
    parser, references = _parser(), dict[str, Any]()
    tokens = parser.parse(text, references)
    for token in tokens:
        if token.type.startswith("heading_"):
            token.tag = f"h{min(int(token.tag[1]) + HEADINGS_ABOVE, 6)}"
        token.attrs.pop("style", None)  # a table's alignment, which the security policy forbids
        if token.children:
            token.children = [part for child in token.children for part in _without_image(child)]
    html: str = parser.renderer.render(tokens, parser.options, references)
    return mark_safe(html)


def _without_image(token: Token) -> list[Token]:
    """An image becomes a link to it, as fetching it would tell its host who reads the page."""
    if token.type != "image":
        return [token]
    address = str(token.attrs["src"])
    return [
        Token("link_open", "a", 1, {"href": address}),
        Token("text", "", 0, content=token.content or address),
        Token("link_close", "a", -1),
    ]
