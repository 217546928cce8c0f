"""`arena login` and `arena logout`."""

import json
import os
import sys
from typing import Annotated

import typer

from tournaments.cli.terminal import AsJson, InSpace, printable, refuse


def login(
    url: Annotated[
        str | None,
        typer.Argument(help="The address of the arena or the space.", show_default="the last one"),
    ] = None,
    space: InSpace = "",
    as_json: AsJson = False,
) -> None:
    """Remember an arena and your API token. It asks for the token, or reads it from a pipe."""
    from tournaments.cli.client import Client, Login, arena_url, login_file, save_login, space_in

    if url:
        url, space = arena_url(url), space or space_in(url)
    else:
        last = Client.configured(space)
        url, space = last.url, last.space
    client = Client(url, _ask_for_token(url), space)
    player = client.get("me")["name"]
    save_login(Login(client.url, client.token, space))
    if as_json:
        typer.echo(json.dumps({"url": url, "player": player, "file": str(login_file())}))
    else:
        typer.echo(
            printable(f"Signed in to {client.home} as {player}. The token is in {login_file()}")
        )
    saved = {"ARENA_URL": [url, client.home], "ARENA_TOKEN": [client.token], "ARENA_SPACE": [space]}
    for name, same in saved.items():
        if os.environ.get(name, "").strip().rstrip("/") not in ("", *same):
            typer.echo(f"{name} is set to something else, and wins until you unset it.", err=True)


def _ask_for_token(url: str) -> str:
    if sys.stdin.isatty():
        typer.echo(f"Make a token at {url}/accounts/tokens/", err=True)
        pasted: str = typer.prompt("Paste it here (nothing will show)", hide_input=True, err=True)
    else:
        pasted = sys.stdin.readline()
    # The token may have been copied along with "export ARENA_TOKEN=".
    if not (token := pasted.rpartition("=")[2].strip()):
        refuse(f"No token was given. Make one at {url}/accounts/tokens/")
    return token


def logout(as_json: AsJson = False) -> None:
    """Forget the saved arena and token, as you should on a shared computer."""
    from tournaments.cli.client import login_file

    path = login_file()
    was_saved = path.exists()
    try:
        path.unlink(missing_ok=True)
    except OSError as error:
        refuse(f"Cannot remove {path}: {error.strerror}.")
    if as_json:
        typer.echo(json.dumps({"forgotten": was_saved}))
    elif was_saved:
        typer.echo("The token is forgotten here. To end it everywhere, revoke it on the site.")
    else:
        typer.echo("No token was saved.")
