"""`arena records` for many matches: it lists them, and downloads those that the file lacks."""

import json
import tempfile
from collections.abc import Iterable, Iterator, Mapping
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

import typer

from tournaments.cli.client import Client
from tournaments.cli.game_collection import GameCollection, collecting
from tournaments.cli.local import progress_bar
from tournaments.cli.record_files import writing
from tournaments.cli.terminal import printable, refuse

PAGE = 200  # the API's largest
MATCHES_PER_REQUEST = 100  # the API's most
GAMES_PER_REQUEST = 5000  # so that Ctrl-C loses little
INTERRUPTED = 130


class Listed(NamedTuple):
    number: int
    finished_at: str
    games: int

    def is_in(self, collection: GameCollection) -> bool:
        return collection.games_of(self.number, self.finished_at) >= self.games


def download_matches(
    client: Client, wanted: Mapping[str, Any], limit: int | None, path: Path, as_json: bool
) -> None:
    """Add the games of the newest matches that pass the API's filters, and report."""
    matches = skipped = 0
    with collecting(path) as collection, progress_bar("{task.completed:,} games") as progress:
        had, task = collection.games, progress.add_task("", completed=collection.games)
        try:
            for batch in _batches(islice(_listed(client, wanted, limit), limit)):
                matches += len(batch)
                if missing := [each for each in batch if not each.is_in(collection)]:
                    _fetch(client, missing, collection)
                    skipped += sum(not each.is_in(collection) for each in missing)
                    progress.update(task, completed=collection.games)
        except KeyboardInterrupt:
            refuse(f"Stopped. The same command goes on from what {path} has.", INTERRUPTED)
    if not matches:
        refuse("No such match has finished yet, or its games are no longer kept. Check the names.")
    added = collection.games - had
    if as_json:
        facts = {"path": str(path), "games": collection.games, "added": added}
        typer.echo(json.dumps(facts | {"matches": matches, "skipped": skipped}))
        return
    typer.echo(printable(f"Added {added:,} games to {path}, which now has {collection.games:,}."))
    if skipped:
        typer.echo(f"Left out {skipped:,} of {matches:,} matches, whose games are secret or gone.")


def _listed(client: Client, wanted: Mapping[str, Any], limit: int | None) -> Iterator[Listed]:
    """Newest first. Every run lists them all, since a match may end or be revealed late."""
    before = None
    while True:
        size = min(limit or PAGE, PAGE)
        page = client.get("matches", **wanted, kept=True, limit=size, before=before)
        for match in page["items"]:
            yield Listed(match["id"], match["finished_at"], match["deals"] * len(match["seats"]))
        if not page["next"]:
            return
        before = page["items"][-1]["id"]


def _batches(matches: Iterable[Listed]) -> Iterator[list[Listed]]:
    batch: list[Listed] = []
    for match in matches:
        batch.append(match)
        games = sum(each.games for each in batch)
        if len(batch) == MATCHES_PER_REQUEST or games >= GAMES_PER_REQUEST:
            yield batch
            batch = []
    if batch:
        yield batch


def _fetch(client: Client, matches: list[Listed], collection: GameCollection) -> None:
    with writing(Path(tempfile.gettempdir())), tempfile.TemporaryFile() as lines:
        client.download("records?" + "&".join(f"match={each.number}" for each in matches), lines)
        lines.seek(0)
        collection.add(lines)
