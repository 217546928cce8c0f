"""What `arena review` prints."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

import msgspec

from arena_game import GAMES
from arena_game.contract import View
from engine.referee.game_errors import game_code
from engine.replay import Annotation
from engine.review import Summary, Verdict
from engine.review.results import in_points
from tournaments.cli.new_files import as_argument
from tournaments.cli.record_files import SpooledGame

INTERVAL = 1.96  # standard errors; so 95%
SCALE_BY_POINTS = "These points are not the game's own: a tie is 50, and the greatest lead 100."


class Mistake(NamedTuple):
    line: int
    move: Verdict
    view: View  # that the bot was sent
    note: str  # that it attached to the move


def with_views(
    moves: Sequence[tuple[int, Verdict]], games: Mapping[int, SpooledGame]
) -> list[Mistake]:
    """Add what the bot saw and said to each move. Moves and games are given by their lines."""
    found = {}
    in_order = sorted(moves, key=lambda each: (each[0], each[1].at))
    for line, own in groupby(in_order, lambda each: each[0]):
        game = games[line].read()
        with game_code():
            state = GAMES[game.record.game].replay(game.record.players, game.record.chance)
            for _, move in own:
                for action in game.record.actions[len(state.actions) : move.at]:
                    state.apply(action)
                note = game.annotations.get(move.at, Annotation()).note
                found[line, move.at] = Mistake(line, move, state.view(move.seat), note)
    return [found[line, move.at] for line, move in moves]


def as_data(bot: str | None, summary: Summary[int], shown: list[Mistake]) -> dict[str, object]:
    moves = [
        {"line": line, **msgspec.structs.asdict(move), "view": view, "note": note}
        for line, move, view, note in shown
    ]
    return {"bot": bot, **summary._asdict(), "moves": moves}


def report(
    file: Path, bot: str, summary: Summary[int], shown: list[Mistake], *, by_points: bool
) -> Iterator[str]:
    games = "1 game" if summary.games == 1 else f"{summary.games:,} games"
    each = "" if summary.games == 1 else " a game"
    luck = "added" if summary.luck >= 0 else "took away"
    yield f"{bot}, in {games}. {SCALE_BY_POINTS if by_points else 'A win is 100 points.'}"
    yield (
        f"It scored {in_points(summary.score)} points{each}. Luck {luck} "
        f"{in_points(abs(summary.luck))}, and its mistakes cost {in_points(summary.cost)}."
    )
    if not summary.kinds:
        yield f"\nNo clear mistake was found. Choices judged: {summary.choices:,}."
        return
    width = max(len("Mistake"), *(len(kind.kind) for kind in summary.kinds))
    yield f"\n{'Mistake':{width}}  {'Times':>7}  Points{each}"
    for kind in summary.kinds:
        doubt = "" if kind.error is None else f" ± {in_points(INTERVAL * kind.error)}"
        yield f"{kind.kind:{width}}  {kind.count:7,}  {in_points(kind.cost):>6}{doubt}"
    if shown:
        yield "\nThe costliest moves:"
    for line, move, _, note in shown:
        choice = f'chose "{move.action}", where "{move.best}" was best'
        yield f"\n{in_points(move.cost):>5}  {move.kind}: {choice}"
        if note:
            yield f"       Its note: {' / '.join(note.splitlines())}"
        yield f"       arena view {as_argument(file)} --lines {line} --move {move.at + 1} --review"
