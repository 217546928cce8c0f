"""Building an author's bots on their own machine."""

import os
from pathlib import Path

import typer

from engine.building import Builder, BuildError, FolderStore
from engine.programs import Program
from engine.sandbox.script import ScriptRunner
from tournaments.cli.terminal import printable, refuse


def local_builder(runner: ScriptRunner) -> Builder:
    caches = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
    return Builder(
        runner,
        FolderStore(caches / "monkey-arena" / "builds"),
        announce=lambda step: typer.echo(printable(f"{step}…"), err=True),
    )


def built(builder: Builder, name: str, program: Program) -> Program:
    """Show the compiler's words, and exit if the bot does not build. Raises HostError."""
    try:
        program = builder.build(program)
    except BuildError as error:
        refuse(f"{error.words.rstrip()}\n\n{name}: {error.explanation}".lstrip("\n"))
    if program.build and program.build.words:
        typer.echo(printable(program.build.words.rstrip()), err=True)
    return program
