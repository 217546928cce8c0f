"""The input of one recorded game, for `arena rerun --input` and `--debug`."""

from collections.abc import Sequence
from itertools import pairwise, takewhile

import typer

from engine.programs import Program, params_of
from engine.records import FaultMark
from engine.referee import Limits
from engine.referee.rerun import input_lines
from tournaments.cli.rerun_report import Rerun
from tournaments.cli.rerun_seats import process_of
from tournaments.cli.terminal import refuse


def earlier_games(chosen: Rerun, leg: Sequence[Rerun]) -> list[Rerun]:
    """The games that the same process had played before. A fault ends a process."""
    own = [one for one in leg if process_of(one) == process_of(chosen) and one.line < chosen.line]
    # A file may hold several matches of the same bots. Each starts its deals again.
    pairs = pairwise([chosen, *reversed(own)])
    kept = takewhile(lambda pair: _deal(pair[1]) < _deal(pair[0]) and not _fault(pair[1]), pairs)
    return [earlier for _, earlier in kept][::-1]


def recorded_input(
    games: Sequence[Rerun], program: Program, limits: Limits, move: int | None
) -> list[bytes]:
    """The lines that the bot was sent in these games, up to the last one's `move` or fault."""
    lines = []
    turns = 0
    fault = _fault(games[-1])
    if fault and fault.is_forfeit:
        refuse("The bot had forfeited this game after earlier faults, so it was sent nothing.")
    moves = []
    for each in games:
        for at, line in input_lines(each.game.read().record, each.seat, params_of(program), limits):
            lines.append(line)
            turns += at is not None
            if each is not games[-1] or at is None:
                continue
            moves.append(at + 1)
            if at + 1 == move or (fault and at == fault.at and not move):
                typer.echo(f"The input ends at move {at + 1}: the bot's turn {turns}.", err=True)
                return lines
    if move:
        nearest = sorted(sorted(moves, key=lambda own: abs(own - move))[:2])
        refuse(
            f"Move {move} was no choice of this bot's: a rival's, forced or absent. "
            f"Its nearest: {', '.join(map(str, nearest)) or 'none'}."
        )
    return lines


def _deal(rerun: Rerun) -> int:
    return rerun.game.record.deal or 0


def _fault(rerun: Rerun) -> FaultMark | None:
    return next((each for each in rerun.game.record.faults or () if each.seat == rerun.seat), None)
