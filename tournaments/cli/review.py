"""`arena review`: what a bot loses to each kind of mistake, and its costliest moves."""

from __future__ import annotations

import tempfile
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from tournaments.cli import local
from tournaments.cli.game_options import Deal, Leg, Lines, Seat
from tournaments.cli.terminal import AsJson, printable, refuse

if TYPE_CHECKING:
    from arena_game import Game
    from engine.review import GameReview
    from tournaments.cli.recorded_seats import RecordedSeat

MOVES_SHOWN = 10


def review(
    file: Annotated[Path, typer.Argument(help="Game records, one a line; plain or .gz.")],
    name: Annotated[
        str | None, typer.Option("--as", help="The recorded bot to review.", show_default="yours")
    ] = None,
    seat: Seat = None,
    deal: Deal = None,
    leg: Leg = None,
    lines: Lines = None,
    games: Annotated[
        int | None,
        typer.Option(min=1, help="Only so many games, from the first deals.", show_default="all"),
    ] = None,
    kind: Annotated[
        str, typer.Option(metavar="WORDS", help="List only moves whose kind has these words.")
    ] = "",
    top: Annotated[
        int | None,
        typer.Option(min=0, help="List so many moves.", show_default=f"{MOVES_SHOWN}; all in JSON"),
    ] = None,
    cores: local.Cores = None,
    as_json: AsJson = False,
) -> None:
    """Find out why a bot loses: what each kind of mistake costs it, and its costliest moves."""
    import msgspec

    from engine.review import NoReviewError, summarise
    from tournaments.cli.recorded_seats import choose_seats, in_first_deals
    from tournaments.cli.review_report import as_data, report, with_views

    with tempfile.TemporaryFile() as spool:
        seats = choose_seats(file, spool, name=name, seat=seat, deal=deal, leg=leg, lines=lines)
        seats = in_first_deals(seats, games or len(seats))
        slug, *others = sorted({each.game.record.game for each in seats})
        if others:
            refuse(f"{str(file)!r} mixes {slug} with {others[0]}. Give each game its own file.")
        game = local.find_game(slug)
        _require_reviews(game)
        try:
            summary = summarise(_reviewed(seats, cores))
        except NoReviewError as error:
            refuse(str(error))
        moves = [each for each in summary.moves if kind.casefold() in str(each[1].kind).casefold()]
        most = MOVES_SHOWN if top is None and not as_json else top
        shown = with_views(moves[:most], {each.line: each.game for each in seats})

    if kind and not moves:
        typer.echo(printable(f"--kind: No mistaken move has {kind!r} in its kind."), err=True)
    bots = seats[0].game.record.bots
    bot = bots[seats[0].seat] if bots and (name or seat is None) else None
    if as_json:
        typer.echo(msgspec.json.encode(as_data(bot, summary, shown)))
    else:
        by_points = game.points_at(seats[0].game.record.players) is not None
        text = report(file, bot or f"Seat {seat}", summary, shown, by_points=by_points)
        typer.echo(printable("\n".join(text)))


def _require_reviews(game: Game) -> None:
    """Exit unless the game can be reviewed, and tell its author what to do."""
    from arena_game.folders import EVALUATOR, WEIGHTS, files_of
    from engine.review import why_no_review

    if reason := why_no_review(game):
        files = files_of(game.folder, *EVALUATOR)
        if files and WEIGHTS not in files:
            refuse(f"{reason} Its features are written, so run: arena fit-evaluator {game.slug}")
        refuse(f"{reason} See “Reviews for your own game” in the manual.")


def _reviewed(
    seats: list[RecordedSeat], cores: int | None
) -> Iterator[tuple[int, GameReview, int]]:
    """For each seat: its game's line, the game's review, and the seat."""
    from engine.referee.affinity import default_matches_at_once
    from engine.review.processes import review_games

    games = [list(group) for _, group in groupby(seats, lambda each: each.line)]
    jobs = ((game[0].game.read().record, [each.seat for each in game]) for game in games)
    reviews = review_games(jobs, len(games), cores or default_matches_at_once())
    with local.progress_bar() as bar:
        for found, game in zip(reviews, bar.track(games, description="Reviewing"), strict=True):
            yield from ((each.line, found, each.seat) for each in game)
