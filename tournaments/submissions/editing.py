"""Bots of one file, as text for the editor and back."""

from dataclasses import replace
from functools import cache

from django.core.exceptions import ValidationError

from engine.languages import Language, languages
from engine.programs import Program, ProgramError, read_upload, starter
from tournaments.jobs.toolchains import offers

MOST_CHARACTERS = 200_000


def is_editable(program: Program) -> bool:
    return len(program.files) == 1 and len(code_of(program)) <= MOST_CHARACTERS


def code_of(program: Program) -> str:
    return program.files[program.entry].decode()


def program_of(code: str, language: Language) -> Program:
    try:
        program = read_upload(language.entries[0], code.encode())
    except ProgramError as error:
        raise ValidationError(str(error)) from None
    return replace(program, language=language.slug)  # two languages may share a suffix


def languages_on_offer() -> list[Language]:
    """The languages that the editor offers. While no worker is reporting, that is all of them."""
    missing = {offer.slug for offer in offers() if not offer.versions}
    return [language for slug, language in languages().items() if slug not in missing]


@cache
def starter_code(slug: str) -> str:
    """The starter's code.

    Empty for a language that an operator added without a starter of one file.
    """
    try:
        program = starter(languages()[slug])
    except ProgramError:
        return ""
    return code_of(program) if is_editable(program) else ""
