"""`arena new-game`."""

import json
import sys
from pathlib import Path
from typing import Annotated

import typer

from tournaments.cli.new_files import as_argument, write_new_files
from tournaments.cli.terminal import AsJson, printable, refuse


def new_game(
    folder: Annotated[
        Path, typer.Argument(metavar="DIR", help="Its folder, whose name becomes the game's.")
    ],
    as_json: AsJson = False,
) -> None:
    """Write a small working game to start from. It never overwrites a file."""
    from arena_game.catalogue import python_name
    from arena_game.folders import SLUG, SLUG_IN_WORDS, slug_of
    from arena_game.installed import BUILT_IN
    from engine.new_game import new_game_files

    slug = slug_of(folder)
    if not SLUG.fullmatch(slug):
        refuse(f"The folder's name, {slug!r}, becomes the game's. It must be {SLUG_IN_WORDS}.")
    for other in BUILT_IN.iterdir():  # not GAMES, which a folder that is still empty would break
        if python_name(other.name) == python_name(slug):
            refuse(f"There is already a game called {other.name}. Choose another name.")
    files = new_game_files(slug)
    write_new_files(folder, files)

    steps = _next_steps(folder, slug)
    if as_json:
        commands = [command for commands in steps.values() for command in commands]
        facts = {"folder": str(folder), "game": slug, "files": sorted(files), "next": commands}
        typer.echo(json.dumps(facts))
    else:
        lines = [f"Wrote a small dice game. Make it your own in {folder / 'rules.py'}.", ""]
        for purpose, commands in steps.items():
            lines += [purpose, *(f"  {command}" for command in commands)]
        typer.echo(printable("\n".join(lines)))


def _next_steps(folder: Path, slug: str) -> dict[str, list[str]]:
    """The commands to try next, by what they are for."""
    home = folder.resolve().parent
    setting = (
        f'$env:ARENA_GAMES = "{home}"'
        if sys.platform == "win32"
        else f"export ARENA_GAMES={as_argument(home)}"
    )
    return {
        "Check it:": [f"arena check-game {as_argument(folder)}"],
        "Run its tests (they need pytest):": [f"pytest {as_argument(folder)}"],
        "Play it. The folder around it must hold no folders but games:": [
            setting,
            f"arena play {slug} house:search house:random --deals 5",
        ],
    }
