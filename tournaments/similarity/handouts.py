"""The code that a report leaves out: what the arena or an organiser gave to everyone."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from django.conf import settings
from django.core.exceptions import ValidationError
from django.core.files.uploadedfile import UploadedFile
from django.db import transaction

import arena_game
import arena_kit
from arena_game import GAMES
from arena_game.folders import FOR_BOTS, files_of
from engine.languages import languages
from engine.programs import Program, ProgramError, starter
from engine.programs.archives import is_archive, read_archive
from engine.programs.limits import MB
from engine.programs.program import quoted
from engine.similarity.documents import Files
from tournaments.similarity.models import Handout
from tournaments.spaces.current import current_space_id
from tournaments.spaces.models import Space

MOST_HANDOUTS = 20
EXAMPLE = re.compile(rb"^```python\s(.*?)^```", re.MULTILINE | re.DOTALL)


def add_handout(upload: "UploadedFile[bytes]") -> Handout:
    """Store a source file or an archive. The same files again change nothing."""
    name = upload.name or ""
    program = Program(_code_in(name, upload.read(settings.UPLOAD_MB * MB + 1)), "", "")
    values = {"name": name, "archive": program.pack()}
    with transaction.atomic():
        Space.objects.select_for_update(no_key=True).get(pk=current_space_id())
        handout, _ = Handout.objects.get_or_create(digest=program.digest, defaults=values)
        if Handout.objects.count() > MOST_HANDOUTS:
            raise ValidationError(f"At most {MOST_HANDOUTS} can be added. Put several in one zip.")
    return handout


def _code_in(name: str, data: bytes) -> Files:
    if len(data) > settings.UPLOAD_MB * MB:
        raise ValidationError(f"{quoted(name)} is over the limit of {settings.UPLOAD_MB} MB.")
    try:
        files = read_archive(data, settings.UPLOAD_MB) if is_archive(name, data) else {name: data}
    except ProgramError as error:
        raise ValidationError(str(error)) from None
    known = languages().values()
    code = {
        path: content
        for path, content in files.items()
        if content.strip() and any(language.is_code(path) for language in known)
    }
    if not code:
        suffixes = ", ".join(language.suffixes[0] for language in known)
        raise ValidationError(f"{quoted(name)} has no source file ({suffixes}) with code in it.")
    return code


def handed_out(game: str, handouts: Iterable[int]) -> Iterator[Files]:
    """The starters, the kit, the manual's examples, the game's rules and these handouts."""
    for language in languages().values():
        with suppress(ProgramError):  # an operator's language need not have one
            yield starter(language).files
    for package in (arena_game, arena_kit):
        yield files_of(Path(package.__path__[0]), "*.py")
    manual = files_of(settings.TEMPLATES_FOLDER.parent / "docs", "*.md")
    yield {f"{name}.py": b"".join(EXAMPLE.findall(page)) for name, page in manual.items()}
    if game in GAMES:
        yield files_of(GAMES[game].folder, *FOR_BOTS)
    for archive in Handout.objects.filter(pk__in=handouts).values_list("archive", flat=True):
        yield Program.unpack(bytes(archive)).files
