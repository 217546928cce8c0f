"""What a language's TOML file declares."""

from msgspec import Struct


class Run(Struct, frozen=True, forbid_unknown_fields=True):
    environment: dict[str, str] = {}


class Language(Struct, frozen=True, forbid_unknown_fields=True):
    slug: str  # the name of its file
    title: str
    run: Run
