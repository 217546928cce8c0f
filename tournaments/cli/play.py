"""`arena play`: one match on this machine, with no server."""

from __future__ import annotations

import json
import math
import random
import secrets
from collections import Counter
from collections.abc import Callable, Iterator
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, NamedTuple

import typer

from tournaments.cli import local
from tournaments.cli.terminal import AsJson, printable, refuse

if TYPE_CHECKING:
    from arena_game import Game
    from engine.luck.meter import LuckMeter
    from engine.records import GameRecord
    from engine.referee import BotResult, MatchResult
    from engine.referee.parallel import Batch, Played
    from engine.sandbox import Launcher

NOTES_LENGTH = 20_000_000
DEALS_FOR_A_MARGIN = 10  # with fewer, two standard errors hold far less than 95%


class Row(NamedTuple):
    """A bot's result. The errors are standard errors, which a single deal does not have."""

    result: BotResult
    score_error: float | None
    adjusted: float | None
    adjusted_error: float | None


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
    cores: local.Cores = None,
    part_deals: Annotated[
        int | None,
        typer.Option(
            min=1,
            help="Start the bots afresh after this many deals. Each part can have its own core.",
            show_default="100, or more in a very long match",
        ),
    ] = None,
    keep_luck: local.KeepLuck = False,
    no_sandbox: local.NoSandbox = False,
    as_json: AsJson = False,
) -> None:
    """Play one match between bots. Exits 0 if it was played, faults or not."""
    from engine.referee import Limits
    from engine.referee.parallel import Batch, Played
    from engine.referee.parts import MatchInterrupted, default_part_deals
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
    meter = None if keep_luck else local.luck_meter(rules, len(bots))
    dealing = local.match_seed(seed)
    order = _first_order(len(bots), dealing)
    room = NOTES_LENGTH if record else 0
    limits = Limits.of(rules, move_ms=move_ms, notes_length=room, logs_length=room)
    unsaved = f", and nothing was written to {record}" if record else ""
    is_interrupted = False
    with Recording(record, len(bots)) as recording:
        try:
            contenders, launcher = local.prepare(contenders, no_sandbox)
            whole = Batch(
                game,
                [contenders[index] for index in order],
                range(deals),
                dealing,
                limits,
                measures_luck=bool(meter and meter.name),
                keeps_records=bool(record),
            )
            part_deals = part_deals or default_part_deals(rules, deals)
            played = _play(whole, part_deals, launcher, cores, recording.add)
        except HostError as error:
            refuse(f"The match could not be played. {error}", local.HOST_FAILED)
        except MatchInterrupted as stop:
            played, is_interrupted = Played(stop.so_far), True
        except KeyboardInterrupt:
            refuse(f"Stopped before the first deals were counted{unsaved}.", local.INTERRUPTED)
        match, rows = played.match, _rows(played, meter)
        rows = [rows[order.index(index)] for index in range(len(order))]
        results = [row.result for row in rows]
        if not is_interrupted:
            recording.save(results)

    local.warn_of_evaluator(played.evaluator_error or (meter and meter.error))
    if as_json:
        typer.echo(json.dumps(_summary(match, rows, seed) | {"interrupted": is_interrupted}))
    else:
        _show_table(rules, match, rows, seed)
    for result in results:
        told = local.explain_faults(result.name, result.faults)
        if logs and result.log:
            told.append(["", f"{result.name}: log", *local.quoted_log(result.log)])
        for line in chain(*told):
            typer.echo(printable(line), err=as_json)
    if is_interrupted:
        counted = f"{len(match.finishes):,} of {deals:,} deals"
        refuse(f"Stopped. These are the scores of {counted}{unsaved}.", local.INTERRUPTED)


def _play(
    whole: Batch,
    part_deals: int,
    launcher: Launcher,
    cores: int | None,
    keep: Callable[[GameRecord], None],
) -> Played:
    from engine.referee.affinity import cpus_for_a_command
    from engine.referee.parallel import Pool
    from engine.referee.parts import play_in_parts

    with local.progress_bar() as bar:
        games = bar.add_task("Playing", total=len(whole.deals) * len(whole.contenders))
        with Pool(launcher, cpus_for_a_command(cores), lambda: bar.advance(games)) as pool:
            return play_in_parts(pool, whole, part_deals, keep)


def _first_order(seats: int, seed: bytes) -> list[int]:
    """The typed bots' order in the first game.

    It is drawn, as a match may end before each bot has followed each other one equally often.
    """
    order = list(range(seats))
    if seats > 2:
        random.Random(seed).shuffle(order)
    return order


def _rows(played: Played, meter: LuckMeter | None) -> list[Row]:
    from engine.rating.tally import tally_match

    match = played.match
    luck = meter.luck_from(played.controls, match.finishes) if meter else None
    tally = tally_match(match.finishes, luck=luck.by_deal() if luck else None)
    columns = [tally.score_errors(), None, None]
    if tally.adjusted:
        columns[1:] = tally.adjusted.scores(), tally.adjusted.score_errors()
    return [
        Row(result, *(column[index] if column else None for column in columns))
        for index, result in enumerate(match.bots)
    ]


def _summary(match: MatchResult, rows: list[Row], seed: str) -> dict[str, object]:
    return {
        "games": match.games,
        "decisions": match.decisions,
        "seconds": match.seconds,
        "seed": seed,
        "bots": [
            {
                "name": result.name,
                "score": result.score,
                "score_error": score_error,
                "adjusted": adjusted,
                "adjusted_error": adjusted_error,
                "points": result.points,
                "faults": Counter(fault.kind for fault in result.faults),
                "forfeits": result.forfeits,
            }
            for result, score_error, adjusted, adjusted_error in rows
        ],
    }


def _show_table(game: Game, match: MatchResult, rows: list[Row], seed: str) -> None:
    from rich import box
    from rich.console import Console
    from rich.table import Column, Table

    headings = ["Score"]
    headings += ["Without luck"] * (rows[0].adjusted is not None)
    headings += ["Points a game"] * (rows[0].result.points is not None)
    figures = [Column(heading, justify="right") for heading in headings]
    table = Table(Column("Bot", overflow="fold"), *figures, "Faults", box=box.SIMPLE_HEAD)
    for result, score_error, adjusted, adjusted_error in rows:
        cells = [_with_margin(result.score, score_error, match)]
        cells += [] if adjusted is None else [_with_margin(adjusted, adjusted_error, match)]
        cells += [] if result.points is None else [f"{result.points:,.2f}"]
        table.add_row(result.name, *cells, local.count_faults(result.faults, result.forfeits))
    Console(markup=False, emoji=False, highlight=False).print(table)
    for line in _intervals(game, match, rows):
        typer.echo(printable(line))
    typer.echo(
        f"{game.title}: {match.games:,} games, {match.decisions:,} decisions, "
        f"{match.seconds:.1f} s. Seed: {printable(seed)}"
    )


def _intervals(game: Game, match: MatchResult, rows: list[Row]) -> Iterator[str]:
    """What the margins mean, and at two seats the first bot's lead."""
    from engine.rating.scale import ELO_PER_LOGIT
    from engine.rating.stretch import stretch_of

    first = rows[0]
    score, error = first.result.score, first.score_error
    if first.adjusted is not None:
        score, error = first.adjusted, first.adjusted_error
    if not error or len(match.finishes) < DEALS_FOR_A_MARGIN:
        return
    yield "The true score lies within the ± about 95 times in 100."
    if len(rows) == 2 and 0 < score < 1:
        scale = ELO_PER_LOGIT * (stretch_of(game, 2) or 1)
        elo, margin = (
            scale * math.log(score / (1 - score)),
            scale * 2 * error / (score * (1 - score)),
        )
        lead = local.lead_in_words(elo, elo - margin, elo + margin)
        yield f"{first.result.name} against {rows[1].result.name}: {lead}."


def _with_margin(score: float, error: float | None, match: MatchResult) -> str:
    """The score, and half of its 95% interval."""
    if error and len(match.finishes) >= DEALS_FOR_A_MARGIN:
        return f"{score:.1%} ± {200 * error:.1f}"
    return f"{score:.1%}"
