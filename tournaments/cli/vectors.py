"""`arena vectors`: games written out move by move, to check a port of the rules against."""

import json
from itertools import chain
from pathlib import Path
from typing import Annotated

import typer

from tournaments.cli import local
from tournaments.cli.terminal import AsJson, printable


def vectors(
    game: local.GameSlug,
    output: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE", help="Write here; plain or .gz.", show_default="GAME-vectors.jsonl"
        ),
    ] = None,
    seats: Annotated[
        int | None, typer.Option(help="Only this table size.", show_default="all")
    ] = None,
    games: Annotated[
        int, typer.Option(min=1, max=100_000, help="How many games of random moves.")
    ] = 20,
    tries: Annotated[
        int, typer.Option(min=0, max=1_000_000, help="How many more to search for rare rules.")
    ] = 500,
    seed: Annotated[str, typer.Option(help="Any text. The same seed gives the same file.")] = "",
    as_json: AsJson = False,
) -> None:
    """Write test vectors, to check your own port of a game's rules in another language."""
    from engine.records import encode_in_chunks
    from engine.vectors import choose_games, vectors_of
    from tournaments.cli.record_files import require_writable, write_chunks

    rules = local.find_game(game)
    sizes = rules.table_sizes if seats is None else [local.table_size(rules, seats)]
    file = output or Path(f"{game}-vectors.jsonl")
    require_writable(file)
    with local.progress_bar() as bar:
        task = bar.add_task("Playing", total=games + tries)
        records = choose_games(
            rules,
            sizes,
            local.match_seed(seed),
            plain=games,
            tries=tries,
            on_game=lambda: bar.advance(task),
        )
        lines = (vectors_of(rules, each) for each in bar.track(records, description="Writing"))
        write_chunks(file, encode_in_chunks(chain.from_iterable(lines)))

    moves, rare = sum(len(record.actions) for record in records), len(records) - games
    if as_json:
        typer.echo(
            json.dumps({"path": str(file), "games": len(records), "rare": rare, "moves": moves})
        )
    else:
        typer.echo(
            printable(
                f"Wrote {moves:,} moves of {len(records):,} games to {file}. "
                f"Games chosen for something rare: {rare:,}."
            )
        )
