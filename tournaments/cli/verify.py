"""`arena verify`: replay game records against the rules."""

import gzip
import zlib
from pathlib import Path
from typing import Annotated

import typer

from tournaments.cli.terminal import AsJson, refuse


def verify(
    file: Annotated[Path, typer.Argument(help="Game records, one a line; plain or .gz.")],
    as_json: AsJson = False,
) -> None:
    """Replay game records against the rules. Exits 1 if any is wrong."""
    import msgspec

    from engine.records import verify_lines

    open_file = gzip.open if file.suffix.lower() == ".gz" else open
    try:
        with open_file(file, "rt", encoding="utf-8-sig", errors="surrogateescape") as lines:
            result = verify_lines(lines)
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        refuse(f"{str(file)!r} is not a whole gzip file: {error}.")
    except OSError as error:
        refuse(f"Cannot read {str(file)!r}: {error.strerror}.")
    if not result.ok and not result.bad:
        refuse(f"{str(file)!r} holds no game records.")

    if as_json:
        typer.echo(msgspec.json.encode(result))
    else:
        for bad in result.bad:
            typer.echo(f"Line {bad.line}: {bad.reason}")
        typer.echo(f"Records: {result.ok} right, {len(result.bad)} wrong.")
    if result.bad:
        raise typer.Exit(1)
