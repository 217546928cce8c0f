"""`arena new`."""

import json
import re
from pathlib import Path
from typing import Annotated

import typer

from tournaments.cli.local import find_game, house_rival
from tournaments.cli.new_files import as_argument, write_new_files
from tournaments.cli.terminal import AsJson, printable, refuse


def new(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="Where to put it.")],
    game: Annotated[str, typer.Option(help="The game. `arena games` lists them.")],
    lang: Annotated[str, typer.Option(help="python, javascript, c, cpp, java or rust.")] = "python",
    as_json: AsJson = False,
) -> None:
    """Write a small working bot to start from. It never overwrites a file."""
    from engine.languages import find_language, languages
    from engine.programs import ProgramError, starter

    rules = find_game(game)
    if not (language := find_language(lang)):
        refuse(f"There is no language {lang!r}. Choose from: {', '.join(languages())}.")
    try:
        program = starter(language)
    except ProgramError as error:
        refuse(str(error))
    write_new_files(folder, program.files)

    where = as_argument(folder)
    rivals = " ".join([house_rival(rules)] * (rules.table_sizes[0] - 1))
    commands = [
        f"arena play {game} {where} {rivals}",
        f"arena submit {where} --game {game} --name {_bot_name(folder)} --wait",
    ]
    if as_json:
        facts = {"folder": str(folder), "game": game, "language": language.slug}
        files = {"entry": program.entry, "files": sorted(program.files)}
        typer.echo(json.dumps({**facts, **files, "next": commands}))
    else:
        lines = [f"Wrote a {language.title} bot. Its code is in {folder / program.entry}."]
        lines += ["", "Play it:", f"  {commands[0]}", "Then enter it:", f"  {commands[1]}"]
        typer.echo(printable("\n".join(lines)))


def _bot_name(folder: Path) -> str:
    name = folder.resolve().name
    return name if re.fullmatch(r"[A-Za-z0-9][\w.-]{0,39}", name, re.ASCII) else "my-bot"
