"""`arena rerun`: recorded games, put to new code."""

from __future__ import annotations

import tempfile
from contextlib import closing
from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from tournaments.cli import local
from tournaments.cli.game_options import Deal, Leg, Lines, Seat
from tournaments.cli.terminal import AsJson, printable, refuse

if TYPE_CHECKING:
    from engine.programs import Program
    from engine.referee import Contender, Limits
    from engine.sandbox import Launcher
    from tournaments.cli.rerun_report import Rerun

NOTES_LENGTH = 10**12  # no cap, since only the moves that are shown keep theirs


def rerun(
    file: Annotated[Path, typer.Argument(help="Game records, one a line; plain or .gz.")],
    bot: Annotated[str, typer.Argument(help="The new code: file, folder, archive or house:NAME.")],
    name: Annotated[
        str | None,
        typer.Option("--as", help="The recorded bot whose place it takes.", show_default="yours"),
    ] = None,
    seat: Seat = None,
    deal: Deal = None,
    leg: Leg = None,
    lines: Lines = None,
    move: Annotated[
        int | None, typer.Option(min=1, help="Show this move in full, changed or not.")
    ] = None,
    show_all: Annotated[bool, typer.Option("--all", help="List every change.")] = False,
    show_input: Annotated[
        bool, typer.Option("--input", help="Run nothing, and print the bot's input in one game.")
    ] = False,
    debug: Annotated[
        bool, typer.Option("--debug", help="Run a Python bot under pdb, in one game.")
    ] = False,
    with_earlier: Annotated[
        bool,
        typer.Option("--with-earlier", help="With those two: begin at its process's first game."),
    ] = False,
    no_clock: Annotated[bool, typer.Option("--no-clock", help="Let it take any time.")] = False,
    move_ms: local.MoveMs = None,
    no_sandbox: local.NoSandbox = False,
    as_json: AsJson = False,
) -> None:
    """Give new code the turns of recorded games, and see where it now chooses differently."""
    import msgspec

    from engine.sandbox import HostError
    from tournaments.cli.recorded_seats import choose_seats
    from tournaments.cli.rerun_input import earlier_games
    from tournaments.cli.rerun_report import Rerun, report, summary

    if show_input + debug + as_json > 1:
        refuse("Choose only one of --input, --debug and --json.")
    if with_earlier and not (show_input or debug):
        refuse("--with-earlier goes with --input or --debug.")
    with tempfile.TemporaryFile() as spool:
        seats = choose_seats(
            file, spool, bot, name=name, seat=seat, deal=deal, leg=leg, lines=lines
        )
        reruns = [Rerun(*each) for each in seats]
        for option, is_given in {"--input": show_input, "--debug": debug, "--move": move}.items():
            if is_given and len(reruns) > 1:
                refuse(f"{option} needs one game, not {len(reruns)}. {_how_to_choose(reruns)}")
        record = reruns[0].game.record
        contender = local.read_bot(local.find_game(record.game), bot)
        if with_earlier and record.bots and record.leg is not None:
            own = record.bots[reruns[0].seat]
            seats = choose_seats(file, spool, bot, name=own, leg=record.leg + 1)
            others = [Rerun(*each) for each in seats]
            reruns[:0] = earlier_games(reruns[0], others)
        try:
            if show_input or debug:
                _feed(reruns, contender, move_ms, move, debug=debug, no_sandbox=no_sandbox)
                return
            [contender], launcher = local.prepare([contender], no_sandbox)
            _play(reruns, contender.program, launcher, move_ms, move, no_clock=no_clock)
        except HostError as error:
            refuse(f"The games could not be rerun. {error}", local.HOST_FAILED)

    if as_json:
        typer.echo(msgspec.json.encode(summary(reruns)))
    else:
        typer.echo(printable("\n".join(report(reruns, contender.name, move, show_all))))


def _how_to_choose(reruns: list[Rerun]) -> str:
    first = reruns[0]
    if first.line == reruns[-1].line:
        return "The bot has several seats in it, so choose one with --seat."
    return f"Choose it with --deal and --leg, or by its line, as in --lines {first.line}."


def _play(
    reruns: list[Rerun],
    program: Program,
    launcher: Launcher,
    move_ms: int | None,
    move: int | None,
    *,
    no_clock: bool,
) -> None:
    from engine.referee.rerun import rerun_leg
    from tournaments.cli.rerun_seats import contender_of, process_of, with_recorded_params

    with local.progress_bar() as bar:
        games = bar.add_task("Rerunning", total=len(reruns))
        for _, group in groupby(sorted(reruns, key=contender_of), process_of):
            leg = list(group)
            limits = _limits(leg[0], move_ms)
            limits = limits.without_clock() if no_clock else limits
            seats = ((each.game.read().record, each.seat) for each in leg)
            variant = with_recorded_params(program, leg[0])
            with closing(rerun_leg(seats, variant, limits, launcher)) as answers:
                for each, given in zip(leg, answers, strict=True):
                    each.judge(given, move)
                    bar.advance(games)


def _feed(
    games: list[Rerun],
    bot: Contender,
    move_ms: int | None,
    move: int | None,
    *,
    debug: bool,
    no_sandbox: bool,
) -> None:
    """Print the games' input, or give it to the bot under pdb."""
    from engine.debugging import run_under_pdb
    from tournaments.cli.rerun_input import recorded_input
    from tournaments.cli.rerun_seats import with_recorded_params

    program, limits = with_recorded_params(bot.program, games[-1]), _limits(games[-1], move_ms)
    if debug and program.language != "python":
        refuse(
            f"--debug is for Python. For {program.definition.title}, save what --input prints, "
            "and give that file to the bot as its standard input, in your own debugger."
        )
    lines = recorded_input(games, program, limits, move)
    if not debug:
        typer.echo(b"".join(lines), nl=False)
        return
    if not no_sandbox:
        local.require_agreement([bot.name], "A debugger has no sandbox")
    run_under_pdb(program, lines, limits.memory_mb, at_last_line=bool(move))


def _limits(rerun: Rerun, move_ms: int | None) -> Limits:
    from engine.referee import Limits

    game = local.find_game(rerun.game.record.game)
    return Limits.of(
        game, move_ms=move_ms or game.move_ms, notes_length=NOTES_LENGTH, logs_length=NOTES_LENGTH
    )
