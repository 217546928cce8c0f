"""The small working game that `arena new-game` writes."""

from pathlib import Path
from string import Template

from arena_game.folders import files_of

TEMPLATES = Path(__file__).parent / "files"


def new_game_files(slug: str) -> dict[str, bytes]:
    """The files of a game with this slug, by their paths in its folder."""
    return {
        path.removesuffix(".template"): Template(text.decode()).substitute(slug=slug).encode()
        for path, text in files_of(TEMPLATES, "**/*.template").items()
    }
