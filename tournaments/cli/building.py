"""Building an author's bots on their own machine."""

import typer

from engine.building import Builder, BuildError
from engine.building.stores import users_own_store
from engine.programs import Program
from engine.sandbox.script import ScriptRunner
from tournaments.cli.terminal import printable, refuse


def local_builder(runner: ScriptRunner) -> Builder:
    return Builder(
        runner,
        users_own_store(),
        announce=lambda step: typer.echo(printable(f"{step}…"), err=True),
    )


def built(builder: Builder, name: str, program: Program) -> Program:
    """Build a bot and show the compiler's output. Exits if it does not build; raises HostError."""
    try:
        program = builder.build(program)
    except BuildError as error:
        explanation = error.explanation + _lacking(builder, program)
        refuse(f"{error.words.rstrip()}\n\n{name}: {explanation}".lstrip("\n"))
    if program.build and program.build.words:
        typer.echo(printable(program.build.words.rstrip()), err=True)
    return program


def _lacking(builder: Builder, program: Program) -> str:
    language = program.definition
    missing = language.libraries_used(program.files) - builder.require(language).libraries.keys()
    if not missing:
        return ""
    return (
        f"\nThis machine lacks {', '.join(sorted(missing))}, which an arena may have. Use "
        '`arena submit`, or see "On macOS and Windows" in the manual\'s page on matches.'
    )
