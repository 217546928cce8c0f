"""`arena view`: game records as one page with the replay viewer."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from tournaments.cli import local
from tournaments.cli.terminal import AsJson, printable, refuse

if TYPE_CHECKING:
    from engine.records import GameRecord
    from engine.review import GameReview

MAX_GAMES = 300


def view(
    file: Annotated[Path, typer.Argument(help="Game records, one a line; plain or .gz.")],
    output: Annotated[
        Path | None, typer.Option(metavar="HTML", help="Write the page here, and do not open it.")
    ] = None,
    lines: Annotated[
        str | None,
        typer.Option(
            metavar="FIRST-LAST", help=f"Only these lines. A page holds {MAX_GAMES} games."
        ),
    ] = None,
    move: Annotated[int, typer.Option(min=0, help="Open the first game at this move.")] = 0,
    review: Annotated[
        bool, typer.Option("--review", help="Add each game's graph of chances, luck and mistakes.")
    ] = False,
    name: Annotated[
        str | None,
        typer.Option(
            "--as", help="Review only this bot's moves.", show_default="all but house bots"
        ),
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Watch game records in a browser. The page is one file, and needs no network."""
    import json
    import tempfile
    import webbrowser

    from tournaments.cli.record_files import game_on_line, span_of
    from tournaments.cli.view_page import page_of

    games = [game_on_line(file, *numbered) for numbered in _chosen_lines(file, span_of(lines))]
    if not games:
        refuse(f"{str(file)!r} holds no game records{f' on lines {lines}' if lines else ''}.")
    if move > (moves := len(games[0].record.actions)):
        refuse(f"--move is {move}, but the first game has only {moves} moves.")
    reviews = _reviews([game.record for game in games], name, move) if review or name else []

    try:
        path = output or Path(tempfile.mkdtemp(prefix="arena-view-")) / "replay.html"
        if path.exists() and path.samefile(file):
            refuse("The page would overwrite the records. Give --output another name.")
        size = path.write_bytes(page_of(file.name, games, reviews, move).encode(errors="replace"))
    except OSError as error:
        refuse(f"Cannot write {error.filename!r}: {error.strerror}.")

    if as_json:
        typer.echo(json.dumps({"path": str(path), "games": len(games), "bytes": size}))
    else:
        count = "1 game" if len(games) == 1 else f"{len(games)} games"
        typer.echo(printable(f"Wrote {count} to {path} ({size / 1000:,.0f} kB)."))
    if not output and not webbrowser.open(path.as_uri()):
        typer.echo("No browser was found: open that file in one.", err=True)


def _reviews(records: list[GameRecord], name: str | None, move: int) -> list[GameReview]:
    from engine.referee.affinity import default_matches_at_once
    from engine.review import NoReviewError
    from engine.review.processes import review_games
    from tournaments.cli.recorded_seats import whose

    names = {bot for record in records for bot in record.bots or ()}
    if name and not names:
        refuse("These records name no bots, so leave out --as.")
    own = {bot for bot in names if not bot.startswith("house:")}
    judged = {whose(names, set(), "", name)} if name else (own or names) | _mover(records[0], move)

    def seats_in(record: GameRecord) -> list[int] | None:
        return [at for at, bot in enumerate(record.bots) if bot in judged] if record.bots else None

    jobs = [(record, seats_in(record)) for record in records]
    reviews = review_games(jobs, len(jobs), default_matches_at_once())
    try:
        with local.progress_bar() as bar:
            return list(bar.track(reviews, len(jobs), description="Reviewing"))
    except NoReviewError as error:
        refuse(str(error))


def _mover(record: GameRecord, move: int) -> set[str]:
    """The name of the bot that made this move, counted from 1, if there is one."""
    from arena_game import GAMES

    if not (move and record.bots):
        return set()
    state = GAMES[record.game].replay(record.players, record.chance)
    for action in record.actions[: move - 1]:
        state.apply(action)
    return {record.bots[state.seat]}


def _chosen_lines(file: Path, span: range) -> list[tuple[int, str]]:
    from tournaments.cli.record_files import numbered_lines

    chosen: list[tuple[int, str]] = []
    for number, line in numbered_lines(file, span):
        if len(chosen) == MAX_GAMES:
            refuse(
                f"A page holds at most {MAX_GAMES} games, and {str(file)!r} has more. "
                f"Choose some, such as with --lines {span.start}-{number - 1}."
            )
        chosen.append((number, line))
    return chosen
