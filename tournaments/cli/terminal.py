"""What the commands share in talking to a person."""

from typing import Annotated, NoReturn

import typer

AsJson = Annotated[bool, typer.Option("--json", help="Print the result as JSON.")]
InSpace = Annotated[
    str,
    typer.Option(
        "--space",
        metavar="SLUG",
        help="The course or club, if the arena has several.",
        show_default="ARENA_SPACE, or the one you signed in to",
    ),
]

BAD_USAGE = 2


def printable(text: str) -> str:
    """Spell out whatever a terminal would act on, except the end of a line."""
    return "".join(c if c.isprintable() or c == "\n" else repr(c)[1:-1] for c in text.expandtabs())


def refuse(reason: str, status: int = BAD_USAGE) -> NoReturn:
    typer.echo(printable(reason), err=True)
    raise typer.Exit(status)
