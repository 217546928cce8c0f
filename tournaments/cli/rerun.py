"""`arena rerun`: recorded games, put to new code."""

from __future__ import annotations

import tempfile
from contextlib import closing
from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from tournaments.cli import local
from tournaments.cli.terminal import AsJson, printable, refuse

if TYPE_CHECKING:
    from engine.programs import Program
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
    seat: Annotated[int | None, typer.Option(min=0, help="Only this seat, from 0.")] = None,
    deal: Annotated[int | None, typer.Option(min=1, help="Only this deal, from 1.")] = None,
    leg: Annotated[int | None, typer.Option(min=1, help="Only this leg, from 1.")] = None,
    move: Annotated[
        int | None, typer.Option(min=1, help="Show this move in full, changed or not.")
    ] = None,
    show_all: Annotated[bool, typer.Option("--all", help="List every change.")] = False,
    move_ms: local.MoveMs = None,
    no_sandbox: local.NoSandbox = False,
    as_json: AsJson = False,
) -> None:
    """Give new code the turns of recorded games, and see where it now chooses differently."""
    import msgspec

    from engine.sandbox import HostError
    from tournaments.cli.rerun_report import report, summary
    from tournaments.cli.rerun_seats import choose_seats

    with tempfile.TemporaryFile() as spool:
        reruns = choose_seats(file, spool, bot, name=name, seat=seat, deal=deal, leg=leg)
        if move and len(reruns) > 1:
            refuse(f"--move needs one game, not {len(reruns)}. Choose it with --deal and --leg.")
        contender = local.read_bot(local.find_game(reruns[0].game.record.game), bot)
        try:
            [contender], launcher = local.prepare([contender], no_sandbox)
            _play(reruns, contender.program, launcher, move_ms, move)
        except HostError as error:
            refuse(f"The games could not be rerun. {error}", local.HOST_FAILED)

    if as_json:
        typer.echo(msgspec.json.encode(summary(reruns)))
    else:
        typer.echo(printable("\n".join(report(reruns, contender.name, move, show_all))))


def _play(
    reruns: list[Rerun], program: Program, launcher: Launcher, move_ms: int | None, move: int | None
) -> None:
    from engine.referee import Limits
    from engine.referee.rerun import rerun_leg
    from engine.referee.seating import contenders_in
    from tournaments.cli.rerun_seats import with_recorded_params

    def contender_of(each: Rerun) -> int:
        return contenders_in(each.game.record)[each.seat]

    def process_of(each: Rerun) -> object:
        record = each.game.record
        return contender_of(each), record.game, record.leg, sorted(record.bots or ())

    with local.progress_bar() as bar:
        games = bar.add_task("Rerunning", total=len(reruns))
        for _, group in groupby(sorted(reruns, key=contender_of), process_of):
            leg = list(group)
            game = local.find_game(leg[0].game.record.game)
            limits = Limits.of(
                game,
                move_ms=move_ms or game.move_ms,
                notes_length=NOTES_LENGTH,
                logs_length=NOTES_LENGTH,
            )
            seats = ((each.game.read().record, each.seat) for each in leg)
            variant = with_recorded_params(program, leg[0])
            with closing(rerun_leg(seats, variant, limits, launcher)) as answers:
                for each, given in zip(leg, answers, strict=True):
                    each.judge(given, move)
                    bar.advance(games)
