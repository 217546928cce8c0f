"""Where the commands keep results on this machine between runs."""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

import typer

from tournaments.cli.local import HOST_FAILED
from tournaments.cli.terminal import printable, refuse

if TYPE_CHECKING:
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
