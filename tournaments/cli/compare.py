"""`arena compare`: paired deals on every core, until a sequential test has its verdict."""

from __future__ import annotations

import json
import time
from contextlib import closing
from dataclasses import replace
from itertools import chain
from typing import TYPE_CHECKING, Annotated

import typer

from tournaments.cli import local
from tournaments.cli.terminal import AsJson, printable, refuse

if TYPE_CHECKING:
    from engine.comparing import Comparison
    from engine.sandbox import Launcher
    from tournaments.cli.compare_progress import Progress

EXPLAINED_FAULTS = 3
MOST_RIVALS = 50


def compare(
    game: local.GameSlug,
    new: Annotated[str, typer.Argument(help="The changed bot: file, folder or archive.")],
    old: Annotated[str, typer.Argument(help="The bot to beat: the same, or house:NAME.")],
    seats: local.Seats = None,
    rivals: Annotated[
        list[str] | None,
        typer.Option(
            "--rival",
            metavar="BOT",
            help="Let both play this bot, not each other. Repeat for more.",
        ),
    ] = None,
    elo: Annotated[
        float, typer.Option(help="The smallest lead to look for. Half takes four times as long.")
    ] = 20,
    max_deals: Annotated[
        int, typer.Option(min=1, max=1_000_000, help="Give up after this many deals.")
    ] = 5_000,
    seed: local.Seed = None,
    fresh: Annotated[
        bool, typer.Option("--fresh", help="Start again, and drop an unfinished comparison.")
    ] = False,
    cores: local.Cores = None,
    move_ms: local.MoveMs = None,
    keep_luck: local.KeepLuck = False,
    no_sandbox: local.NoSandbox = False,
    as_json: AsJson = False,
) -> None:
    """Find out whether a change made a bot stronger. It plays until luck cannot be the cause."""
    from engine.comparing import Comparison
    from engine.rating.stretch import stretch_of
    from engine.referee import Limits
    from engine.referee.parallel import Batch
    from engine.sandbox import HostError
    from engine.sprt import SequentialTest, Verdict
    from tournaments.cli.compare_progress import Progress
    from tournaments.cli.compare_report import report, summary
    from tournaments.cli.kept import open_store, warn_of_changed_bots

    rules = local.find_game(game)
    seats = local.table_size(rules, seats)
    if len(rivals or ()) > MOST_RIVALS:
        refuse(f"--rival: A comparison can have at most {MOST_RIVALS} rivals.")
    typed = [new, old, *(rivals or ())]
    contenders = [local.read_bot(rules, name) for name in typed]
    try:
        test = SequentialTest(elo=elo, max_deals=max_deals, stretch=stretch_of(rules, seats))
    except ValueError as error:
        refuse(f"--elo: {error}")
    meter = None if keep_luck else local.luck_meter(rules, seats)
    local.warn_of_evaluator(meter and meter.error)
    limits = Limits.of(rules, move_ms=move_ms or rules.move_ms, notes_length=0, logs_length=0)
    began = time.perf_counter()
    comparison = Comparison(
        Batch(game, contenders, range(max_deals), b"", limits), seats, test, meter
    )
    with open_store() as store, closing(Progress(store, comparison, seed, fresh)) as progress:
        try:
            built, launcher = local.prepare(contenders, no_sandbox)
            comparison.whole = replace(comparison.whole, contenders=built)
            _play(comparison, progress, launcher, cores)
        except HostError as error:
            refuse(f"The deals could not be played. {error}", local.HOST_FAILED)
        except KeyboardInterrupt:
            if progress.is_kept and store.path:
                typer.echo("To go on, run the same command again.", err=True)
    seconds = time.perf_counter() - began

    local.warn_of_evaluator(comparison.evaluator_error)
    if as_json:
        typer.echo(json.dumps(summary(comparison, seconds, progress.seed)))
    else:
        typer.echo(printable("\n".join(report(comparison, seconds, progress.seed))))
    for side in comparison.sides:
        for line in chain(*local.explain_faults(side.name, side.faults)[:EXPLAINED_FAULTS]):
            typer.echo(printable(line), err=as_json)
    if test.can_be_resumed:
        programs = (each.program for each in contenders)
        warn_of_changed_bots(game, dict(zip(typed, programs, strict=True)))
    if test.verdict is Verdict.GO_ON:
        raise typer.Exit(local.INTERRUPTED)


def _play(
    comparison: Comparison, progress: Progress, launcher: Launcher, cores: int | None
) -> None:
    from rich.progress import BarColumn, TimeElapsedColumn

    from engine.referee.affinity import cpus_for_a_command
    from engine.referee.parallel import Pool
    from engine.sprt import Verdict
    from tournaments.cli.compare_report import lead

    test, batches = comparison.test, progress.catch_up()
    if test.deals:
        typer.echo(
            f"Going on from {test.deals:,} deals that were kept. --fresh starts again.", err=True
        )
    if not progress.is_kept:
        typer.echo("Another command is playing this test, so this run will not be kept.", err=True)
    columns = ("Evidence", BarColumn(20), "{task.fields[games]:,} games", "{task.description}")
    with local.progress_bar(*columns, TimeElapsedColumn()) as bar:
        task = bar.add_task("", total=1, games=comparison.games)

        def count_game() -> None:
            bar.update(task, games=bar.tasks[0].fields["games"] + 1)

        with Pool(launcher, cpus_for_a_command(cores), count_game) as pool:
            for batch, played in pool.in_order(batches):
                progress.add(batch, played)
                if test.verdict is not Verdict.GO_ON:
                    return
                if test.deals:
                    bar.update(task, completed=test.progress, description=lead(test))
