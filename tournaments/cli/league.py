"""`arena league`: many bots or variants, rated on this machine."""

from __future__ import annotations

import json
import secrets
import time
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from tournaments.cli import local
from tournaments.cli.kept import open_store, warn_of_changed_bots
from tournaments.cli.terminal import AsJson, refuse

if TYPE_CHECKING:
    from engine.league.playing import League
    from engine.referee import Contender
    from engine.sandbox import Launcher
    from tournaments.cli.league_entrants import Entrants

USUAL_ELO = 10.0


def league(
    game: local.GameSlug,
    bots: Annotated[
        list[str],
        typer.Argument(
            metavar="BOT...", help="File, folder, archive or house:NAME. A variant: mybot,risk=0.3"
        ),
    ],
    games: Annotated[
        int | None,
        typer.Option(
            min=0,
            max=100_000_000,
            help="Games in all, kept ones included. 0 only shows the table.",
            show_default="until the best is found",
        ),
    ] = None,
    sweeps: Annotated[
        list[str] | None,
        typer.Option(
            "--sweep",
            metavar="NAME=FROM:TO:STEP",
            help="Try the first bot with each value, or with NAME=A,B,C. Repeat for a grid.",
        ),
    ] = None,
    svg: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Also draw the sweep in this file.")
    ] = None,
    seats: local.Seats = None,
    elo: Annotated[
        float, typer.Option(help="How near to the true best the named bot must be.")
    ] = USUAL_ELO,
    evenly: Annotated[
        bool, typer.Option("--evenly", help="Rate every bot as a ladder does, not the best first.")
    ] = False,
    fresh: Annotated[
        bool, typer.Option("--fresh", help="First delete the kept games between these bots.")
    ] = False,
    seed: local.Seed = None,
    cores: local.Cores = None,
    move_ms: local.MoveMs = None,
    keep_luck: local.KeepLuck = False,
    no_sandbox: local.NoSandbox = False,
    as_json: AsJson = False,
) -> None:
    """Rate many bots or variants, and find the best. Games are kept, so you can stop and go on."""
    rules = local.find_game(game)
    seats = local.table_size(rules, seats)
    meter = local.luck_meter(rules, seats)  # before numpy is loaded, whose threads it limits

    from engine.league.planner import Goal
    from engine.league.playing import League, Terms, forget
    from engine.referee import Limits
    from engine.sandbox import HostError
    from tournaments.cli import league_charts, league_report
    from tournaments.cli.league_entrants import read_entrants

    if games and games < seats:
        refuse(f"--games: One deal is {seats} games, as each bot plays it from every seat.")
    if not 0.1 <= elo <= 1000:
        refuse("--elo: Give a number from 0.1 to 1000.")
    if svg and not sweeps:
        refuse("--svg draws a sweep. Add one, such as --sweep risk=0.1:0.5:0.05.")
    if svg and (svg.suffix.lower() != ".svg" or not svg.parent.is_dir()):
        refuse(f"--svg: {str(svg)!r} must end in .svg, and be in a folder that exists.")
    entrants = read_entrants(rules, bots, sweeps or ())
    seed = secrets.token_hex(8) if seed is None else seed
    limits = Limits.of(rules, move_ms=move_ms or rules.move_ms, notes_length=0, logs_length=0)
    terms = Terms(rules, seats, limits, local.match_seed(seed), keeps_luck=keep_luck)
    goal = Goal(entrants.candidates, games, elo, evenly)
    local.warn_of_evaluator(not keep_luck and meter.error)

    began = time.perf_counter()
    with open_store() as store:
        try:
            # Before anything is deleted, since a bot may not build.
            prepared = None if games == 0 else _prepare(entrants.contenders, no_sandbox)
            if fresh:
                forget(terms, entrants.ids, store)
            run = League(terms, entrants.ids, entrants.anchor, goal, store)
            is_interrupted = bool(prepared and not _play(run, entrants, *prepared, cores))
        except HostError as error:
            refuse(f"The league could not go on. Its games are kept. {error}", local.HOST_FAILED)
    seconds = time.perf_counter() - began

    local.warn_of_evaluator(not meter.error and run.evaluator_error)
    ending = league_report.Ending(seconds, seed, store.path, is_interrupted)
    charts = league_charts.charts_of(run.latest_standings(), entrants)
    if as_json:
        typer.echo(json.dumps(league_report.summary(run, entrants, ending)))
    else:
        league_report.show(run, entrants, charts, ending)
    league_report.explain_faults(run, entrants, to_stderr=as_json)
    league_report.warn_of_unused_parameters(run.standings, entrants)
    if svg and charts:
        league_charts.write_svg(svg, charts)
    elif svg:
        typer.echo("--svg: Nothing was drawn, as no variant has a rating yet.", err=True)
    warn_of_changed_bots(game, entrants.as_typed)
    if is_interrupted:
        raise typer.Exit(local.INTERRUPTED)


def _prepare(contenders: list[Contender], no_sandbox: bool) -> tuple[list[Contender], Launcher]:
    """Build each source once, so that a compiler's warnings are not shown for every variant."""
    digests = [each.program.digest for each in contenders]
    sources = dict(zip(digests, contenders, strict=True))
    built, launcher = local.prepare(list(sources.values()), no_sandbox)
    builds = {digest: each.program.build for digest, each in zip(sources, built, strict=True)}
    return [
        replace(each, program=replace(each.program, build=builds[digest]))
        for digest, each in zip(digests, contenders, strict=True)
    ], launcher


def _play(
    run: League, entrants: Entrants, built: list[Contender], launcher: Launcher, cores: int | None
) -> bool:
    """Whether it played to the end, and was not stopped by Ctrl-C."""
    from engine.referee.affinity import cpus_for_a_command
    from engine.referee.parallel import Pool
    from tournaments.cli.league_report import LiveTable

    try:
        with (
            LiveTable(run, entrants) as live,
            Pool(launcher, cpus_for_a_command(cores), live.count_game) as pool,
        ):
            run.play(built, pool, live.draw)
    except KeyboardInterrupt:
        run.recount()
        return False
    return True
