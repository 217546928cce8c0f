"""`arena play`: one match on this machine, with no server."""

from __future__ import annotations

import json
import random
import secrets
from collections import Counter
from collections.abc import Callable
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from tournaments.cli import local
from tournaments.cli.terminal import AsJson, printable, refuse

if TYPE_CHECKING:
    from arena_game import Game
    from engine.records import GameRecord
    from engine.referee import BotResult, Contender, MatchResult
    from engine.sandbox import Launcher

NOTES_LENGTH = 20_000_000


def play(
    game: local.GameSlug,
    bots: Annotated[
        list[str],
        typer.Argument(
            metavar="BOT...", help="For each seat: file, folder, archive or house:NAME."
        ),
    ],
    deals: Annotated[
        int | None,
        typer.Option(
            min=1,
            max=100_000,
            help="Deals; each is played from every seat.",
            show_default=local.GAMES_OWN,
        ),
    ] = None,
    seed: local.Seed = None,
    move_ms: local.MoveMs = None,
    record: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write the game records here; plain or .gz.")
    ] = None,
    logs: Annotated[bool, typer.Option("--logs", help="Show each bot's whole log.")] = False,
    no_sandbox: local.NoSandbox = False,
    as_json: AsJson = False,
) -> None:
    """Play one match between bots. Exits 0 if it was played, faults or not."""
    from engine.sandbox import HostError
    from tournaments.cli.recording import Recording

    rules = local.find_game(game)
    if len(bots) not in rules.table_sizes:
        refuse(
            f"{rules.title} needs {rules.sizes_in_words} bots, not {len(bots)}. "
            f"Try with {local.house_rival(rules)}."
        )
    contenders = [local.read_bot(rules, name) for name in bots]
    deals, move_ms = deals or rules.deals, move_ms or rules.move_ms
    seed = secrets.token_hex(8) if seed is None else seed
    with Recording(record) as recording:
        try:
            contenders, launcher = local.prepare(contenders, no_sandbox)
            match, results = _play(rules, contenders, deals, seed, move_ms, launcher, recording.add)
        except HostError as error:
            refuse(f"The match could not be played. {error}", local.HOST_FAILED)
        recording.save(results)

    if as_json:
        typer.echo(json.dumps(_summary(match, results, seed)))
    else:
        _show_table(rules, match, results, seed)
    for result in results:
        told = local.explain_faults(result.name, result.faults)
        if logs and result.log:
            told.append(["", f"{result.name}: log", *local.quoted_log(result.log)])
        for line in chain(*told):
            typer.echo(printable(line), err=as_json)


def _play(
    game: Game,
    contenders: list[Contender],
    deals: int,
    seed: str,
    move_ms: int,
    launcher: Launcher,
    keep: Callable[[GameRecord], None],
) -> tuple[MatchResult, list[BotResult]]:
    """The match, and the bots' results in the order in which they were typed."""
    from engine.referee import Limits, play_match

    match_seed = local.match_seed(seed)
    order = list(range(len(contenders)))
    if len(order) > 2:  # a match may end before each bot has followed each other one equally often
        random.Random(match_seed).shuffle(order)

    with local.progress_bar() as bar:
        games = bar.add_task("Playing", total=deals * len(order))

        def on_game(record: GameRecord) -> None:
            keep(record)
            bar.advance(games)

        match = play_match(
            game,
            [contenders[index] for index in order],
            deals=deals,
            seed=match_seed,
            limits=Limits.of(
                game, move_ms=move_ms, notes_length=NOTES_LENGTH, logs_length=NOTES_LENGTH
            ),
            launcher=launcher,
            on_game=on_game,
            keep_records=False,
        )
    return match, [match.bots[order.index(index)] for index in range(len(order))]


def _summary(match: MatchResult, results: list[BotResult], seed: str) -> dict[str, object]:
    return {
        "games": match.games,
        "decisions": match.decisions,
        "seconds": match.seconds,
        "seed": seed,
        "bots": [
            {
                "name": result.name,
                "score": result.score,
                "points": result.points,
                "faults": Counter(fault.kind for fault in result.faults),
                "forfeits": result.forfeits,
            }
            for result in results
        ],
    }


def _show_table(game: Game, match: MatchResult, results: list[BotResult], seed: str) -> None:
    from rich import box
    from rich.console import Console
    from rich.table import Column, Table

    by_points = results[0].points is not None
    headings = ["Score", "Points a game"] if by_points else ["Score"]
    figures = [Column(heading, justify="right") for heading in headings]
    table = Table(Column("Bot", overflow="fold"), *figures, "Faults", box=box.SIMPLE_HEAD)
    for result in results:
        faults = local.count_faults(result.faults, result.forfeits)
        points = [f"{result.points:,.2f}"] if by_points else []
        table.add_row(result.name, f"{result.score:.1%}", *points, faults)
    Console(markup=False, emoji=False, highlight=False).print(table)
    typer.echo(
        f"{game.title}: {match.games:,} games, {match.decisions:,} decisions, "
        f"{match.seconds:.1f} s. Seed: {printable(seed)}"
    )
