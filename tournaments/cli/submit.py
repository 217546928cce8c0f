"""`arena submit`."""

import json
import time
from pathlib import Path
from typing import Annotated, Any

import typer

from tournaments.cli.terminal import AsJson, printable, refuse

POLL_SECONDS = 0.5
LONGEST_WAIT_SECONDS = 600


def submit(
    path: Annotated[Path, typer.Argument(help="The bot: a Python file, a folder or an archive.")],
    game: Annotated[str, typer.Option(help="The game that it plays.")],
    name: Annotated[str, typer.Option(help="A new name, or that of your bot to replace.")],
    wait: Annotated[bool, typer.Option("--wait", help="Wait for the check's verdict.")] = False,
    as_json: AsJson = False,
) -> None:
    """Upload a bot to the arena at ARENA_URL, with ARENA_TOKEN. Exits 1 if it is rejected."""
    from engine.programs import ProgramError, read_path
    from tournaments.cli.client import Client

    client = Client()
    client.require_token()
    try:
        archive = read_path(path).pack()
    except ProgramError as error:
        refuse(str(error))
    fields = {"game": game, "name": name}
    version = client.post("bots", data=fields, files={"file": ("bot.zip", archive)})

    if wait and version["status"] == "checking":
        typer.echo("Uploaded. Waiting for the check…", err=True)
    deadline = time.monotonic() + LONGEST_WAIT_SECONDS
    while wait and version["status"] == "checking":
        if time.monotonic() > deadline:
            refuse(f"Uploaded, but still not checked. See {client.url}{version['page']}")
        time.sleep(POLL_SECONDS)
        version = client.get(f"bots/{game}/{version['bot']}/versions/{version['version']}")

    typer.echo(json.dumps(version) if as_json else printable(_in_words(version, client.url)))
    if version["status"] == "rejected":
        raise typer.Exit(1)


def _in_words(version: dict[str, Any], url: str) -> str:
    state = {
        "checking": "is waiting for its check",
        "active": "is active",
        "retired": "passed its check, but a later upload plays",
        "rejected": f"was rejected.\n{version['reason']}",
    }[version["status"]]
    lines = [f"{version['bot']} version {version['version']} {state}"]
    if version["status"] == "rejected" and version["log"]:
        lines += ["", "Its log:", version["log"].rstrip(), ""]
    return "\n".join([*lines, url + version["page"]])
