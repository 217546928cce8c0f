"""`arena backup` and `arena restore`."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from tournaments.cli.terminal import AsJson, printable, refuse

if TYPE_CHECKING:
    from tournaments.backup import Manifest, Restored


def backup(
    file: Annotated[Path, typer.Argument(help="A new file, or an earlier backup to replace.")],
    as_json: AsJson = False,
) -> None:
    """Save the whole arena in one file. It can go on running."""
    with _database() as database:
        from tournaments.backup import save

        manifest = save(file)
    _report(file, manifest, as_json, f"Saved {manifest.rows:,} rows of {database} in {file}.")


def restore(
    file: Annotated[Path, typer.Argument(help="A file that `arena backup` made.")],
    replace: Annotated[
        bool, typer.Option("--replace", help="Replace the arena that the database holds now.")
    ] = False,
    save_first: Annotated[
        bool, typer.Option("--save/--no-save", help="First save it, in the data folder.")
    ] = True,
    as_json: AsJson = False,
) -> None:
    """Load a backup into the database of ARENA_DATA or DATABASE_URL. The arena may be running."""
    with _database() as database:
        from tournaments.backup import restore as load

        restored = load(file, replace=replace, save_first=save_first)
    manifest, replaced = restored.manifest, restored.replaced
    sentence = (
        f"Restored {manifest.rows:,} rows, as of {manifest.made_at:%Y-%m-%d %H:%M} UTC, "
        f"into {database}. If the arena is running, it carries on by itself."
    )
    if replaced:
        sentence += f"\nWhat it held before is saved in {replaced}"
    more = {"replaced": replaced and str(replaced), "locked": restored.locked}
    _report(file, manifest, as_json, sentence, **more)
    for warning in _warnings(restored):
        typer.echo(warning, err=True)


def _warnings(restored: "Restored") -> Iterator[str]:
    if not restored.kept_credentials:
        yield (
            "The accounts of the replaced arena could not be read, "
            "so passwords, tokens and accounts work as they did at the time of the backup."
        )
    if restored.locked:
        yield (
            f"Accounts that came back: {restored.locked:,}. "
            "They are locked until staff decide, on the page /accounts/restored/."
        )
    if not restored.has_staff:
        yield "No staff account is open. Make one: arena manage create_player NAME --staff"


@contextmanager
def _database() -> Iterator[str]:
    from tournaments.serving.startup import start_django

    start_django()
    from django.db import DatabaseError

    from tournaments.backup import BackupError
    from tournaments.storage.migrating import SchemaError, database_name

    try:
        yield database_name()
    except (BackupError, SchemaError) as error:
        refuse(str(error))
    except DatabaseError as error:
        words = " ".join(str(error).split())
        refuse(f"Nothing was changed, as {database_name()} gave an error: {words}")


def _report(file: Path, manifest: "Manifest", as_json: bool, sentence: str, **more: object) -> None:
    facts = {"file": str(file), "made_at": manifest.made_at.isoformat(), "rows": manifest.rows}
    typer.echo(json.dumps(facts | more) if as_json else printable(sentence))
