"""`arena games`."""

import json

import typer

from tournaments.cli.terminal import AsJson, printable


def games(as_json: AsJson = False) -> None:
    """List the games that are installed here."""
    from arena_game import GAMES
    from engine.game_parts import load_parts

    for game in GAMES.values():
        load_parts(game)
    if as_json:
        listed = [
            {"slug": slug, "title": game.title, "summary": game.summary, "seats": game.table_sizes}
            for slug, game in GAMES.items()
        ]
        typer.echo(json.dumps({"games": listed}))
        return
    width = max(map(len, GAMES))
    for slug, game in GAMES.items():
        typer.echo(printable(f"{slug:{width}}  {game.title}, for {game.sizes_in_words} seats"))
