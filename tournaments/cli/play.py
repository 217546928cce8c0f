"""`arena play`: one match on this machine, with no server."""

from __future__ import annotations

import gzip
import json
import random
import secrets
from collections import Counter
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from tournaments.cli import local
from tournaments.cli.terminal import AsJson, printable, refuse

if TYPE_CHECKING:
    from engine.games import Game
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
        int, typer.Option(min=1, max=100_000, help="Deals; each is played from every seat.")
    ] = 25,
    seed: local.Seed = None,
    move_ms: local.MoveMs = 20,
    record: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write the game records here; plain or .gz.")
    ] = None,
    logs: Annotated[bool, typer.Option("--logs", help="Show each bot's whole log.")] = False,
    no_sandbox: local.NoSandbox = False,
    as_json: AsJson = False,
) -> None:
    """Play one match between bots. Exits 0 if it was played, faults or not."""
    from engine.sandbox import HostError

    rules = local.find_game(game)
    if len(bots) not in (sizes := rules.table_sizes):
        refuse(
            f"{rules.title} needs {sizes[0]} to {sizes[-1]} bots, not {len(bots)}. "
            "Try with house:greedy."
        )
    contenders = [local.read_bot(rules, name) for name in bots]
    if record:
        _write(record, b"", "ab")  # find out now, and keep what it holds until there is a result
    seed = secrets.token_hex(8) if seed is None else seed
    try:
        contenders, launcher = local.prepare(contenders, no_sandbox)
        match, results = _play(rules, contenders, deals, seed, move_ms, launcher)
    except HostError as error:
        refuse(f"The match could not be played. {error}", local.HOST_FAILED)

    if record:
        lines = _annotated_records(match)
        _write(record, gzip.compress(lines) if record.suffix.lower() == ".gz" else lines, "wb")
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


def _write(path: Path, data: bytes, mode: str) -> None:
    try:
        with path.open(mode) as file:
            file.write(data)
    except OSError as error:
        refuse(f"Cannot write {str(path)!r}: {error.strerror}.")


def _play(
    game: Game, contenders: list[Contender], deals: int, seed: str, move_ms: int, launcher: Launcher
) -> tuple[MatchResult, list[BotResult]]:
    """The match, and the bots' results in the order in which they were typed."""
    from engine.referee import Limits, play_match

    match_seed = local.match_seed(seed)
    order = list(range(len(contenders)))
    if len(order) > 2:  # a match may end before each bot has followed each other one equally often
        random.Random(match_seed).shuffle(order)

    with local.progress_bar() as bar:
        games = bar.add_task("Playing", total=deals * len(order))
        match = play_match(
            game,
            [contenders[index] for index in order],
            deals=deals,
            seed=match_seed,
            limits=Limits(move_ms=move_ms, notes_length=NOTES_LENGTH),
            launcher=launcher,
            on_game=lambda _: bar.advance(games),
        )
    return match, [match.bots[order.index(index)] for index in range(len(order))]


def _annotated_records(match: MatchResult) -> bytes:
    import msgspec

    from engine.referee.annotations import annotations_by_game

    annotations = annotations_by_game(match.bots)
    lines = msgspec.to_builtins(match.records)
    for line in lines:
        if found := annotations.get((line["deal"], line["leg"])):
            line["annotations"] = found
    return msgspec.json.Encoder().encode_lines(lines)


def _summary(match: MatchResult, results: list[BotResult], seed: str) -> dict[str, object]:
    return {
        "games": len(match.records),
        "decisions": match.decisions,
        "seconds": match.seconds,
        "seed": seed,
        "bots": [
            {
                "name": result.name,
                "score": result.score,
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

    score = Column("Score", justify="right")
    table = Table(Column("Bot", overflow="fold"), score, "Faults", box=box.SIMPLE_HEAD)
    for result in results:
        faults = local.count_faults(result.faults, result.forfeits)
        table.add_row(result.name, f"{result.score:.1%}", faults)
    Console(markup=False, emoji=False, highlight=False).print(table)
    typer.echo(
        f"{game.title}: {len(match.records):,} games, {match.decisions:,} decisions, "
        f"{match.seconds:.1f} s. Seed: {printable(seed)}"
    )
