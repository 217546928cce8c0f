"""`arena compare`: paired deals on every core, until a sequential test has its verdict."""

from __future__ import annotations

import json
import secrets
import time
from collections import Counter
from dataclasses import asdict, dataclass, field, replace
from itertools import chain
from typing import TYPE_CHECKING, Annotated

import typer

from tournaments.cli import local
from tournaments.cli.terminal import AsJson, printable, refuse

if TYPE_CHECKING:
    from engine.luck.adjusting import Adjuster
    from engine.referee import FaultReport
    from engine.referee.parallel import Batch
    from engine.sandbox import Launcher
    from engine.sprt import SequentialTest

INTERRUPTED = 130
EXPLAINED_FAULTS = 3


@dataclass
class Side:
    name: str
    faults: list[FaultReport] = field(default_factory=list)
    forfeits: int = 0


def compare(
    game: local.GameSlug,
    new: Annotated[str, typer.Argument(help="The changed bot: file, folder or archive.")],
    old: Annotated[str, typer.Argument(help="The bot to beat: the same, or house:NAME.")],
    elo: Annotated[
        float, typer.Option(help="The smallest lead to look for. Half takes four times as long.")
    ] = 20,
    max_deals: Annotated[
        int, typer.Option(min=1, max=1_000_000, help="Give up after this many deals.")
    ] = 5_000,
    seed: local.Seed = None,
    cores: Annotated[
        int | None,
        typer.Option(min=1, help="Use at most this many.", show_default="all physical cores"),
    ] = None,
    move_ms: local.MoveMs = None,
    keep_luck: local.KeepLuck = False,
    no_sandbox: local.NoSandbox = False,
    as_json: AsJson = False,
) -> None:
    """Find out whether a change made a bot stronger. It plays until luck cannot be the cause."""
    from engine.rating.stretch import stretch_of
    from engine.referee import Limits
    from engine.referee.affinity import cpus_for_a_command
    from engine.referee.parallel import Batch
    from engine.sandbox import HostError
    from engine.sprt import SequentialTest, Verdict

    rules = local.find_game(game)
    if 2 not in rules.table_sizes:
        refuse(
            f"A comparison needs a table for two, and {rules.title} is for "
            f"{rules.sizes_in_words} seats. Use `arena play`, with both bots at one table."
        )
    contenders = [local.read_bot(rules, name) for name in (new, old)]
    try:
        test = SequentialTest(elo=elo, max_deals=max_deals, stretch=stretch_of(rules, 2))
    except ValueError as error:
        refuse(f"--elo: {error}")
    seed = secrets.token_hex(8) if seed is None else seed
    sides = [Side(each.name) for each in contenders]
    meter = None if keep_luck else local.luck_meter(rules, 2)
    adjuster = meter.adjuster() if meter else None
    local.warn_of_evaluator(meter and meter.error)
    began = time.perf_counter()
    try:
        contenders, launcher = local.prepare(contenders, no_sandbox)
        limits = Limits.of(rules, move_ms=move_ms or rules.move_ms, notes_length=0, logs_length=0)
        dealing = local.match_seed(seed)
        plan = Batch(game, contenders, range(max_deals), dealing, limits, bool(adjuster))
        _play(plan, launcher, cpus_for_a_command(cores), test, sides, adjuster)
    except HostError as error:
        refuse(f"The deals could not be played. {error}", local.HOST_FAILED)
    except KeyboardInterrupt:
        pass
    seconds = time.perf_counter() - began

    if as_json:
        typer.echo(json.dumps(_summary(test, sides, seconds, seed)))
    else:
        typer.echo(printable("\n".join(_report(test, sides, seconds, seed))))
    for side in sides:
        for line in chain(*local.explain_faults(side.name, side.faults)[:EXPLAINED_FAULTS]):
            typer.echo(printable(line), err=as_json)
    if test.verdict is Verdict.GO_ON:
        raise typer.Exit(INTERRUPTED)


def _play(
    plan: Batch,
    launcher: Launcher,
    cores: list[int],
    test: SequentialTest,
    sides: list[Side],
    adjuster: Adjuster | None,
) -> None:
    from rich.progress import BarColumn, TimeElapsedColumn

    from engine.referee.parallel import BATCH_DEALS, Pool
    from engine.scoring import game_scores
    from engine.sprt import Verdict

    columns = ("Evidence", BarColumn(20), "{task.fields[games]:,} games", "{task.description}")
    with local.progress_bar(*columns, TimeElapsedColumn()) as bar:
        task = bar.add_task("", total=1, games=0)

        def count_game() -> None:
            bar.update(task, games=bar.tasks[0].fields["games"] + 1)

        batches = (
            replace(plan, deals=plan.deals[first : first + BATCH_DEALS])
            for first in plan.deals[::BATCH_DEALS]
        )
        with Pool(launcher, cores, count_game) as pool:
            for _, (batch, controls, evaluator_error) in pool.in_order(batches):
                for side, result in zip(sides, batch.bots, strict=True):
                    side.faults += result.faults
                    side.forfeits += result.forfeits
                scores = [sum(game_scores(leg)[0] for leg in deal) / 2 for deal in batch.finishes]
                if adjuster and controls is None:
                    local.warn_of_evaluator(evaluator_error)
                    adjuster = None
                luck = None
                if adjuster and controls is not None:
                    luck = (adjuster.add(batch.finishes, controls).mean(axis=(1, 2)) / 2).tolist()
                if test.add(scores, luck) is not Verdict.GO_ON:
                    return
                bar.update(task, completed=test.progress, description=_lead(test))


def _lead(test: SequentialTest) -> str:
    elo, low, high = (f"{round(each):+,}" for each in asdict(test.difference).values())
    return f"{elo} Elo (95%: {low} to {high})"


def _report(test: SequentialTest, sides: list[Side], seconds: float, seed: str) -> list[str]:
    from engine.sprt import Verdict

    new, old = (side.name for side in sides)
    if not test.deals:
        return ["Stopped before the first deals were counted."]
    headlines = {
        Verdict.BETTER: f"{new} is better than {old}.",
        Verdict.WORSE: f"{new} is worse than {old}.",
        Verdict.NO_DIFFERENCE: f"No difference found between {new} and {old}.",
        Verdict.GO_ON: f"Stopped with no verdict on {new} against {old}. So far:",
    }
    scores = f"{test.score:.1%}"
    if test.is_adjusted:
        scores = f"{test.adjusted:.1%} without luck ({scores} as played)"
    lines = [headlines[test.verdict], f"{_lead(test)}, from a score of {scores}."]
    if test.is_capped and not test.difference.low <= 0 <= test.difference.high:
        leader = new if test.difference.elo > 0 else old
        lines.append(f"The cap ended the test with {leader} ahead. Raise --max-deals to be sure.")
    elif test.is_capped:
        lines.append("The cap ended the test, so there may be one. Raise --max-deals to see.")
    elif test.verdict is Verdict.NO_DIFFERENCE:
        lines.append(f"Any lead is probably under {test.elo:g} Elo. Lower --elo to look closer.")
    lines += [
        f"Faults of {side.name}, each a game lost: {local.count_faults(side.faults, side.forfeits)}"
        for side in sides
        if side.faults
    ]
    return [
        *lines,
        f"{test.deals:,} deals, {2 * test.deals:,} games, {seconds:.1f} s. Seed: {seed}",
    ]


def _summary(
    test: SequentialTest, sides: list[Side], seconds: float, seed: str
) -> dict[str, object]:
    from engine.sprt import Verdict

    return {
        "verdict": "interrupted" if test.verdict is Verdict.GO_ON else test.verdict,
        "capped": test.is_capped,
        **asdict(test.difference),
        "score": test.score,
        "adjusted": test.adjusted if test.is_adjusted else None,
        "deals": test.deals,
        "games": 2 * test.deals,
        "counts": test.counts,
        "seconds": seconds,
        "seed": seed,
        "bots": [
            {
                "name": side.name,
                "faults": Counter(fault.kind for fault in side.faults),
                "forfeits": side.forfeits,
            }
            for side in sides
        ],
    }
