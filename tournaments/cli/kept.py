"""Where the commands keep results on this machine between runs."""

from __future__ import annotations

import os
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING

import typer

from tournaments.cli.local import HOST_FAILED
from tournaments.cli.terminal import printable, refuse

if TYPE_CHECKING:
    from engine.programs import Program
    from engine.results import Store

CURE = "If the file is damaged, delete it. ARENA_RESULTS can name another file."


@contextmanager
def open_store() -> Iterator[Store]:
    """The kept results. If their file cannot be opened, a store that keeps nothing for later."""
    from engine.building.stores import users_cache_folder
    from engine.results import Store, StoreError

    path = Path(os.environ.get("ARENA_RESULTS") or users_cache_folder() / "results.sqlite3")
    try:
        store = Store(path)
    except StoreError as error:
        typer.echo(printable(f"Warning: this run will not be kept. {error} {CURE}"), err=True)
        store = Store(None)
    try:
        with closing(store):
            yield store
    except StoreError as error:
        refuse(f"{error} {CURE}", HOST_FAILED)


def warn_of_changed_bots(game_slug: str, played: Mapping[str, Program]) -> None:
    """Say which bots, given as they were typed, the next run will no longer know.

    A chart or a report that is saved in a bot's folder changes the bot as much as an edit does.
    """
    from engine.programs import ProgramError
    from engine.programs.program import listed
    from engine.programs.typed import typed_program

    changes = {}
    for typed, before in played.items():
        with suppress(ProgramError):
            path, now = typed_program(game_slug, typed)
            changes[path] = {name for name, _ in before.files.items() ^ now.files.items()}
    for path, files in changes.items():
        if files:
            warning = (
                f"Warning: The bot {path!r} changed during this run, in {listed(files)}. The next "
                "run takes it as a new bot, with no kept games. Every file in a bot's folder "
                "counts, unless its .gitignore names it."
            )
            typer.echo(printable(warning), err=True)
