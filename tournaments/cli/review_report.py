"""What `arena review` prints."""

from collections.abc import Iterator
from pathlib import Path

import msgspec

from engine.review import Summary
from engine.review.results import in_points
from tournaments.cli.new_files import as_argument

INTERVAL = 1.96  # standard errors; so 95%


def as_data(bot: str | None, summary: Summary[int]) -> dict[str, object]:
    """The JSON of a summary whose keys are the games' lines."""
    moves = [{"line": line, **msgspec.structs.asdict(move)} for line, move in summary.moves]
    return {"bot": bot, **summary._asdict(), "moves": moves}


def report(file: Path, bot: str, summary: Summary[int]) -> Iterator[str]:
    games = "1 game" if summary.games == 1 else f"{summary.games:,} games"
    each = "" if summary.games == 1 else " a game"
    luck = "added" if summary.luck >= 0 else "took away"
    yield f"{bot}, in {games}. A win is 100 points."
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
    if summary.moves:
        yield "\nThe costliest moves:"
    for line, move in summary.moves:
        choice = f'chose "{move.action}", where "{move.best}" was best'
        yield f"\n{in_points(move.cost):>5}  {move.kind}: {choice}"
        yield f"       arena view {as_argument(file)} --lines {line} --move {move.at + 1} --review"
