"""`arena verify`: replay game records, or a whole tournament, against the rules."""

from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from tournaments.cli.terminal import AsJson, printable, refuse

if TYPE_CHECKING:
    from engine.proof import TournamentVerification
    from engine.records import Verification

LISTED_MATCHES = 5


def verify(
    file: Annotated[
        Path, typer.Argument(help="Game records or a downloaded tournament; plain or .gz.")
    ],
    noted_hash: Annotated[
        str | None,
        typer.Option("--hash", help="The hash that the tournament's page showed at its start."),
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Check game records, or a downloaded tournament. Exits 1 if anything is wrong."""
    import msgspec

    from engine.records import MissingGameError, Verification
    from tournaments.cli.record_files import lines_of

    try:
        result = _check(lines_of(file), noted_hash)
    except MissingGameError as error:
        refuse(f"The tournament cannot be checked. {error}", status=1)
    if isinstance(result, Verification) and not result.ok and not result.bad:
        refuse(f"{str(file)!r} holds no game records.")

    if as_json:
        typer.echo(msgspec.json.encode(result))
    else:
        for bad in result.bad:
            typer.echo(printable(f"Line {bad.line}: {bad.reason}"))
        if isinstance(result, Verification):
            typer.echo(f"Records: {result.ok} right, {len(result.bad)} wrong.")
        elif result.bad:
            typer.echo("The tournament is wrong. What follows the first error was not checked.")
        else:
            typer.echo(_verdict(result.unchecked))
            typer.echo(f"Games: {result.ok}. Matches: {result.matches}. Replays: {result.replays}.")
            typer.echo(f"The seed has the hash {result.seed_hash}")
    if result.bad:
        raise typer.Exit(1)


def _verdict(unchecked: dict[str, list[int]]) -> str:
    if not unchecked:
        return "The deals, results, pairings and standings are all right."
    lines = ["The deals and results are right. The standings are right if the stated luck is."]
    for reason, matches in unchecked.items():
        listed = ", ".join(map(str, matches[:LISTED_MATCHES]))
        more = f" and {len(matches) - LISTED_MATCHES:,} more" if matches[LISTED_MATCHES:] else ""
        lines.append(f"Not checked: the luck in match {listed}{more}. {reason}")
    return "\n".join(lines)


def _check(lines: Iterator[str], noted_hash: str | None) -> "Verification | TournamentVerification":
    from engine.proof import is_opening, verify_tournament
    from engine.records import verify_lines

    head = []
    for line in lines:
        head.append(line)
        if line.strip():
            break
    if noted_hash is not None or any(map(is_opening, head)):
        return verify_tournament(chain(head, lines), noted_hash)
    return verify_lines(chain(head, lines))
