"""A version's files, to read or to download."""

from dataclasses import dataclass

from django.http import Http404, HttpResponse
from django.utils.http import content_disposition_header
from django.utils.safestring import SafeString, mark_safe
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import TextLexer, get_lexer_by_name
from pygments.util import ClassNotFound

from tournaments.submissions.models import Version, VersionStatus

# Highlighting is slow, and slower on text made to be so.
MOST_BYTES_SHOWN = 30_000


@dataclass(frozen=True)
class Listing:
    sizes: dict[str, int]
    entry: str
    entry_html: SafeString
    is_cut: bool


def listing(version: Version) -> Listing:
    program = version.source.unpacked()
    code = program.files[program.entry]
    text = code[:MOST_BYTES_SHOWN].decode("utf-8-sig", errors="replace")
    return Listing(
        sizes={path: len(content) for path, content in sorted(program.files.items())},
        entry=program.entry,
        entry_html=_highlighted(text, program.language),
        is_cut=len(code) > MOST_BYTES_SHOWN,
    )


def _highlighted(text: str, language: str) -> SafeString:
    try:
        lexer = get_lexer_by_name(language)
    except ClassNotFound:
        lexer = TextLexer()
    return mark_safe(highlight(text, lexer, HtmlFormatter(nowrap=True)))


def download(version: Version) -> HttpResponse:
    if version.status == VersionStatus.DELETED:
        raise Http404(f"The source of {version} was deleted.")
    filename = f"{version.bot.name}-v{version.number}.zip"
    return HttpResponse(
        bytes(version.source.archive),
        content_type="application/zip",
        headers={"Content-Disposition": content_disposition_header(True, filename)},
    )
