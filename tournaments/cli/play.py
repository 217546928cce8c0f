"""`arena play`: one match on this machine, with no server."""

from __future__ import annotations

import gzip
import hashlib
import json
import random
import secrets
from collections import Counter
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from tournaments.cli.terminal import AsJson, printable, refuse

if TYPE_CHECKING:
    from engine.games import Game
    from engine.referee import BotResult, Contender, MatchResult
    from engine.sandbox import Launcher, Sandbox
    from engine.sandbox.unsandboxed import Unsandboxed

HOUSE_PREFIX = "house:"
LOG_LINES = 12
NOTES_LENGTH = 20_000_000
HOST_FAILED = 1


def play(
    game: Annotated[str, typer.Argument(help="The game, such as cheeky-monkey.")],
    bots: Annotated[
        list[str],
        typer.Argument(
            metavar="BOT...", help="For each seat: file, folder, archive or house:NAME."
        ),
    ],
    deals: Annotated[
        int, typer.Option(min=1, max=100_000, help="Deals; each is played from every seat.")
    ] = 25,
    seed: Annotated[
        str | None, typer.Option(help="Any text. The same seed gives the same deals.")
    ] = None,
    move_ms: Annotated[
        int, typer.Option(min=1, max=3_600_000, help="CPU time for each move, in ms.")
    ] = 20,
    record: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write the game records here; plain or .gz.")
    ] = None,
    logs: Annotated[bool, typer.Option("--logs", help="Show each bot's whole log.")] = False,
    no_sandbox: Annotated[
        bool, typer.Option("--no-sandbox", help="Run the bots with all your own rights.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Play one match between bots. Exits 0 if it was played, faults or not."""
    from engine.sandbox import HostError

    rules = _find_game(game, len(bots))
    contenders = [_read_bot(rules, name) for name in bots]
    if record:
        _write(record, b"", "ab")  # find out now, and keep what it holds until there is a result
    seed = secrets.token_hex(8) if seed is None else seed
    try:
        launcher = _launcher(no_sandbox)
        contenders = _build(contenders, launcher)
        match, results = _play(rules, contenders, deals, seed, move_ms, launcher)
    except HostError as error:
        refuse(f"The match could not be played. {error}", HOST_FAILED)

    if record:
        lines = _annotated_records(match)
        _write(record, gzip.compress(lines) if record.suffix.lower() == ".gz" else lines, "wb")
    if as_json:
        typer.echo(json.dumps(_summary(match, results, seed)))
    else:
        _show_table(rules, match, results, seed)
    for result in results:
        for line in _explain_faults(result, logs):
            typer.echo(printable(line), err=as_json)


def _find_game(slug: str, seats: int) -> Game:
    from engine.games import GAMES

    if slug not in GAMES:
        refuse(f"There is no game {slug!r}. Choose from: {', '.join(GAMES)}.")
    game = GAMES[slug]
    if seats not in game.table_sizes:
        fewest, most = game.table_sizes[0], game.table_sizes[-1]
        refuse(f"{game.title} needs {fewest} to {most} bots, not {seats}. Try with house:greedy.")
    return game


def _read_bot(game: Game, name: str) -> Contender:
    from engine.programs import ProgramError, house_program, read_path
    from engine.referee import Contender

    try:
        if name.startswith(HOUSE_PREFIX):
            return Contender(name, house_program(game.slug, name.removeprefix(HOUSE_PREFIX)))
        return Contender(printable(name), read_path(Path(name)))
    except ProgramError as error:
        refuse(f"{name}: {error}")


def _write(path: Path, data: bytes, mode: str) -> None:
    try:
        with path.open(mode) as file:
            file.write(data)
    except OSError as error:
        refuse(f"Cannot write {str(path)!r}: {error.strerror}.")


def _launcher(no_sandbox: bool) -> Sandbox | Unsandboxed:
    from engine.sandbox import Sandbox, SandboxError, host
    from engine.sandbox.unsandboxed import Unsandboxed

    host.require_linux()
    if not no_sandbox:
        try:
            Sandbox().check()
        except SandboxError as error:
            typer.echo(error, err=True)
        else:
            return Sandbox()
    typer.echo("Warning: there is no sandbox, so these bots can do all that you can.", err=True)
    return Unsandboxed()


def _build(contenders: list[Contender], launcher: Sandbox | Unsandboxed) -> list[Contender]:
    from tournaments.cli.building import built, local_builder

    builder = local_builder(launcher)
    return [replace(each, program=built(builder, each.name, each.program)) for each in contenders]


def _play(
    game: Game, contenders: list[Contender], deals: int, seed: str, move_ms: int, launcher: Launcher
) -> tuple[MatchResult, list[BotResult]]:
    """The match, and the bots' results in the order in which they were typed."""
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress

    from engine.referee import Limits, play_match

    match_seed = hashlib.sha256(seed.encode(errors="surrogateescape")).digest()
    order = list(range(len(contenders)))
    if len(order) > 2:  # legs only rotate the table, so they never change who sits next to whom
        random.Random(match_seed).shuffle(order)

    console = Console(stderr=True)
    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    with Progress(
        *columns, console=console, transient=True, disable=not console.is_terminal
    ) as bar:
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
        counts = Counter(fault.kind.value for fault in result.faults)
        counts["forfeited"] = result.forfeits
        faults = ", ".join(f"{count} {kind}" for kind, count in counts.items() if count)
        table.add_row(result.name, f"{result.score:.1%}", faults or "none")
    Console(markup=False, emoji=False, highlight=False).print(table)
    typer.echo(
        f"{game.title}: {len(match.records):,} games, {match.decisions:,} decisions, "
        f"{match.seconds:.1f} s. Seed: {printable(seed)}"
    )


def _explain_faults(result: BotResult, whole_log: bool) -> list[str]:
    """Each fault with the end of the log. A fault that only repeats another is told once."""
    places: dict[tuple[str, str, str], list[str]] = {}
    for fault in result.faults:
        place = f"leg {fault.leg + 1} deal {fault.deal + 1}"
        places.setdefault((fault.kind, fault.explanation, fault.log_end), []).append(place)
    lines = []
    for (kind, explanation, log_end), where in places.items():
        lines += ["", f"{result.name}: {kind} in {', '.join(where)}", f"  {explanation}"]
        lines += [f"  | {line}" for line in log_end.splitlines()[-LOG_LINES:]]
    if whole_log and result.log:
        lines += ["", f"{result.name}: log", *(f"  | {line}" for line in result.log.splitlines())]
    return lines
