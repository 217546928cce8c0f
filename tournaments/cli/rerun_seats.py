"""How the seats that `arena rerun` plays were first played: by which process, with what."""

from dataclasses import replace

from engine.programs import Program, ProgramError, params_of
from engine.programs.params import read_params, split_bot
from engine.referee.seating import contenders_in
from tournaments.cli.rerun_report import Rerun


def contender_of(rerun: Rerun) -> int:
    return contenders_in(rerun.game.record)[rerun.seat]


def process_of(rerun: Rerun) -> object:
    """What is the same for all the games that one process of a bot was meant to play."""
    record = rerun.game.record
    bots = sorted(record.bots or ())
    return contender_of(rerun), record.game, record.leg, record.first_deal, bots


def with_recorded_params(program: Program, rerun: Rerun) -> Program:
    """The program with the parameters that the seat's bot had, unless it overrides them."""
    names = rerun.game.record.bots
    try:
        recorded = read_params(split_bot(names[rerun.seat])[1]) if names else {}
        inheriting = replace(program, overrides=recorded | dict(program.overrides))
        params_of(inheriting)
    except ProgramError:  # a name that only looks as if it had parameters
        return program
    return inheriting
