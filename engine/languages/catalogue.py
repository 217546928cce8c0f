"""Reading the languages' files."""

import tomllib
from collections.abc import Mapping
from functools import cache
from pathlib import Path

import msgspec

from .language import Language

BUILT_IN = Path(__file__).parent / "definitions"


@cache
def languages() -> Mapping[str, Language]:
    return {path.stem: _read(path) for path in sorted(BUILT_IN.glob("*.toml"))}


def _read(path: Path) -> Language:
    return msgspec.convert({**tomllib.loads(path.read_text()), "slug": path.stem}, Language)
