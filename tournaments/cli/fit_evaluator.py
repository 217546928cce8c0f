"""`arena fit-evaluator`."""

import json
import os
from contextlib import nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from tournaments.cli import local
from tournaments.cli.terminal import AsJson, printable, refuse

if TYPE_CHECKING:
    from arena_game import Game
    from engine.luck.fitting import Quality


def fit_evaluator(
    game: Annotated[str, typer.Argument(help="A game's folder, or an installed game's name.")],
    seed: Annotated[str, typer.Option(help="Any text. The same seed gives the same fit.")] = "0",
    scale: Annotated[
        float, typer.Option(min=0.001, max=100, help="Play this many times the usual games.")
    ] = 1,
    cores: Annotated[
        int | None, typer.Option(min=1, max=61, help="How many to use.", show_default="all")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Fit the weights with which a game's luck is measured, and save them in its folder."""
    # Each process has a core of its own. numpy reads this as it is imported.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    from arena_game.folders import MANIFEST, WEIGHTS, using_folder

    if not scale > 0:
        refuse("--scale must be a number.")
    is_folder = (Path(game) / MANIFEST).exists() or Path(game).name != game
    with using_folder(Path(game)) if is_folder else nullcontext(local.find_game(game)) as found:
        file = found.folder / WEIGHTS
        qualities = _fit(found, file, seed, scale, cores)
    if as_json:
        typer.echo(json.dumps({"file": str(file), "tests": [each._asdict() for each in qualities]}))
        return
    typer.echo("With luck taken out, the variance of new practice games is divided by:")
    for seats, style, ratio in qualities:
        typer.echo(printable(f"{ratio:8.1f} at {seats} seats, in {style} play"))
    typer.echo(printable(f"Saved {file}."))


def _fit(game: "Game", file: Path, seed: str, scale: float, cores: int | None) -> list["Quality"]:
    from concurrent.futures import BrokenExecutor

    from engine.luck.fitting import Fitter
    from engine.luck.loading import features_of
    from engine.luck.processes import practising
    from engine.referee.affinity import default_matches_at_once

    features = features_of(game)
    if features is None:
        refuse(f"{game.folder} has no evaluator.py. See “Evaluators” in the manual.")
    if not os.access(game.folder, os.W_OK):
        refuse(f"The weights could not be saved, since you may not write in {game.folder}.")
    fitter, unfinished = Fitter(features, seed, scale), file.with_name(f".{file.name}")
    try:
        with (
            practising(features, cores or default_matches_at_once()) as practise,
            local.progress_bar() as bar,
        ):
            task = bar.add_task("Practice games", total=fitter.games)
            weights = fitter.fit(practise, lambda games: bar.advance(task, games))
        unfinished.write_bytes(weights.to_bytes())
        unfinished.replace(file)
    except (BrokenExecutor, OSError) as error:
        refuse(f"The fit failed, and any old weights are kept. {error}", local.HOST_FAILED)
    return fitter.qualities
