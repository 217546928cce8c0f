"""`arena submit`."""

import json
import time
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from tournaments.cli.local import warn_of_unread
from tournaments.cli.terminal import AsJson, InSpace, printable, refuse

if TYPE_CHECKING:
    from tournaments.cli.client import Client

FIRST_PAUSE_SECONDS = 0.25
LONGEST_PAUSE_SECONDS = 3  # a whole class may be waiting
LONGEST_WAIT_SECONDS = 600


def submit(
    bot: Annotated[
        str, typer.Argument(help="A source file, folder or archive. Parameters: mybot,risk=0.3")
    ],
    game: Annotated[str, typer.Option(help="The game that it plays.")],
    name: Annotated[str, typer.Option(help="A new name, or that of your bot to replace.")],
    wait: Annotated[bool, typer.Option("--wait", help="Wait for the check's verdict.")] = False,
    reference: Annotated[
        bool, typer.Option("--reference", help="For organisers: a secret rival, as house:NAME.")
    ] = False,
    space: InSpace = "",
    as_json: AsJson = False,
) -> None:
    """Upload a bot, or a new version of one. Exits 1 if it is rejected."""
    from engine.programs import ProgramError
    from engine.programs.params import read_params, split_bot
    from engine.programs.typed import typed_program
    from tournaments.cli.client import Client

    client = Client.configured(space)
    client.require_token()
    fields = {"game": game, "name": name, **({"reference": "true"} if reference else {})}
    path, params = split_bot(bot)
    try:
        fields |= {} if params is None else {"params": json.dumps(read_params(params))}
    except ProgramError as error:
        refuse(f"{path}: {error}")
    if params is not None:
        with suppress(ProgramError):  # the arena judges the code, and may know more languages
            program = typed_program(game, bot)[1]
            warn_of_unread(path, program, program.overrides)
    version = client.post("bots", data=fields, files={"file": _upload(Path(path), client)})

    if wait and version["status"] == "checking":
        typer.echo("Uploaded. Waiting for the check…", err=True)
    deadline, pause = time.monotonic() + LONGEST_WAIT_SECONDS, FIRST_PAUSE_SECONDS
    while wait and version["status"] == "checking":
        if time.monotonic() > deadline:
            refuse(f"Uploaded, but still not checked. See {client.url}{version['page']}")
        time.sleep(pause)
        pause = min(1.25 * pause, LONGEST_PAUSE_SECONDS)
        stored = version["bot"].replace(":", "/")
        version = client.get(f"bots/{game}/{stored}/versions/{version['version']}")

    typer.echo(json.dumps(version) if as_json else printable(_in_words(version, client.url)))
    if version["status"] == "rejected":
        raise typer.Exit(1)


def _upload(path: Path, client: "Client") -> tuple[str, bytes]:
    """The name and bytes to upload.

    The arena finds the language and the entry, since it may know more languages than these tools.
    """
    from engine.programs import ProgramError
    from engine.programs.folders import read_folder, zip_of
    from engine.programs.limits import MB, MOST_UPLOAD_MB, UPLOAD_MB

    try:
        if path.is_dir():
            upload = "bot.zip", zip_of(read_folder(path, MOST_UPLOAD_MB))
        else:
            with path.open("rb") as file:
                upload = printable(path.name), file.read(MOST_UPLOAD_MB * MB + 1)
    except ProgramError as error:
        refuse(str(error))
    except OSError as error:
        refuse(f"Cannot read {str(error.filename or path)!r}: {error.strerror}.")
    size = len(upload[1]) / MB
    if size > UPLOAD_MB and size > (most := client.get("me/limits")["upload_mb"]):
        refuse(f"{str(path)!r} is over the limit of {most} MB for an upload.")
    return upload


def _in_words(version: dict[str, Any], url: str) -> str:
    state = {
        "checking": "is waiting for its check",
        "active": "is active",
        "retired": "passed its check, but a later upload plays",
        "rejected": f"was rejected.\n{version['reason']}",
    }[version["status"]]
    if version.get("disqualified") and version["status"] in ("active", "retired"):
        state = "passed its check, but is disqualified, so it does not play"
    lines = [f"{version['bot']} version {version['version']} {state}"]
    if entry := version.get("entry"):
        lines.append(f"The file that is run: {entry}")
    if version["status"] == "rejected" and version["log"]:
        lines += ["", "Its log:", version["log"].rstrip(), ""]
    return "\n".join([*lines, url + version["page"]])
